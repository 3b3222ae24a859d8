package evidence

import (
	"context"
	"fmt"
	"time"

	"github.com/fencebench/fencebench/internal/inspect/litmus"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/results"
)

const litmusTime = 2 * time.Second

// Quote starts a file with the code of each experiment.
func Quote(experiments []lab.Experiment, facts []results.Fact) *File {
	f := &File{Version: Version, Facts: facts}
	for _, e := range experiments {
		f.Lessons = append(f.Lessons, Lesson{Experiment: e.Name, Code: lesson.Quoted(e.Quoted)})
	}
	return f
}

// Collect adds the experiment's profile and litmus counts. What cannot be had is noted in their place.
func (l *Lesson) Collect(ctx context.Context, e lab.Experiment, run *results.Run) {
	var err error
	if e.Profile != "" {
		if l.Profile, err = profile(ctx, e, run, time.Second); err != nil {
			l.Missing = append(l.Missing, fmt.Sprintf("There is no profile of %s: %v.", e.Profile, err))
		}
	}
	if e.Litmus != nil {
		if l.Litmus, err = litmus.Run(ctx, e.Litmus, litmusTime); err != nil {
			l.Missing = append(l.Missing, fmt.Sprintf("There are no litmus counts: %v.", err))
		}
	}
}
