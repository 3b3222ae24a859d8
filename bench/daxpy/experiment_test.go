package daxpy

import (
	"testing"

	"github.com/fencebench/fencebench/internal/testkit/casetest"
)

// Each case checks that y grew by one step for each pass, so none can have had its work compiled away.
func TestCasesMakeEveryPass(t *testing.T) {
	e := Experiment()
	casetest.RunEach(t, e)
}
