package check_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/wire"
)

const (
	testdata  = "internal/check/testdata/"
	protocols = testdata + "protocols"
)

// The name of each test in testdata/traps ends with its right outcome.
func TestTraps(t *testing.T) {
	t.Parallel()
	for _, s := range searchAll(t, copyPackage(t, testdata+"traps"), "", wire.Request{}) {
		if got := outcome(s.Test); !strings.HasSuffix(strings.ToLower(s.Test.Name), got) {
			t.Errorf("%s: %s %s", s.Test.Name, got, s.Test.Cause)
		}
	}
}

func TestRightProtocolsPass(t *testing.T) {
	t.Parallel()
	for _, from := range []string{protocols, testdata + "counters"} {
		for _, s := range searchAll(t, copyPackage(t, from), "", wire.Request{}) {
			if t.Logf("%s: %d runs in %.2f s", s.Test.Name, s.Test.Runs, s.Test.Seconds); s.Test.Verdict != wire.Passed || s.Test.Runs < 10 {
				t.Errorf("%+v", s.Test)
			}
		}
	}
}

// weak lets a file of protocols use StoreRelease, since varhandle's types have the names of sync/atomic's.
func weak(file string) edit {
	return edit{file, `import "sync/atomic"`, `import atomic "` + wire.Varhandle + `"`}
}

func TestABugInEachProtocolIsFoundAndReplayed(t *testing.T) {
	t.Parallel()
	pattern := copyPackage(t, protocols,
		weak("peterson.go"), edit{"peterson.go", "turn.Store(", "turn.StoreRelease("}, edit{"peterson.go", "Store(true)", "StoreRelease(true)"},
		edit{"ticket.go", "atomic.AddUint32(&t.next, 1) - 1", "atomic.LoadUint32(&t.next)\n\tatomic.StoreUint32(&t.next, mine+1)"},
		edit{"seqlock.go", " && s.version.Load() == v", ""},
		weak("deque.go"), edit{"deque.go", "bottom.Store(b) ", "bottom.StoreRelease(b) "},
		weak("hazard.go"), edit{"hazard.go", "inUse.Store(n)", "inUse.StoreRelease(n)"},
		edit{"ring.go", "r.slots[tail%2] = v\n\tr.tail.Store(tail + 1)", "r.tail.Store(tail + 1)\n\tr.slots[tail%2] = v"})
	overtaken := map[string]string{"TestPeterson": "p.wants[1-me]", "TestDeque": "d.top", "TestHazard": "h.current"}
	searches := searchAll(t, pattern, "", wire.Request{})
	for _, s := range searches {
		f, load := s.Test.Failure, ""
		if f == nil {
			t.Fatalf("%+v", s.Test)
		}
		if f.Load != nil {
			load = f.Load.Name
		}
		t.Logf("%s: %s after %d runs in %.2f s", s.Test.Name, f.Kind, s.Test.Runs, s.Test.Seconds)
		if want := overtaken[s.Test.Name]; (load == "") != (want == "") || f.Proven != (want != "") || len(f.Trace) > 30 {
			t.Errorf("%s: the load of %q overtakes, want %q: %+v", s.Test.Name, load, want, f)
		}
	}

	failure := searches[0].Test.Failure
	again, err := check.Check(t.Context(), check.Options{Packages: []string{pattern}, Time: ample, Replay: failure.Replay})
	if err != nil || len(again.Tests) != 1 || again.Tests[0].Runs != 1 || !reflect.DeepEqual(again.Tests[0].Failure.Trace, failure.Trace) {
		t.Errorf("the replay gives %+v and %v", again, err)
	}
	cut := failure.Replay[:len(failure.Replay)-2]
	if _, err := check.Check(t.Context(), check.Options{Packages: []string{pattern}, Time: ample, Replay: cut}); !errors.Is(err, check.ErrToken) {
		t.Errorf("a token that was cut gives %v", err)
	}
}
