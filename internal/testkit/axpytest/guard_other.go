//go:build !unix

package axpytest

import "testing"

func guardPages(t *testing.T, _, _ Func) {
	t.Skip("guard pages are made with mprotect, which this system lacks")
}
