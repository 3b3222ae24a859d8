package varhandle_test

import (
	"go/version"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/varhandle"
)

// A site is what the call sites below work on. Its fields are adjacent, which invites the
// compiler to merge stores, and are told apart in the instructions by their offsets.
type site struct {
	data    uint64
	a, b    varhandle.Uint64
	pointer varhandle.Pointer[uint64]
}

var fieldAt = map[string]string{"0": "data", "0x8": "a", "0x10": "b", "0x18": "pointer"}

// The site is the first argument, so it arrives in AX; these functions are too small to move it.
var operand = regexp.MustCompile(`(0|0x[0-9a-f]+)\(AX\)`)

// accesses lists what the instructions do to the site, with any fence and any call.
func accesses(list disasm.Insts) string {
	var steps []string
	for _, in := range list {
		m := operand.FindStringSubmatch(in.Text)
		switch {
		case strings.HasPrefix(in.Call, "runtime.morestack"), in.Op == "TEST", in.Op == "LEA", in.Op == "NOP":
			// Stack growth, nil checks and address arithmetic.
		case strings.HasPrefix(in.Call, "runtime.gcWriteBarrier"):
			steps = append(steps, "barrier")
		case in.Op == "CALL":
			steps = append(steps, "call "+in.Call)
		case in.Fence:
			steps = append(steps, "fence")
		case m != nil && in.IsStore():
			steps = append(steps, "store "+fieldAt[m[1]])
		case m != nil:
			steps = append(steps, "load "+fieldAt[m[1]])
		}
	}
	return strings.Join(steps, ", ")
}

var sink uint64

var callSites = []struct {
	name string
	code func(s *site, p *uint64)
	want string
}{
	{"two opaque stores to one cell", func(s *site, _ *uint64) {
		s.a.StoreOpaque(1)
		s.a.StoreOpaque(2)
	}, "store a, store a"},
	{"two release stores to one cell", func(s *site, _ *uint64) {
		s.a.StoreRelease(1)
		s.a.StoreRelease(2)
	}, "store a, store a"},
	{"a plain store does not replace them", func(s *site, _ *uint64) {
		s.a.StoreOpaque(1)
		s.a.StorePlain(2)
		s.b.StoreRelease(1)
		s.b.StorePlain(2)
	}, "store a, store a, store b, store b"},
	{"a release store keeps the plain store before it", func(s *site, _ *uint64) {
		s.data = 1
		s.a.StoreRelease(1)
		s.data = 2
	}, "store data, store a, store data"},
	{"adjacent zeros are not merged by a release store", func(s *site, _ *uint64) {
		s.data = 0
		s.a.StoreRelease(0)
		s.b.StorePlain(0)
	}, "store data, store a, store b"},
	{"adjacent zeros are not merged by an opaque store", func(s *site, _ *uint64) {
		s.data = 0
		s.a.StoreOpaque(0)
		s.b.StorePlain(0)
	}, "store data, store a, store b"},
	{"a load stays before a release store", func(s *site, _ *uint64) {
		v := s.data
		s.a.StoreRelease(1)
		sink = v
	}, "load data, store a"},
	{"a load stays after an acquire load", func(s *site, _ *uint64) {
		sink = s.data
		flag := s.a.LoadAcquire()
		sink += s.data * flag
	}, "load data, load a, load data"},
	{"loads are repeated", func(s *site, _ *uint64) {
		sink = s.a.LoadOpaque() + s.a.LoadOpaque() + s.b.LoadAcquire() + s.b.LoadAcquire()
	}, "load a, load a, load b, load b"},
	{"pointer loads are repeated", func(s *site, _ *uint64) {
		a, b, c, d := s.pointer.LoadOpaque(), s.pointer.LoadOpaque(), s.pointer.LoadAcquire(), s.pointer.LoadAcquire()
		if a != b || c != d {
			sink = 1
		}
	}, "load pointer, load pointer, load pointer, load pointer"},
	{"a volatile store is a fence", func(s *site, _ *uint64) { s.a.Store(1) }, "fence"},
	{"a full fence keeps its place among plain accesses", func(s *site, _ *uint64) {
		sink = s.b.LoadPlain()
		s.a.StorePlain(1)
		varhandle.FullFence()
		sink += s.b.LoadPlain()
		s.a.StorePlain(2)
	}, "load b, store a, fence, load b, store a"},
	{"a volatile pointer store is left to sync/atomic", func(s *site, p *uint64) {
		s.pointer.Store(p)
	}, "call sync/atomic.StorePointer"},
	// The barrier loads the old pointer, to hand it to the collector.
	{"pointer stores keep their write barrier", func(s *site, p *uint64) {
		s.pointer.StoreOpaque(p)
		s.pointer.StoreRelease(p)
		s.pointer.StorePlain(p)
	}, strings.TrimSuffix(strings.Repeat("load pointer, barrier, store pointer, ", 3), ", ")},
	// This is the control: it shows that the test can see a store go missing.
	{"two plain stores to one cell become one", func(s *site, _ *uint64) {
		s.a.StorePlain(1)
		s.a.StorePlain(2)
	}, "store a"},
}

func TestInstructionsAtCallSites(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if !varhandle.NativeRelease() {
		t.Skip("release stores fall back to sync/atomic in this build; on a new Go, test with -tags fencebench_native")
	}
	for _, c := range callSites {
		f := asmtest.FuncOf(t, c.code)
		if got := accesses(f.Insts); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s\n%s", c.name, got, c.want, f.Insts)
		}
	}
}

func TestLoopsKeepTheirAccesses(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	want := "load a, store b"
	if !varhandle.NativeRelease() {
		want = "load a, fence"
	}
	for _, code := range []func(*site){
		func(s *site) {
			for s.a.LoadOpaque() == 0 {
				s.b.StoreOpaque(1)
			}
		},
		func(s *site) {
			for s.a.LoadAcquire() == 0 {
				s.b.StoreRelease(1)
			}
		},
	} {
		// The compiler may lay a loop out from any point.
		loop := asmtest.FuncOf(t, code).InLoops()
		if got := accesses(loop); strings.Count(got, ",") != 1 || !strings.Contains(got+", "+got, want) {
			t.Errorf("got %s, want %s:\n%s", got, want, loop)
		}
	}
}

// A slip in the build constraints would turn the test above into a skip.
func TestNativeReleaseIsOnWhereTheDocsSay(t *testing.T) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		t.Skip("the binary has no build information")
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	tags := strings.Split(settings["-tags"], ",")
	tested := slices.Contains([]string{"go1.26", "go1.27"}, version.Lang(strings.Fields(runtime.Version())[0]))
	want := runtime.GOARCH == "amd64" && settings["-race"] == "" && !slices.Contains(tags, "purego") &&
		(tested || slices.Contains(tags, "fencebench_native"))
	if got := varhandle.NativeRelease(); got != want {
		t.Errorf("NativeRelease() = %v on %s with %v", got, runtime.Version(), settings)
	}
}
