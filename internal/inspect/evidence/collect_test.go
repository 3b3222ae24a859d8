package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fencebench/fencebench/internal/lab"
)

// sleepers are steps that each take their budget and an overrun, unless they are stopped.
func sleepers(l *Lesson, n int, overrun time.Duration) []step {
	return slices.Repeat([]step{{l, "nap", 2 * time.Second, func(ctx context.Context, budget time.Duration) error {
		select {
		case <-time.After(budget + overrun):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}}}, n)
}

func TestStepsShareTheTime(t *testing.T) {
	for _, c := range []struct {
		steps          int
		overrun        time.Duration
		least, most    time.Duration
		missing, begun int
	}{
		{steps: 2, least: 4 * time.Second, most: 4 * time.Second, begun: 2},
		{steps: 10, overrun: 300 * time.Millisecond, least: 10 * time.Second, most: limit, begun: 10},
		{steps: 3, overrun: time.Hour, least: 10 * time.Second, most: limit, begun: 1, missing: 3},
	} {
		synctest.Test(t, func(t *testing.T) {
			l, start, last := &Lesson{Experiment: "toy"}, time.Now(), ""
			perform(t.Context(), sleepers(l, c.steps, c.overrun), limit, func(n, of int, what string) { last = fmt.Sprint(n, of, " ", what) })
			took := time.Since(start)
			if took < c.least || took > c.most || last != fmt.Sprint(c.begun, c.steps, " nap") || strings.Count(fmt.Sprint(l.Missing), "time for evidence ran out") != c.missing {
				t.Errorf("%+v took %v, got as far as %q, and lacks %q", c, took, last, l.Missing)
			}
		})
	}
}

func TestALitmusTestIsCountedOnce(t *testing.T) {
	experiments := []lab.Experiment{{Name: "a", Litmus: []string{"message-passing"}}, {Name: "b"}, {Name: "c", Litmus: []string{"message-passing"}}}
	f, steps := Quote(experiments, nil), 0
	f.Collect(t.Context(), experiments, nil, func(_, _ int, _ string) { steps++ })
	if steps != 1 || f.Lesson("c").Litmus == nil || f.Lesson("b").Litmus != nil {
		t.Errorf("%d steps gave %+v", steps, f.Lessons)
	}
}

func TestWhatIsMissingSaysWhy(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	l := &Lesson{}
	perform(ctx, []step{
		{l, "first", time.Second, func(context.Context, time.Duration) error { return errors.New("it broke") }},
		{l, "second", time.Second, func(context.Context, time.Duration) error { interrupt(); return nil }},
		{l, "third", time.Second, nil},
	}, limit, func(int, int, string) {})
	if want := []string{"There is no first: it broke.", "There is no third: the run was interrupted."}; !slices.Equal(l.Missing, want) {
		t.Errorf("got %q", l.Missing)
	}
}

const limit = 12 * time.Second
