//go:build !linux || !amd64

package casetest

import "testing"

func countInstructions(t *testing.T, _ func(int), _ int) int {
	t.Skip("counting instructions needs linux/amd64")
	return 0
}
