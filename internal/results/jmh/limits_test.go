package jmh

import (
	"errors"
	"io"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/fencebench/fencebench/internal/results/textfile"
)

// repeat streams n copies of s without holding them.
func repeat(s string, n int) io.Reader {
	copies := make([]io.Reader, n)
	for i := range copies {
		copies[i] = strings.NewReader(s)
	}
	return io.MultiReader(copies...)
}

// listingLog is a benchmark with ten samples and 250 kB of a profiler's listing.
func listingLog() string {
	var b strings.Builder
	b.WriteString(logHeader("p.A.b"))
	for i := range 10 {
		b.WriteString("Iteration " + strconv.Itoa(i+1) + ": 2.000 ns/op\n")
	}
	b.WriteString("Result \"p.A.b\":\n  2.000 ns/op\n")
	b.WriteString(strings.Repeat("  1.25%   0x00007f3c5d1a2b40: mov    0x10(%rsi),%r10d   ;*getfield address {reexecute=0 rethrow=0}\n", 2500))
	return b.String()
}

// A heapProbe ends a stream by noting how much memory its reader holds.
type heapProbe struct{ live uint64 }

func (p *heapProbe) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	p.live = stats.HeapAlloc
	return 0, io.EOF
}

func TestStreams(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 20 MB")
	}
	var before, after heapProbe
	im, err := read(io.MultiReader(&before, repeat(listingLog(), 80), &after), "in")
	if err != nil || len(reread(im)) != 800 {
		t.Fatalf("got %v, want 800 results", err)
	}
	if after.live > before.live+2<<20 {
		t.Errorf("the heap grew from %d to %d bytes over 20 MB of log", before.live, after.live)
	}
}

func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("reads past the limits")
	}
	// Nothing may be read after a limit is passed.
	tooFar := iotest.ErrReader(errors.New("read too far"))
	for _, c := range []struct {
		in   io.Reader
		want string
	}{
		{io.MultiReader(strings.NewReader(csvHeader+`A.b,avgt,"`), repeat(strings.Repeat("x", 1<<20)+"\n", 5), tooFar), "line 2: a quotation mark"},
		{strings.NewReader(logHeader("p.A.b") + "# Parameters: (k = " + strings.Repeat("x", maxResultLine) + ")\nIteration 1: 1.000 ns/op"), "bytes a result"},
	} {
		if _, err := read(c.in, "in"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}

	for _, in := range []string{tableHeader + "A.b avgt 1.000 ns/op", logHeader("p.A.b") + "Iteration 1: 1.000 ns/op", jsonResultText} {
		p := NewParser("in")
		p.scores = maxScores
		err := textfile.Scan(strings.NewReader(in), &p.Log, func(l textfile.Line) error { _, err := p.Line(l); return err })
		if err == nil || !strings.Contains(err.Error(), "limit of 5000000 scores") {
			t.Errorf("one score too many in %q: got %v", in, err)
		}
	}
}
