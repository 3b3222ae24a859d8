package refmap

import (
	"runtime"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/fencebench/fencebench/internal/core/gcwatch"
)

// A ref is a value as a slot holds it, in one word: a weak.Pointer,
// or the address of a pin with its lowest bit set.
type ref struct{ word unsafe.Pointer }

// Neither of these has a value. A tombstone stands in a slot whose entry has been removed.
var free, tombstone = ref{}, pinRef(permanentPin(nil))

// This does not compile if a weak.Pointer has any other size.
var _ [unsafe.Sizeof(ref{})]byte = [unsafe.Sizeof(weak.Pointer[byte]{})]byte{}

func weakRef(p weak.Pointer[byte]) ref { return *(*ref)(unsafe.Pointer(&p)) }
func pinRef(p *pin) ref                { return ref{unsafe.Add(unsafe.Pointer(p), 1)} }

func (r ref) isPin() bool              { return uintptr(r.word)&1 != 0 }
func (r ref) pin() *pin                { return (*pin)(unsafe.Add(r.word, -1)) }
func (r ref) weak() weak.Pointer[byte] { return *(*weak.Pointer[byte])(unsafe.Pointer(&r)) }

// value returns the value, or nil. A call during a collection keeps the value alive until the next one.
func (r ref) value() *byte {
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

// The runtime reserves its heap in aligned arenas of 4 MiB or more, and never gives one up.
const arenaShift = 22

// heapArenas is a direct-mapped cache of the arenas in which a heap object has been seen.
// It holds each one's last address, which is never 0.
var heapArenas [1024]atomic.Uintptr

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
