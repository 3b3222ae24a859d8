package markring

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/varhandle"
)

const release, volatile = access.ReleaseLevel, access.VolatileLevel

// Package marks tests the ring as users meet it. These tests stop the writer where it cannot.

func ringOf(t *testing.T, capacity int) *Ring {
	t.Helper()
	r := new(Ring)
	if err := r.Init(capacity); err != nil {
		t.Fatal(err)
	}
	return r
}

func link(r *Ring, ids ...int64) {
	for _, id := range ids {
		r.Record(release, release, Link, "", nil, Tag{}, id)
	}
}

func wantValues(t *testing.T, r *Ring, want ...int64) {
	t.Helper()
	if got := Snapshot(r, func(e Entry) int64 { return e.Value }); !slices.Equal(got, want) {
		t.Errorf("snapshot = %v, want %v", got, want)
	}
}

func TestHalfWrittenMarkCostsOnlyTheOldest(t *testing.T) {
	for _, start := range []uint64{0, stampMask - 2*step, 1<<40 - 3*step} {
		r := ringOf(t, 4)
		r.index.Store(start)
		link(r, 1, 2, 3, 4, 5)
		wantValues(t, r, 2, 3, 4, 5)

		published := r.index.Load()
		link(r, 6)
		r.index.Store(published)
		wantValues(t, r, 3, 4, 5)
	}
}

// The reader's convert function stands in for a writer that runs between two batches.
func TestReaderThatIsOvertakenKeepsTheNewest(t *testing.T) {
	for name, tc := range map[string]struct {
		write func(*Ring)
		want  []int64
	}{
		"by two marks": {func(r *Ring) { link(r, 9, 10) }, []int64{3, 4, 5, 6, 7, 8}},
		"by a lap":     {func(r *Ring) { link(r, make([]int64, 8)...) }, []int64{8}},
		"by so much that the stamps repeat": {func(r *Ring) {
			r.index.Store(1 << generationShift)
			link(r, make([]int64, 8)...)
		}, []int64{8}},
	} {
		r := ringOf(t, 8)
		link(r, 1, 2, 3, 4, 5, 6, 7, 8)
		got := Snapshot(r, func(e Entry) int64 {
			if e.Value == 8 {
				tc.write(r)
			}
			return e.Value
		})
		if !slices.Equal(got, tc.want) {
			t.Errorf("overtaken %s: snapshot = %v, want %v", name, got, tc.want)
		}
	}
}

func TestStampTellsLapsOfTheLargestRingApart(t *testing.T) {
	if lap := uint64(MaxCapacity * step); lap&stampMask == 0 || MaxCapacity != 1<<24 {
		t.Errorf("a lap of %d marks is %#x, and the stamp is %#x", MaxCapacity, lap, stampMask)
	}
}

func TestGenerationWraps(t *testing.T) {
	r := ringOf(t, 2)
	r.generation.Store((math.MaxUint32 - 1) << generationShift)
	for range 2 {
		r.SetEnabled(true)
		link(r, 0)
		r.SetEnabled(false)
	}
	if got := Snapshot(r, func(e Entry) uint32 { return e.Generation }); !slices.Equal(got, []uint32{math.MaxUint32, 0}) {
		t.Errorf("generations = %v", got)
	}
}

func TestEveryModeRecordsTheSameLink(t *testing.T) {
	marker := unsafe.Pointer(new(int))
	want := Entry{Op: Link, Generation: 1, Marker: marker, Value: 2}
	for _, mode := range [][2]access.Level{{release, release}, {release, volatile}, {volatile, volatile}} {
		r, a := ringOf(t, 2), NewArrays(2)
		for id := range int64(3) {
			r.Record(mode[0], mode[1], Link, "", marker, Tag{}, id)
			a.Link(mode[0], mode[1], id, marker)
		}
		if got := Snapshot(r, func(e Entry) Entry { return e }); len(got) != 2 || got[1] != want || a.Newest() != want {
			t.Errorf("mode %d: the ring has %+v and the arrays %+v, want %+v", mode, got, a.Newest(), want)
		}
	}
}

// Readers rely on this order, and the window in which another would mislead them is too
// short for a stress test to be sure of hitting.
func TestHeaderIsStoredFirstAndIndexLast(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	if !varhandle.NativeRelease() {
		t.Skip("release stores fall back to sync/atomic in this build")
	}
	code := asmtest.FuncOf(t, func(r *Ring, name string, tag Tag, nanos int64) {
		r.Record(release, release, Start|Named|Tagged, name, nil, tag, nanos)
	}).Insts
	var offsets []string
	for _, in := range code.Where(disasm.Inst.IsStore) {
		_, target, _ := strings.Cut(in.Text, ", ")
		if offset, base, _ := strings.Cut(target, "("); base != "R11)" { // R11 is the write barrier's buffer
			offsets = append(offsets, offset)
		}
	}
	if want := []string{"0", "0x8", "0x10", "0x18", "0x8", "0x10", "0x18", "0x40"}; !slices.Equal(offsets, want) {
		t.Errorf("stores at %v, want %v:\n%s", offsets, want, code)
	}
}

func TestHeaderIsLoadedLast(t *testing.T) {
	asmtest.SkipIfInstrumented(t)
	// The copy is in AX, and the write barrier loads from it.
	loads := asmtest.FuncOf(t, (*copied).load).Insts.Where(func(in disasm.Inst) bool {
		return in.Op == "MOV" && strings.Contains(in.Text, "), ") && !strings.Contains(in.Text, "SP)") && !strings.Contains(in.Text, "(AX)")
	})
	if len(loads) != 8 || !strings.HasPrefix(loads[7].Text, "MOVQ 0(") {
		t.Errorf("want eight loads, the last at offset 0:\n%s", loads)
	}
}
