package marks

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/inspect/perfasm/disasm"
	"github.com/fencebench/fencebench/internal/testkit/asmtest"
	"github.com/fencebench/fencebench/varhandle"
)

// These tests stop the writer where a user cannot.

func ringOf(t *testing.T, capacity int) *Ring {
	t.Helper()
	r, err := New(capacity)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func link(r *Ring, ids ...int64) {
	for _, id := range ids {
		r.Link(id, nil)
	}
}

func ids(marks []Mark) (ids []int64) {
	for _, m := range marks {
		ids = append(ids, m.LinkID)
	}
	return ids
}

func wantValues(t *testing.T, r *Ring, want ...int64) {
	t.Helper()
	if got := ids(r.Snapshot()); !slices.Equal(got, want) {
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

// The writer runs after the reader has chosen the newest mark to copy.
func TestReaderThatIsOvertakenKeepsTheNewest(t *testing.T) {
	for name, tc := range map[string]struct {
		write func(*Ring)
		want  []int64
	}{
		"by two marks": {func(r *Ring) { link(r, 9, 10) }, []int64{3, 4, 5, 6, 7, 8}},
		"by a lap":     {func(r *Ring) { link(r, make([]int64, 8)...) }, nil},
		"by so much that the stamps repeat": {func(r *Ring) {
			r.index.Store(1 << generationShift)
			link(r, make([]int64, 8)...)
		}, nil},
	} {
		r := ringOf(t, 8)
		link(r, 1, 2, 3, 4, 5, 6, 7, 8)
		end := r.index.Load()
		tc.write(r)
		if got := ids(r.copyBefore(end, make([]Mark, 8))); !slices.Equal(got, tc.want) {
			t.Errorf("overtaken %s: snapshot = %v, want %v", name, got, tc.want)
		}
	}
}

func TestStampTellsLapsOfTheLargestRingApart(t *testing.T) {
	if lap := uint64(maxCapacity * step); lap&stampMask == 0 || maxCapacity != 1<<24 {
		t.Errorf("a lap of %d marks is %#x, and the stamp is %#x", maxCapacity, lap, stampMask)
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
	if got := r.Snapshot(); got[0].Generation != math.MaxUint32 || got[1].Generation != 0 {
		t.Errorf("generations = %v", got)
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
		r.StartTagged(name, tag, nanos)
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
