package forms_test

import (
	"sync/atomic"
	"testing"

	"github.com/fencebench/fencebench/internal/check/testdata/forms"
)

func TestForms(t *testing.T) {
	f := forms.New()
	var done atomic.Bool
	go func() {
		f.Write()
		done.Store(true) // release
	}()
	for !done.Load() {
	}
	if sum := f.Read(); sum != 14 {
		t.Errorf("sum = %d", sum)
	}
}

// Either store on a line may go, but not both.
func TestTwoOnALine(t *testing.T) {
	var x, y, other atomic.Int32
	saw := make(chan int32)
	go func() {
		y.Store(1) // keep
		saw <- x.Load() + 0*other.Load()
	}()
	func() { x.Store(1); other.Store(1) }() // release, keep
	if y.Load()+<-saw == 0 {
		t.Error("neither saw the other")
	}
}
