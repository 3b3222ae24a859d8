// Package heldup has runs and panics that take their time, as on a busy machine.
package heldup

import (
	"testing"
	"time"
)

var (
	panicking bool
	release   = make(chan struct{})
)

// The runtime asks a panic for its text after package testing has been told to go on.
type heldUp struct{}

func (heldUp) Error() string {
	<-release
	return "held up"
}

// finishPanic lets a panic that is under way end the process.
func finishPanic() {
	if panicking {
		close(release)
		time.Sleep(time.Hour)
	}
}

func bad(*testing.B) {
	finishPanic()
	panicking = true
	panic(heldUp{})
}

func good(b *testing.B) { b.ReportMetric(1, "ns/op") }

func BenchmarkUntilExit(b *testing.B) {
	b.Run("good", good)
	b.Run("bad", bad)
}

func BenchmarkUntilResult(b *testing.B) {
	b.Run("good", good)
	b.Run("bad", bad)
	finishPanic()
}

func BenchmarkUntilNext(b *testing.B) {
	b.Run("bad", bad)
	b.Run("good", func(b *testing.B) {
		finishPanic()
		good(b)
	})
}

func BenchmarkLate(b *testing.B) {
	if b.N > 1 {
		bad(b)
	}
}

func BenchmarkSlowOnce(b *testing.B) {
	if b.ReportMetric(10, "ns/op"); b.N == 1 {
		b.ReportMetric(5e7, "ns/op")
	}
}
