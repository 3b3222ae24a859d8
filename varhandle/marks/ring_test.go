package marks_test

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/varhandle"
	"github.com/fencebench/fencebench/varhandle/marks"
	"github.com/fencebench/fencebench/varhandle/marks/testdata/caller"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func newRing(t rapid.TB, capacity int) *marks.Ring {
	t.Helper()
	r, err := marks.New(capacity)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// args holds everything that any operation takes.
type args struct {
	name   string
	marker *marks.Marker
	tag    marks.Tag
	value  int64
}

// An operation is one recording method, with the fields that it should write.
type operation struct {
	op            marks.Op
	named, tagged bool
	record        func(*marks.Ring, *args)
}

var operations = []operation{
	{marks.OpStart, true, false, func(r *marks.Ring, a *args) { r.Start(a.name, a.value) }},
	{marks.OpStart, true, true, func(r *marks.Ring, a *args) { r.StartTagged(a.name, a.tag, a.value) }},
	{marks.OpStart, false, false, func(r *marks.Ring, a *args) { r.StartMarker(a.marker, a.value) }},
	{marks.OpStart, false, true, func(r *marks.Ring, a *args) { r.StartMarkerTagged(a.marker, a.tag, a.value) }},
	{marks.OpStop, true, false, func(r *marks.Ring, a *args) { r.Stop(a.name, a.value) }},
	{marks.OpStop, true, true, func(r *marks.Ring, a *args) { r.StopTagged(a.name, a.tag, a.value) }},
	{marks.OpStop, false, false, func(r *marks.Ring, a *args) { r.StopMarker(a.marker, a.value) }},
	{marks.OpStop, false, true, func(r *marks.Ring, a *args) { r.StopMarkerTagged(a.marker, a.tag, a.value) }},
	{marks.OpEvent, true, false, func(r *marks.Ring, a *args) { r.Event(a.name, a.value) }},
	{marks.OpEvent, true, true, func(r *marks.Ring, a *args) { r.EventTagged(a.name, a.tag, a.value) }},
	{marks.OpEvent, false, false, func(r *marks.Ring, a *args) { r.EventMarker(a.marker, a.value) }},
	{marks.OpEvent, false, true, func(r *marks.Ring, a *args) { r.EventMarkerTagged(a.marker, a.tag, a.value) }},
	{marks.OpLink, false, false, func(r *marks.Ring, a *args) { r.Link(a.value, a.marker) }},
}

func (o operation) mark(a *args, generation uint32) marks.Mark {
	m := marks.Mark{Op: o.op, Generation: generation, Marker: a.marker, Nanos: a.value}
	if o.named {
		m.Name, m.Marker = a.name, nil
	}
	if o.tagged {
		m.Tagged, m.Tag = true, a.tag
	}
	if o.op == marks.OpLink {
		m.LinkID, m.Nanos = a.value, 0
	}
	return m
}

func TestQuietRingHoldsExactlyItsNewestMarks(t *testing.T) {
	markers := rapid.SampledFrom([]*marks.Marker{nil, {Name: "a"}, {Name: "b"}})
	rapid.Check(t, func(t *rapid.T) {
		capacity := 1 << rapid.IntRange(0, 4).Draw(t, "log capacity")
		r := newRing(t, capacity)
		var want []marks.Mark
		on, generation := true, uint32(1)
		record := func(t *rapid.T) {
			o := operations[rapid.IntRange(0, len(operations)-1).Draw(t, "operation")]
			a := &args{
				rapid.String().Draw(t, "name"), markers.Draw(t, "marker"),
				marks.Tag{Name: rapid.String().Draw(t, "tag"), ID: rapid.Int64().Draw(t, "id")}, rapid.Int64().Draw(t, "value"),
			}
			o.record(r, a)
			if on {
				want = append(want, o.mark(a, generation))
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"record":       record,
			"record again": record,
			"switch": func(t *rapid.T) {
				next := rapid.IntRange(0, 3).Draw(t, "on") > 0
				r.SetEnabled(next)
				if next && !on {
					generation++
				}
				on = next
			},
			"": func(t *rapid.T) {
				kept := want[max(0, len(want)-capacity):]
				if got := r.Snapshot(); !slices.Equal(got, kept) || r.Enabled() != on || r.Cap() != capacity {
					t.Fatalf("enabled %v, capacity %d, snapshot\n%+v\nwant %v, %d,\n%+v", r.Enabled(), r.Cap(), got, on, capacity, kept)
				}
			},
		})
	})
}

func TestLargeQuietRingGivesUpEveryMark(t *testing.T) {
	const capacity = 16384
	r := newRing(t, capacity)
	var n int64
	for _, total := range []int64{capacity - 1, capacity, capacity + 1, 3*capacity + 77} {
		for ; n < total; n++ {
			r.Link(n, nil)
		}
		got := r.Snapshot()
		if int64(len(got)) != min(total, capacity) {
			t.Fatalf("after %d marks the snapshot has %d", total, len(got))
		}
		for i, m := range got {
			if want := total - int64(len(got)-i); m.LinkID != want {
				t.Fatalf("after %d marks, mark %d is %d, want %d", total, i, m.LinkID, want)
			}
		}
	}
}

func TestBadCapacity(t *testing.T) {
	for capacity, want := range map[int]string{
		0: "from 1 to 16777216", -4: "out of range", math.MinInt: "out of range", 1 << 25: "out of range", math.MaxInt: "out of range",
		3: "the next is 4", 1000: "marks: capacity 1000 is not a power of two; the next is 1024",
	} {
		if r, err := marks.New(capacity); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New(%d) gave the error %v, want %q", capacity, err, want)
		}
	}
}

func TestZeroRingRecordsNothing(t *testing.T) {
	var r marks.Ring
	r.SetEnabled(true)
	r.Start("task", 1)
	if got := r.Snapshot(); len(got) > 0 || r.Enabled() || r.Cap() != 0 {
		t.Errorf("enabled %v, capacity %d, snapshot %v", r.Enabled(), r.Cap(), got)
	}
}

func TestRecordingAllocatesNothing(t *testing.T) {
	r, a := newRing(t, 8), &args{"task", marks.NewMarker("here"), marks.Tag{Name: "tag", ID: 1}, 2}
	for i, o := range operations {
		if n := testing.AllocsPerRun(100, func() { o.record(r, a) }); n > 0 {
			t.Errorf("operation %d allocates %v times", i, n)
		}
	}
}

// A name built in a small buffer would be on the stack, if the ring hid it from escape analysis.
func TestNamesOutliveTheirCaller(t *testing.T) {
	r := newRing(t, 4)
	for _, b := range []byte("ab") {
		recordTemporaries(r, b)
	}
	if got := r.Snapshot(); got[0].Name != "aa" || got[0].Tag.Name != "aaa" || got[1].Marker.Line != 'a' {
		t.Errorf("snapshot = %+v", got)
	}
}

//go:noinline
func recordTemporaries(r *marks.Ring, b byte) {
	r.StartTagged(string([]byte{b, b}), marks.Tag{Name: string([]byte{b, b, b})}, 0)
	r.Link(0, &marks.Marker{Line: int(b)})
}

func TestRecordingIsInlinedAndHasNoFence(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if !varhandle.NativeRelease() {
		t.Skip("release stores fall back to sync/atomic in this build")
	}
	sites := []disasm.Insts{asmtest.FuncOf(t, caller.Record).Insts}
	for _, o := range operations {
		sites = append(sites, asmtest.FuncOf(t, o.record).Insts)
	}
	for _, code := range sites {
		calls := code.Calls().Where(func(in disasm.Inst) bool {
			return !strings.HasPrefix(in.Call, "runtime.gcWriteBarrier") && !strings.HasPrefix(in.Call, "runtime.morestack")
		})
		if len(calls) > 0 || len(code.Fences()) > 0 {
			t.Errorf("want no call and no fence:\n%s", code)
		}
	}
}

func TestNewMarkerNamesItsCaller(t *testing.T) {
	_, _, line, _ := runtime.Caller(0)
	if m := marks.NewMarker("here"); m.Name != "here" || filepath.Base(m.File) != "ring_test.go" || m.Line != line+1 {
		t.Errorf("marker = %+v", m)
	}
}

func TestOpString(t *testing.T) {
	for op, want := range map[marks.Op]string{marks.OpStart: "start", marks.OpStop: "stop", marks.OpEvent: "event", marks.OpLink: "link", 0: "Op(0)"} {
		if op.String() != want {
			t.Errorf("%d is %q, want %q", op, op, want)
		}
	}
}
