package runner

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/fencebench/fencebench/internal/plaintext"
)

// Lines reports progress in plain lines, for logs and pipes.
type Lines struct {
	w      io.Writer
	rounds int
	start  time.Time
}

// NewLines returns plain progress for a run of so many rounds.
func NewLines(w io.Writer, rounds int) *Lines { return &Lines{w, rounds, time.Now()} }

// Step prints nothing.
func (*Lines) Step() {}

// RoundDone prints the round and the time so far.
func (l *Lines) RoundDone(round int) {
	fmt.Fprintf(l.w, "round %d of %d done after %v\n", round, l.rounds, time.Since(l.start).Round(100*time.Millisecond))
}

// Failed names the case and the reason.
func (l *Lines) Failed(name, reason string) {
	fmt.Fprintf(l.w, "%s failed: %s\n", name, plaintext.Line(reason))
}

// A Bar reports progress on a terminal.
type Bar struct {
	lines *Lines
	cases int
	bar   *progressbar.ProgressBar
}

// NewBar returns a progress bar for a run of so many rounds and cases.
func NewBar(w io.Writer, rounds, cases int) *Bar {
	b := &Bar{NewLines(w, rounds), cases, progressbar.NewOptions(max(1, rounds*cases),
		progressbar.OptionSetWriter(w), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(200*time.Millisecond))}
	b.RoundDone(0)
	return b
}

// Step advances the bar. A failure to draw is no reason to stop measuring.
func (b *Bar) Step() { _ = b.bar.Add(1) }

// RoundDone moves on to the next round, past any cases that have dropped out.
func (b *Bar) RoundDone(round int) {
	if round < b.lines.rounds {
		b.bar.Describe(fmt.Sprintf("round %d of %d", round+1, b.lines.rounds))
	}
	_ = b.bar.Set(round * b.cases)
}

// Failed names the case and the reason above the bar.
func (b *Bar) Failed(name, reason string) {
	b.Clear()
	b.lines.Failed(name, reason)
}

// Clear erases the bar.
func (b *Bar) Clear() { _ = b.bar.Clear() }
