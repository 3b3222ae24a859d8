package litmus

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/inspect/litmus/program"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/varhandle"
)

var capable = machine{arch: "amd64", cpus: 2, native: true}

func find(name string) *goTest { return must(Named(name)).inGo }

func count(seen *tally, o outcome) uint64 { return seen.entry(program.State{uint64(o)}).count }

// tallyOf has a count for each outcome in turn.
func tallyOf(overlapped uint64, counts ...uint64) *tally {
	seen := &tally{overlapped: overlapped}
	for o, n := range counts {
		seen.entry(program.State{uint64(o)}).count, seen.trials = n, seen.trials+n
	}
	return seen
}

// onHardware skips a test that needs real threads to reorder in pairing p.
func onHardware(t *testing.T, p pairing) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short runs under emulators, where ordering means nothing")
	}
	if why := thisMachine().obstacle(p); why != "" {
		t.Skip(why)
	}
}

// observe runs trials until enough of them overlapped, however busy the machine is.
func observe(t *testing.T, r race) *tally {
	t.Helper()
	total := new(tally)
	for end := time.Now().Add(2 * time.Second); total.overlapped < 50_000; {
		if time.Now().After(end) {
			if total.overlapped < minOverlap {
				t.Skipf("the machine is too busy: only %d trials overlapped", total.overlapped)
			}
			break
		}
		seen := r.run(t.Context(), time.Now().Add(50*time.Millisecond))
		total.trials, total.overlapped = total.trials+seen.trials, total.overlapped+seen.overlapped
		for _, s := range seen.states {
			total.entry(s.state).count += s.count
		}
	}
	return total
}

// Among these: release stores show store buffering, and none once FullFence follows each.
func TestOutcomesOnThisMachine(t *testing.T) {
	mustSee := map[string]bool{"store-buffering/opaque": true, "store-buffering/release/acquire": true, "stale-read/plain": true}
	for _, test := range goTests {
		for _, p := range pairings {
			id := test.name + "/" + p.name
			if test.class(p, test.reordered) != Forbidden && !mustSee[id] {
				continue
			}
			t.Run(id, func(t *testing.T) {
				onHardware(t, p)
				if mustSee[id] && p == plain {
					asmtest.SkipIfInstrumented(t)
				}
				seen := observe(t, test.race(p))
				if n := count(seen, test.reordered); n > 0 != mustSee[id] {
					t.Errorf("saw %v in %d of %d trials", test.reordered, n, seen.trials)
				}
			})
		}
	}
}

func TestOneThreadAfterTheOther(t *testing.T) {
	want := map[string][2]string{ // with thread 0 first, and with thread 1 first
		"store-buffering":        {"r0=0 r1=1", "r0=1 r1=0"},
		"store-buffering-fenced": {"r0=0 r1=1", "r0=1 r1=0"},
		"message-passing":        {"r0=1 r1=1", "r0=0 r1=0"},
		"load-buffering":         {"r0=0 r1=1", "r0=1 r1=0"},
		"stale-read":             {"r0=0 r1=1", "r0=0 r1=0"},
	}
	for _, p := range pairings {
		for _, test := range goTests {
			threads := compiled[p.level][test.name]
			for first := range 2 {
				var x, y varhandle.Uint64
				got := threads[first](&x, &y)
				got |= threads[1-first](&x, &y)
				if got.String() != want[test.name][first] {
					t.Errorf("%s, %s, thread %d first: %v, want %s", test.name, p.name, first, got, want[test.name][first])
				}
			}
		}
	}
}

// A cell that was not cleared, or a trial that ran on another's cells, would show as a 1.
func TestEveryTrialStartsFromZero(t *testing.T) {
	threads := [2]thread{
		func(x, _ *varhandle.Uint64) outcome { return registers(x.Swap(1), 0) },
		func(_, y *varhandle.Uint64) outcome { return registers(0, y.Swap(1)) },
	}
	seen := new(tally)
	for wait := 50 * time.Millisecond; seen.trials < 2*batch; wait *= 2 {
		if wait > 2*time.Second {
			t.Skip("the machine is too busy to run two batches")
		}
		seen = goRace(threads).run(t.Context(), time.Now().Add(wait))
	}
	if count(seen, 0) != seen.trials || seen.trials%batch != 0 || seen.overlapped > seen.trials {
		t.Errorf("saw %+v, want whole batches of r0=0 r1=0", seen)
	}
}

func TestThreadsThatShareACPUDoNotCountAsOverlapping(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	seen := find("store-buffering").race(volatile).run(t.Context(), time.Now().Add(200*time.Millisecond))
	if seen.overlapped > seen.trials/10 {
		t.Errorf("%d of %d trials overlapped on one CPU", seen.overlapped, seen.trials)
	}
}

func TestClasses(t *testing.T) {
	const i, f = Interesting, Forbidden
	for name, want := range map[string]struct {
		registers string
		classes   [4]Class
	}{
		"store-buffering":        {"r0=0 r1=0", [4]Class{i, i, i, f}},
		"store-buffering-fenced": {"r0=0 r1=0", [4]Class{f, f, f, f}},
		"message-passing":        {"r0=1 r1=0", [4]Class{i, f, f, f}},
		"load-buffering":         {"r0=1 r1=1", [4]Class{i, f, f, f}},
		"stale-read":             {"r0=1 r1=0", [4]Class{i, f, f, f}},
	} {
		for column, p := range pairings {
			for o := range outcome(4) {
				class := Allowed
				if o.String() == want.registers {
					class = want.classes[column]
				}
				if got := find(name).class(p, o); got != class {
					t.Errorf("%s, %s, %v: %s, want %s", name, p.name, o, got, class)
				}
			}
		}
	}
}

func TestJudge(t *testing.T) {
	for _, tc := range []struct {
		p          pairing
		seen       *tally
		cannotTell string
		failed     bool
	}{
		{release, tallyOf(50_000, 1234, 20_000, 30_000), "", false},
		{volatile, tallyOf(50_000, 0, 20_000, 30_000), "", false},
		{volatile, tallyOf(0, 1234), "", true},
		{volatile, tallyOf(12, 0, 20_000), "in only 12 trials", false},
		{volatile, tallyOf(0), "in only 0 trials", false},
	} {
		r := find("store-buffering").judge(tc.p, tc.seen)
		if !strings.Contains(r.CannotTell, tc.cannotTell) || (r.CannotTell == "") != (tc.cannotTell == "") || r.Failed() != tc.failed {
			t.Errorf("%+v gave %+v", tc, r)
		}
	}
}

func TestPairingsThatCannotRunSayWhy(t *testing.T) {
	for _, tc := range []struct {
		m    machine
		want [4]string
	}{
		{capable, [4]string{}},
		{machine{arch: "amd64", cpus: 1, native: true}, [4]string{"one CPU", "one CPU", "one CPU", "one CPU"}},
		{machine{arch: "amd64", cpus: 2}, [4]string{"", "fencebench_native", "fencebench_native", ""}},
		{machine{arch: "amd64", cpus: 2, race: true}, [4]string{"race detector", "fall back", "fall back", ""}},
		{machine{arch: "arm64", cpus: 2}, [4]string{"", "on arm64", "on arm64", ""}},
	} {
		for p, want := range tc.want {
			if got := tc.m.obstacle(pairings[p]); !strings.Contains(got, want) || (got == "") != (want == "") {
				t.Errorf("%+v, %s: %q, want %q", tc.m, pairings[p].name, got, want)
			}
		}
	}
}

func TestRunKeepsToItsBudgetAndOrder(t *testing.T) {
	start := time.Now()
	report, err := Check(t.Context(), []Test{must(Named("stale-read")), must(Named("store-buffering")), must(Named("stale-read"))}, 80*time.Millisecond)
	results := report.Litmus
	if err != nil {
		t.Fatal(err)
	}
	if len(results) != 8 || results[0].Test != "stale-read" || results[7].Test != "store-buffering" || results[7].Pairing != "volatile" {
		t.Errorf("results = %+v", results)
	}
	if took := time.Since(start); took > 10*time.Second {
		t.Errorf("took %v", took)
	}
}

func TestRunErrors(t *testing.T) {
	if _, err := Named("peterson"); !errors.As(err, new(UnknownTestError)) {
		t.Errorf("an unknown name gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	m := thisMachine()
	m.cpus = 2
	if _, err := m.check(ctx, Tests(), time.Hour); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an ended context gave %v", err)
	}
}
