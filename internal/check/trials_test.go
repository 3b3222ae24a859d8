package check_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/weaken"
	"github.com/fencebench/fencebench/internal/check/wire"
)

var trials = flag.Bool("trials", false, "run the trials that docs/check.md reports")

func trial(t *testing.T) {
	if !*trials {
		t.Skip("takes minutes, and fetches public packages; run make check-trials")
	}
}

func TestTrialOfBugsInReleasedPackages(t *testing.T) {
	trial(t)
	pattern := copyPackage(t, testdata+"released")
	get := exec.Command("go", "get", "github.com/rs/zerolog/diode@v1.35.1", "github.com/bytedance/gopkg/collection/skipmap@v0.1.4", "github.com/puzpuzpuz/xsync/v2@v2.5.1")
	if out, err := get.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, s := range searchAll(t, pattern, "", wire.Request{}) {
		t.Logf("%s: %s after %d runs in %.2f s", s.Test.Name, outcome(s.Test), s.Test.Runs, s.Test.Seconds)
		if !strings.HasSuffix(strings.ToLower(s.Test.Name), outcome(s.Test)) {
			t.Errorf("%+v %+v", s.Test, s.Test.Failure)
		}
	}
}

// Each bug names the test that should find it, which saves waiting for those that pass.
var queueBugs = []struct {
	name, test string
	edit
}{
	{"no barrier before parking", "PutAndTake/busy", edit{"waiter.go", "\t\tbarrier()\n", ""}},
	{"no fence in the waker", "PutAndTake/new", edit{"waiter.go", "if state := w.state.Load(); w.state.CompareAndSwap(state, state&^parked-1) {",
		"if state := w.state.Load(); state&parked == 0 || w.state.CompareAndSwap(state, state&^parked-1) {"}},
	{"no last look before parking", "PutAndTake/new", edit{"waiter.go", "\tcase ready():\n", ""}},
	{"a batch wakes nobody", "Batches/new", edit{"queue.go", "if q.taker.mayPark() && !q.wakeTaker() {", "if false {"}},
	{"the index before the element", "OfferAndPoll/busy", edit{"queue.go", "*q.slot(tail) = v\n\t\t\tq.producer.advance(&q.tail, tail+1)", "q.producer.advance(&q.tail, tail+1)\n\t\t\t*q.slot(tail) = v"}},
	{"Close wakes nobody", "CloseAndAParkedSide/new", edit{"close.go", "\tq.taker.interrupt()\n", ""}},
	{"Close has no barrier", "AThirdGoroutineThatClosesOnAnOffer/busy", edit{"close.go", "\t\t\tbarrier()\n", ""}},
	{"the consumer reads past the end", "AThirdGoroutineThatClosesOnAnOffer/busy", edit{"queue.go", "\t\tq.consumer.limit = q.end()\n", ""}},
	{"a served Put is not confirmed", "AThirdGoroutineThatClosesOnAParkedPut/new", edit{"block.go", "if q.isClosed() && !q.confirm() {", "if false {"}},
	{"a cancelled waiter ignores its claim", "ACancelledTake/new", edit{"waiter.go", "return !w.clearParked()", "w.clearParked()\n\treturn false"}},
}

func TestTrialOfBugsPlantedInTheQueue(t *testing.T) {
	trial(t)
	for _, bug := range queueBugs {
		t.Run(bug.name, func(t *testing.T) {
			pattern := copyPackage(t, "queue", bug.edit)
			test := searchAll(t, pattern, "TestSchedulesOf"+bug.test, wire.Request{})[0].Test
			if test.Failure == nil {
				t.Errorf("%+v", test)
			}
			out, err := exec.Command("go", "test", "-vet=off", "-race", "-count=100", "-timeout=10s", "-run=TestSchedules", pattern).CombinedOutput()
			if strings.Contains(string(out), "[build failed]") {
				t.Fatalf("%s", out)
			}
			t.Logf("check: %s after %d runs in %.2f s; go test -race -count 100 finds it: %t", outcome(test), test.Runs, test.Seconds, err != nil)
		})
	}
}

func TestTrialOfWeakeningOurOwnCode(t *testing.T) {
	trial(t)
	for _, own := range []struct{ from, run string }{{"varhandle/marks", "TestSchedules"}, {"queue", "TestSchedules/busy"}} {
		t.Run(strings.NewReplacer("/", " ").Replace(own.from+" "+own.run), func(t *testing.T) {
			pattern := copyPackage(t, own.from)
			files, _ := filepath.Glob(pattern + "/*.go")
			for _, file := range files {
				write(t, file, strings.ReplaceAll(read(t, file), ".StoreRelease(", ".Store("))
			}
			report, err := weaken.Weaken(t.Context(), check.Options{Packages: []string{pattern}, Run: own.run, Time: ample})
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range report.Stores {
				if strings.Contains(s.At, "_test.go") {
					continue
				}
				ours := strings.Contains(sourceLine(t, root+"/"+own.from, s.At), ".StoreRelease(")
				if t.Logf("%s %s: %s; ours is a release store: %t", s.At, s.Cell, s.Verdict, ours); ours && s.Verdict != weaken.Release {
					t.Errorf("%+v", s)
				}
			}
		})
	}
}
