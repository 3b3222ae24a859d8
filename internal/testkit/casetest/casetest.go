// Package casetest holds the checks that every experiment's tests share.
package casetest

import (
	"testing"

	"github.com/fencebench/fencebench/internal/lab"
)

// RunEach takes each case through a few short turns. A case panics on a wrong result.
func RunEach(t *testing.T, e lab.Experiment) {
	for _, c := range e.Cases {
		t.Run(c.Name, func(t *testing.T) {
			switch {
			case c.Skip != "":
				t.Skip(c.Skip)
			case c.Full && testing.Short():
				t.Skip("-short leaves out the cases that are not in the default set")
			}
			w := c.Start()
			defer w.Close()
			// Few operations, because on a busy machine each hand-over between threads can cost a time slice.
			for _, steps := range [][]int{{1}, {9, 2}} {
				w.Before()
				ops := 0
				for _, n := range steps {
					w.Step(n)
					ops += n
				}
				w.Check(ops)
			}
		})
	}
}
