package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/inspect/perfasm"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/results"
)

// MaxTime is the longest that Collect takes.
const MaxTime = 45 * time.Second

// What each kind of step takes if there is time enough. When there is not, all shrink alike.
const (
	profileSamples = perfasm.EnoughSamples * 4 / 3 // some time goes on warming up, or to other programs
	litmusTime     = 800 * time.Millisecond
	cellTime       = 4 * time.Millisecond // for one cell of one heat map
)

// Quote starts a file with the code of each experiment.
func Quote(experiments []lab.Experiment, facts []results.Fact) *File {
	f := &File{Version: Version, Facts: facts}
	for _, e := range experiments {
		f.Lessons = append(f.Lessons, Lesson{Experiment: e.Name, Code: lesson.Quoted(e.Quoted)})
	}
	return f
}

// A step collects one piece of a lesson's evidence.
type step struct {
	lesson  *Lesson
	what    string
	wants   time.Duration
	collect func(ctx context.Context, budget time.Duration) error
}

// Collect adds the evidence of each experiment that the file quotes. What cannot be had is noted in its place.
// It calls progress before each step, and counts them from 1.
func (f *File) Collect(ctx context.Context, experiments []lab.Experiment, run *results.Run, progress func(n, of int, what string)) {
	var steps []step
	countedBy := map[*Lesson]*Lesson{} // lessons that name the same litmus tests share the first one's counts
	for _, e := range experiments {
		first := experiments[slices.IndexFunc(experiments, func(other lab.Experiment) bool { return slices.Equal(other.Litmus, e.Litmus) })]
		if countedBy[f.Lesson(e.Name)] = f.Lesson(first.Name); first.Name != e.Name {
			e.Litmus = nil
		}
		steps = append(steps, f.Lesson(e.Name).steps(e, run)...)
	}
	perform(ctx, steps, MaxTime, progress)
	for l, first := range countedBy {
		l.Litmus = first.Litmus
	}
}

func (l *Lesson) steps(e lab.Experiment, run *results.Run) []step {
	var steps []step
	if e.Profile != "" {
		steps = append(steps, step{l, "profile of " + e.Profile, profileSamples * perfasm.SampleInterval(), func(ctx context.Context, budget time.Duration) (err error) {
			l.Profile, err = profile(ctx, e, run, budget*7/8) // the rest is for warming up and reading the samples
			return err
		}})
	}
	if e.Litmus != nil {
		steps = append(steps, step{l, "litmus count of " + strings.Join(e.Litmus, " and "), litmusTime, func(ctx context.Context, budget time.Duration) error {
			report, err := litmus.Check(ctx, slices.DeleteFunc(litmus.Tests(), func(t litmus.Test) bool { return !slices.Contains(e.Litmus, t.Name) }), budget)
			l.Litmus = report.Litmus
			return err
		}})
	}
	for _, s := range e.Sweeps {
		wants := cellTime * time.Duration(len(s.Cells())*len(s.Subjects))
		steps = append(steps, step{l, fmt.Sprintf("heat map %q", s.Title), wants, func(ctx context.Context, budget time.Duration) error {
			measured, err := sweep(ctx, s, budget)
			if err == nil {
				l.Sweeps = append(l.Sweeps, measured)
			}
			return err
		}})
	}
	return steps
}

// perform shares out the time that is left before each step, so that one step's overrun is borne by all the rest.
func perform(ctx context.Context, steps []step, limit time.Duration, progress func(n, of int, what string)) {
	planned := time.Now().Add(limit * 90 / 100)
	// A step needs a moment to stop.
	ctx, cancel := context.WithTimeout(ctx, limit*97/100)
	defer cancel()
	var wanted time.Duration
	for _, s := range steps {
		wanted += s.wants
	}
	for i, s := range steps {
		err := ctx.Err()
		if err == nil {
			progress(i+1, len(steps), s.what)
			share := min(1, max(0.1, float64(time.Until(planned))/float64(wanted)))
			err = s.collect(ctx, time.Duration(share*float64(s.wants)))
		}
		wanted -= s.wants
		switch {
		case err == nil:
			continue
		case errors.Is(ctx.Err(), context.Canceled):
			err = errors.New("the run was interrupted")
		case ctx.Err() != nil:
			err = fmt.Errorf("the time for evidence ran out; `fencebench run %s --out DIR` gives all of it to this lesson", s.lesson.Experiment)
		}
		s.lesson.Missing = append(s.lesson.Missing, fmt.Sprintf("There is no %s: %v.", s.what, err))
	}
}
