// Package forms has the ways in which a store can be written. The comment on each gives its verdict,
// and "left" if the patch must leave it alone.
package forms

import (
	"sync/atomic"
	"unsafe"

	"github.com/fencebench/fencebench/varhandle"
)

type slot[T any] struct{ full atomic.Pointer[T] }

// Forms has a cell of each kind.
type Forms struct {
	Exported     atomic.Int32
	ExportedWord uint32
	typed        atomic.Uint64
	handle       varhandle.Int32
	word, mask   uint32 // two names
	words        []int64
	pointer      unsafe.Pointer
	cells        []atomic.Bool
	slots        [2]slot[int]
	passed       atomic.Uintptr
	leaked       atomic.Int64
	escaped      uint32
	initial      uint32
	boxed        atomic.Value
	first, last  atomic.Uint32
	alone, never atomic.Uint32
	elsewhere    uint64
}

var global, neighbour int32

func New() *Forms {
	f := &Forms{mask: 3, initial: 1, words: make([]int64, 2), cells: make([]atomic.Bool, 2)}
	f.word = f.mask + f.word
	f.pointer = unsafe.Pointer(new(int))
	return f
}

func (f *Forms) Leak() *atomic.Int64 { return &f.leaked }

func set(cell *atomic.Uintptr) {
	cell.Store(1) // release
}

func setWord(word *uint32) {
	atomic.StoreUint32(word, 1) // release left
}

func (s *slot[T]) put(v *T) {
	s.full.Store(v) // release
}

func (f *Forms) Write() {
	defer f.typed.Store(2)                                    // release
	f.Exported.Store(1)                                       // release left
	atomic.StoreUint32(&f.ExportedWord, 1)                    // release left
	f.handle.Store(1)                                         // release
	atomic.StoreUint32(&f.word, atomic.AddUint32(&f.word, 1)) // release
	atomic.StoreInt64(&f.words[len(f.words)-1], 1)            // release
	atomic.StorePointer(&f.pointer, unsafe.Pointer(new(1)))   // release
	f.cells[1].Store(true)                                    // release
	f.leaked.Store(1)                                         // release left
	atomic.StoreUint32(&f.initial, 2)                         // release left
	atomic.StoreInt32(&global, neighbour)                     // release
	atomic.StoreUint64(&f.elsewhere, 1)                       // release left
	f.boxed.Store(1)                                          // unknown
	f.alone.Store(1)                                          // unreached
	store := f.first.Store                                    // unknown
	store(1)
	f.slots[0].put(new(1))
	set(&f.passed)
	setWord(&f.escaped)
}

func (f *Forms) Unused() {
	f.never.Store(1) // unreached
}

// Read returns 14 after Write.
func (f *Forms) Read() (sum int) {
	sum += int(f.Exported.Load()) + int(atomic.LoadUint32(&f.ExportedWord)) + int(f.typed.Load()) + int(f.handle.Load())
	sum += int(atomic.LoadUint32(&f.word)&f.mask) + int(atomic.LoadInt64(&f.words[1])) + *(*int)(atomic.LoadPointer(&f.pointer))
	sum += int(f.passed.Load()) + int(f.Leak().Load()) + int(atomic.LoadUint32(&f.escaped)) + int(atomic.LoadUint32(&f.initial))
	sum += int(atomic.LoadInt32(&global)) + int(atomic.LoadUint64(&f.elsewhere)) + int(f.first.Load())
	if f.cells[1].Load() != (f.slots[0].full.Load() != nil) {
		return 0
	}
	return sum
}
