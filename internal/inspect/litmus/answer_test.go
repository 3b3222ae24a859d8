package litmus

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
	"github.com/fencebench/fencebench/internal/inspect/litmus/tso"
)

func answerText(text string) (Answer, error) {
	test, err := Read(strings.NewReader(text), "f")
	if err != nil {
		return Answer{}, err
	}
	return answer(test)
}

func summary(a Answer) string {
	if a.Fences == nil {
		return fmt.Sprintf("%s %d", a.Observation, a.States)
	}
	return fmt.Sprintf("%s %d, %d fences", a.Observation, a.States, *a.Fences)
}

// ring is store buffering among n threads, each of which loads its neighbour's cell.
func ring(n int) string {
	code, zeros := make([][]string, n), make([]string, n)
	for t := range n {
		code[t] = []string{fmt.Sprintf("movq $1,(c%d)", t), fmt.Sprintf("movq (c%d),%%rax", (t+1)%n)}
		zeros[t] = fmt.Sprintf("%d:rax=0", t)
	}
	return source("", code, "exists "+strings.Join(zeros, ` /\ `))
}

func TestClassics(t *testing.T) {
	want := map[string]string{
		"sb": "Sometimes 4, 2 fences", "mp": "Never 3, 0 fences", "lb": "Never 3, 0 fences", "r": "Sometimes 4, 1 fences",
		"2+2w": "Never 3, 0 fences", "store-forwarding": "Sometimes 4, 2 fences", "wrc": "Never 7, 0 fences", "iriw": "Never 15, 0 fences",
		"dekker": "Sometimes 4, 2 fences", "dekker-one-fence": "Sometimes 4, 1 fences", "dekker-two-fences": "Never 3, 0 fences",
	}
	for _, name := range classicNames {
		if a := must(answer(must(Named(name)))); summary(a) != want[name] || a.Doubtful() || a.Broken() {
			t.Errorf("%s: %s with the doubts %v, want %s", name, summary(a), a.Doubts, want[name])
		}
	}
}

func TestConditionsAndCures(t *testing.T) {
	sb := func(condition string) string { text, _, _ := strings.Cut(ring(2), "exists"); return text + condition }
	for text, want := range map[string]string{
		sb(`~exists (0:rax=0 /\ 1:rax=0)`): "Sometimes 4, 2 fences; cure [c0.Store(1) c1.Store(1)]",
		sb(`exists (0:rax=1 /\ 1:rax=1)`):  "Sometimes 4; cure []",
		sb(`forall (0:rax=1 \/ 1:rax=1)`):  "Sometimes 4; cure [c0.Store(1) c1.Store(1)]",
		sb(`forall c0=1`):                  "Always 1; cure []",
		"\ufeff" + sb(`exists c0=0`):       "Never 1, 0 fences; cure []",
	} {
		a := must(answerText(text))
		var calls []string
		for _, f := range a.Cure {
			calls = append(calls, f.Go)
		}
		if got := fmt.Sprint(summary(a), "; cure ", calls); got != want {
			t.Errorf("got %s, want %s for\n%s", got, want, text)
		}
	}
}

func TestEightThreads(t *testing.T) {
	if got := summary(must(answerText(ring(program.MaxThreads)))); got != "Sometimes 256, 8 fences" {
		t.Errorf("got %s", got)
	}
}

func TestTraceIsShortestAndShowsTheBuffers(t *testing.T) {
	steps := must(answer(must(Named("r")))).Trace.Steps
	var got []string
	for _, s := range steps {
		got = append(got, fmt.Sprint(s.Thread, s.Event, s.Operands, s.Threads[0].Buffer, s.Threads[1].Buffer, s.Memory))
	}
	// Four instructions, and three stores that have to reach memory before y is known.
	all := strings.Join(got, "\n")
	if len(steps) != 1+4+3 || !strings.Contains(all, fmt.Sprint(1, tso.Load, " [x=0 rax]")) || got[7] != fmt.Sprint(1, tso.Drain, " [y=2 ] [] [] [x=1 y=2]") {
		t.Errorf("the trace is\n%s", all)
	}
}

func TestTooManyStatesAreRefused(t *testing.T) {
	code := make([][]string, program.MaxThreads)
	var registers string
	for t := range code {
		code[t] = []string{"movq $1,%rax", "lock xaddq %rax,(x)"}
		registers += fmt.Sprintf("%d:rax;", t)
	}
	if _, err := answerText(source("", code, "locations ["+registers+"]")); err == nil || !strings.Contains(err.Error(), fmt.Sprint(tso.MaxFinalStates, " final states")) {
		t.Errorf("got %v", err)
	}
}

func TestAStateOutsideTheModelFails(t *testing.T) {
	a, seen := must(answer(must(Named("dekker-two-fences")))), &tally{trials: 9, overlapped: minOverlap}
	seen.entry(program.State{0, 1}).count = 8
	if a.judge(seen); a.Failed() || a.CannotTell != "" {
		t.Errorf("an allowed state gave %+v", a.Counts)
	}
	seen.entry(program.State{0, 0}).count = 1
	if a.judge(seen); !a.Failed() || a.Outcomes[a.States] != (Outcome{"0:rax=0 1:rax=0", 1, Forbidden, true}) {
		t.Errorf("a forbidden state gave %+v", a.Counts)
	}
}

func TestStoreBufferingOnThisCPU(t *testing.T) {
	for name, appears := range map[string]bool{"dekker": true, "dekker-two-fences": false} {
		t.Run(name, func(t *testing.T) {
			onHardware(t, volatile)
			r, release, err := raceOf(classic(name))
			if err != nil {
				t.Skip(err)
			}
			defer release()
			seen := observe(t, r)
			if n := seen.entry(program.State{0, 0}).count; n > 0 != appears {
				t.Errorf("both threads loaded 0 in %d of %d trials", n, seen.trials)
			}
		})
	}
}

func TestPublishedTests(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "..", "shared", "litmus")
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Skipf("the reference files are not beside the repository: %v", err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		file, want, _ := strings.Cut(line, "\t")
		a, err := answerText(string(must(os.ReadFile(filepath.Join(dir, file)))))
		if got := fmt.Sprintf("%s\t%d", a.Observation, a.States); err != nil || got != want || a.Doubtful() {
			t.Errorf("%s: got %q, %v, %v; want %q", file, got, a.Doubts, err, want)
		}
	}
}
