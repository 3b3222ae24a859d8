package jmh

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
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
	im, err := Read(io.MultiReader(&before, repeat(listingLog(), 80), &after), "in")
	if err != nil || len(im.Results) != 800 {
		t.Fatalf("got %v, want 800 results", err)
	}
	if after.live > before.live+2<<20 {
		t.Errorf("the heap grew from %d to %d bytes over 20 MB of log", before.live, after.live)
	}
}

func BenchmarkRead(b *testing.B) {
	for name, chunk := range map[string]string{
		"listings":   listingLog(),
		"iterations": logHeader("p.A.b") + strings.Repeat("Iteration   1: 1234567.890 ns/op\n", 100),
	} {
		b.Run("log="+name, func(b *testing.B) {
			const size = 100e6
			b.SetBytes(size)
			for b.Loop() {
				if _, err := Read(repeat(chunk, size/len(chunk)), "in"); err != nil {
					b.Fatal(err)
				}
			}
		})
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
		{io.MultiReader(strings.NewReader("\n"), repeat(strings.Repeat("x", 1<<20), 5), tooFar), "line 2: " + errLineSize.Error()},
		{io.MultiReader(strings.NewReader(csvHeader+`A.b,avgt,"`), repeat(strings.Repeat("x", 1<<20)+"\n", 5), tooFar), "line 2: a quotation mark"},
		{strings.NewReader(logHeader("p.A.b") + "# Parameters: (k = " + strings.Repeat("x", maxResultLine) + ")\nIteration 1: 1.000 ns/op"), "bytes a result"},
	} {
		if _, err := Read(c.in, "in"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}

	for _, in := range []string{tableHeader + "A.b avgt 1.000 ns/op", logHeader("p.A.b") + "Iteration 1: 1.000 ns/op", jsonResultText} {
		f := file{source: "in", scores: maxScores}
		if err := f.read(strings.NewReader(in)); !errors.Is(err, errScoreCount) {
			t.Errorf("one score too many in %q: got %v", in, err)
		}
	}
	if _, err := io.ReadAll(&boundedReader{strings.NewReader("four"), 3, errJSONSize}); !errors.Is(err, errJSONSize) {
		t.Errorf("one byte too many: got %v", err)
	}

	im, err := Read(strings.NewReader("A.a avgt 1.000 ns/op\n"+strings.Repeat("A.b avgt NaN ns/op\n", maxWarnings+5)), "in")
	if err != nil || len(im.Warnings) != maxWarnings+1 || im.Warnings[maxWarnings] != "in: and 5 more warnings" {
		t.Errorf("too many warnings: got %v", err)
	}
}

func TestLargeFileIsRefusedUnread(t *testing.T) {
	in, err := os.Create(filepath.Join(t.TempDir(), "sparse"))
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	if err := in.Truncate(maxInput + 1); err != nil {
		t.Skipf("no sparse files here: %v", err)
	}
	if _, err := Read(in, "in"); !errors.Is(err, errInputSize) {
		t.Errorf("got %v", err)
	}
}
