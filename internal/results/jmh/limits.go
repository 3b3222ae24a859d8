package jmh

import (
	"fmt"
	"io"
	"io/fs"
)

// The limits, as docs/import.md states them.
const (
	maxInput      = 1 << 30
	maxLine       = 4 << 20
	maxJSONResult = 128 << 20
	maxScores     = 5_000_000
	maxTrials     = 1_000_000
	maxResultLine = 60_000 // benchstat reads lines of up to 64 KiB
	maxPorts      = 100_000
	maxWarnings   = 1000
)

var (
	errInputSize  = fmt.Errorf("larger than the limit of %d GiB; split it between benchmarks", maxInput>>30)
	errLineSize   = fmt.Errorf("longer than the limit of %d MiB a line; remove that line, or use JMH's -rf json", maxLine>>20)
	errJSONSize   = fmt.Errorf("one benchmark takes more than the limit of %d MiB; run JMH with -Djmh.json.rawData=false", maxJSONResult>>20)
	errScoreCount = fmt.Errorf("more than the limit of %d scores or %d benchmarks; split the file between benchmarks", maxScores, maxTrials)
)

// tooLarge reports whether r is a file that can be refused unread.
func tooLarge(r io.Reader) bool {
	file, ok := r.(fs.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Size() > maxInput
}

// checkCounts refuses a file once it has passed a limit on what is held in memory.
func (f *file) checkCounts(line int) error {
	if f.scores > maxScores || len(f.trials) > maxTrials {
		return f.errorf(line, "%w", errScoreCount)
	}
	return nil
}

// A boundedReader fails with its own error where an io.LimitedReader would pretend that the input had ended.
type boundedReader struct {
	r    io.Reader
	left int64
	err  error
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.r.Read(p)
	if b.left -= int64(n); b.left < 0 {
		return 0, b.err
	}
	return n, err
}
