// Package engine runs inside a user's test binary, and takes the place of Go's scheduler there.
// Package check explains the design. Package instrument makes the binary call the functions that
// have a linkname of fencebench.NAME.
//
// The linker keeps one copy of a generic function for all packages, and the engine's copy would not
// report its accesses. So use package slices only with element types that are declared here.
package engine

import (
	"testing"
	"unsafe"
)

// These are in the files that package instrument adds to the standard library.

// setModelled says whether this goroutine's code is the user's, and so reports to the engine.
//
//go:linkname setModelled runtime._fenceModel
func setModelled(on bool)

//go:linkname modelled runtime._fenceModelled
func modelled() bool

// While phase is searching, no collection starts.
//
//go:linkname phase runtime._fencePhase
var phase int

const collecting, searching = 1, 2

//go:linkname assembly runtime._fenceAssembly
var assembly [64]byte

//go:linkname outsideTimers runtime._fenceOutsideTimers
var outsideTimers int

//go:linkname stackBounds runtime._fenceStack
func stackBounds() (lo, hi uintptr)

// frameDepth returns how far the caller's frame is from the base of the stack.
//
//go:linkname frameDepth runtime._fenceDepth
func frameDepth() uintptr

//go:linkname quickCallers runtime._fenceCallers
//go:noescape
func quickCallers(pcs []uintptr) int

//go:linkname heapBytes runtime._fenceHeap
func heapBytes() uint64

// report tells the engine of an access that it makes for the user's code.
//
//go:linkname report runtime._fenceMemory
//go:noescape
func report(p unsafe.Pointer, size uintptr, write bool)

//go:linkname newCoroutine runtime._fenceNewCoroutine
func newCoroutine(body func(unsafe.Pointer)) unsafe.Pointer

//go:linkname switchCoroutine runtime._fenceSwitch
func switchCoroutine(c unsafe.Pointer)

//go:linkname exitCoroutine runtime._fenceExit
func exitCoroutine(c unsafe.Pointer)

//go:linkname describeChannel runtime._fenceChannel
func describeChannel(c unsafe.Pointer) (length, capacity int, closed, timed bool, ofType any)

//go:linkname channelElement runtime._fenceElement
func channelElement(c unsafe.Pointer, i uint) unsafe.Pointer

//go:linkname cloneMap internal/runtime/maps._fenceClone
func cloneMap(typ, m unsafe.Pointer) unsafe.Pointer

//go:linkname newT testing._fenceNewT
func newT(name string) *testing.T

//go:linkname newMatcher testing._fenceMatcher
func newMatcher(match func(pattern, s string) (bool, error), pattern string) matcher

type matcher = func(parent *testing.T, name string) (full string, ok, partial bool)

// pointer is safe since nothing is collected during a run, and no address on a stack is kept.
func pointer(address uintptr) unsafe.Pointer { return unsafe.Add(nil, address) }

func bytesAt(p unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(p), size) }

func dataOf(x any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&x))[1] }

// mix is the step of SplitMix64.
func mix(state, value uint64) uint64 {
	z := state + (value+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
