package refcore

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

const (
	slotsPerBucket = 7

	lowBits  = 0x01_0101_0101_0101
	highBits = 0x80_8080_8080_8080
)

// The collector must follow a boxed key and must not follow an inline one. So buckets are allocated
// as a bucketOf[unsafe.Pointer] or a bucketOf[uintptr], which have one layout, and used as the latter.
type (
	bucketOf[Key uintptr | unsafe.Pointer] struct {
		tags     atomic.Uint64
		slots    [slotsPerBucket]slotOf[Key]
		overflow unsafe.Pointer
	}
	slotOf[Key uintptr | unsafe.Pointer] struct {
		key Key
		ref unsafe.Pointer
	}

	bucket bucketOf[uintptr]
	slot   slotOf[uintptr]
)

func newBuckets(n int, boxed bool) []bucket {
	if boxed {
		return unsafe.Slice((*bucket)(unsafe.Pointer(&make([]bucketOf[unsafe.Pointer], n)[0])), n)
	}
	return make([]bucket, n)
}

func (b *bucket) next() *bucket    { return (*bucket)(atomic.LoadPointer(&b.overflow)) }
func (b *bucket) slot(i int) *slot { return (*slot)(&b.slots[i]) }

func (s *slot) inlineKey() uintptr      { return atomic.LoadUintptr(&s.key) }
func (s *slot) box() *unsafe.Pointer    { return (*unsafe.Pointer)(unsafe.Pointer(&s.key)) }
func (s *slot) loadBox() unsafe.Pointer { return atomic.LoadPointer(s.box()) }
func (s *slot) loadRef() ref            { return ref{atomic.LoadPointer(&s.ref)} }
func (s *slot) swapRef(r ref) ref       { return ref{atomic.SwapPointer(&s.ref, r.word)} }

func tagOf(hash uint64) uint64 { return hash>>57 | 0x80 }

// matches sets the top bit of each byte of tags that equals tag, and rarely of the byte above one.
// It never marks a free slot.
func matches(tags, tag uint64) uint64 {
	diff := tags ^ tag*lowBits
	return (diff - lowBits) &^ diff & highBits
}

// first returns the lowest slot that is marked in set.
func first(set uint64) int { return bits.TrailingZeros64(set) / 8 }

// free returns a free slot in b's chain, which it lengthens if it must.
func (b *bucket) free(boxed bool) (*bucket, int) {
	for ; ; b = b.next() {
		if set := ^b.tags.Load() & highBits; set != 0 {
			return b, first(set)
		}
		if b.next() == nil {
			atomic.StorePointer(&b.overflow, unsafe.Pointer(&newBuckets(1, boxed)[0]))
		}
	}
}

// entries visits the slots of b's chain that have a ref.
func (b *bucket) entries(yield func(*bucket, int) bool) {
	for ; b != nil; b = b.next() {
		for set := b.tags.Load() & highBits; set != 0; set &= set - 1 {
			if i := first(set); b.slot(i).loadRef() != (ref{}) && !yield(b, i) {
				return
			}
		}
	}
}
