package refmap

import (
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/fencebench/fencebench/internal/core/gcwatch"
)

// A ref is a value as a slot holds it, in one word: a weak.Pointer,
// or the address of a pin with its lowest bit set. The next bit is set too if the pin holds a stand-in.
type ref struct{ word unsafe.Pointer }

// Neither of these has a value. A tombstone stands in a slot whose entry has been removed.
var free, tombstone = ref{}, pinRef(permanentPin(nil))

// This does not compile if a weak.Pointer has any other size.
var _ [unsafe.Sizeof(ref{})]byte = [unsafe.Sizeof(weak.Pointer[byte]{})]byte{}

func weakRef(p weak.Pointer[byte]) ref { return *(*ref)(unsafe.Pointer(&p)) }
func pinRef(p *pin) ref                { return ref{unsafe.Add(unsafe.Pointer(p), 1)} }

// noSize is the one address that the runtime gives to every value of no size. Such a value cannot die,
// so a soft map pins a stand-in for it, which can.
var noSize = reflect.New(reflect.TypeFor[struct{}]()).UnsafePointer()

func standInRef(p *pin) ref { return ref{unsafe.Add(unsafe.Pointer(p), 3)} }

// valueOf returns the value of a ref whose target is given.
func valueOf[V any](r ref, target *byte) *V {
	if unsafe.Sizeof(*new(V)) == 0 && uintptr(r.word)&2 != 0 && target != nil {
		return (*V)(noSize)
	}
	return (*V)(unsafe.Pointer(target))
}

func (r ref) isPin() bool              { return uintptr(r.word)&1 != 0 }
func (r ref) pin() *pin                { return (*pin)(unsafe.Add(r.word, -(uintptr(r.word) & 3))) }
func (r ref) weak() weak.Pointer[byte] { return *(*weak.Pointer[byte])(unsafe.Pointer(&r)) }

// target returns the value or its stand-in, or nil. A call during a collection keeps the value alive until the next one.
func (r ref) target() *byte {
	if !r.isPin() {
		return r.weak().Value()
	}
	if v := r.pin().value.Load(); v != nil {
		return v
	}
	return r.pin().weak.Value()
}

func (r ref) dead() bool {
	if !r.isPin() {
		return gcwatch.Cleared(r.weak())
	}
	return r.pin().value.Load() == nil && gcwatch.Cleared(r.pin().weak)
}

// The runtime reserves its heap in aligned arenas, and never gives one up. The smallest, of 512 KiB, are WebAssembly's.
const arenaShift = 19

// heapArenas is a direct-mapped cache of the arenas in which a heap object has been seen.
// It holds each one's last address, which is never 0. It has room for a heap of 4 GiB.
var heapArenas [8192]atomic.Uintptr

// collectable reports whether v points into the heap. weak.Make would end the process
// for most other addresses: read-only data, and memory from C or mmap.
func collectable(v *byte) bool {
	last := uintptr(unsafe.Pointer(v)) | (1<<arenaShift - 1)
	cached := &heapArenas[last>>arenaShift%uintptr(len(heapArenas))]
	if cached.Load() == last {
		return true
	}
	if !acceptsCleanup(v) {
		return false
	}
	cached.Store(last)
	return true
}

// acceptsCleanup asks the runtime in the one way that is not fatal. AddCleanup
// returns the zero Cleanup for a global, and panics for memory that Go does not manage.
func acceptsCleanup(v *byte) bool {
	defer func() { _ = recover() }()
	cleanup := runtime.AddCleanup(v, func(int) {}, 0)
	cleanup.Stop()
	runtime.KeepAlive(v)
	return cleanup != runtime.Cleanup{}
}
