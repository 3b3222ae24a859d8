package perfasm

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/google/pprof/profile"
	"golang.org/x/exp/trace"
)

// MostUntimed is the part of a profile for which the timer may be off, and the samples still be taken as they are.
const MostUntimed = 0.1

// KeepTimed takes out of a benchmark's profile what ran while its timer was off. A profile has no times, but the
// execution trace of the same run has each sample too, and shows the timer: package testing stops the world to switch it.
// It returns the part of the samples that it took out.
func KeepTimed(p *profile.Profile, traced io.Reader) (untimed float64, _ error) {
	type count struct{ timed, all float64 }
	counts, on := map[string]count{}, false
	events, err := trace.NewReader(traced)
	for err == nil {
		var e trace.Event
		if e, err = events.ReadEvent(); err != nil || e.Kind() != trace.EventRangeBegin && e.Kind() != trace.EventStackSample {
			continue
		}
		var frames strings.Builder
		for frame := range e.Stack().Frames() {
			frames.WriteString(frameKey(frame.Func, int64(frame.Line)))
		}
		stack := frames.String()
		switch c := counts[stack]; {
		case e.Kind() == trace.EventStackSample:
			if c.all++; on && !strings.Contains(stack, "runtime.ReadMemStats") {
				c.timed++
			}
			counts[stack] = c
		case strings.Contains(stack, "testing.(*B).StartTimer"):
			on = true
		case strings.Contains(stack, "testing.(*B).StopTimer"):
			on = false
		case strings.Contains(stack, "testing.(*B).ResetTimer"):
			for stack, c := range counts {
				counts[stack] = count{0, c.all}
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return 0, err
	}
	var kept, all int64
	for _, s := range p.Sample {
		all += s.Value[0]
		var stack strings.Builder
		for _, l := range s.Location {
			for _, line := range l.Line {
				stack.WriteString(frameKey(line.Function.Name, line.Line))
			}
		}
		if c := counts[stack.String()]; c.all > 0 {
			s.Value[0] = int64(math.Round(float64(s.Value[0]) * c.timed / c.all))
		}
		kept += s.Value[0]
	}
	return float64(all-kept) / float64(max(1, all)), nil
}

// frameKey leaves out what a profile and a trace spell differently.
func frameKey(function string, line int64) string {
	if function == "runtime.goexit" {
		return ""
	}
	name, _, _ := strings.Cut(function, "[")
	return fmt.Sprintln(name, line)
}
