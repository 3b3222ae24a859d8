// This file is added to package runtime, in place of msan0.go.
package added

import (
	"internal/runtime/atomic"
	"unsafe"
)

// The compiler's -msan makes every access to memory call one of the functions below,
// and this constant makes the runtime report its own copies to them.
const msanenabled = true

func msanread(p unsafe.Pointer, size uintptr)  { _fenceMemory(p, size, false) }
func msanwrite(p unsafe.Pointer, size uintptr) { _fenceMemory(p, size, true) }
func msanfree(p unsafe.Pointer, size uintptr)  {}

func msanmove(dst, src unsafe.Pointer, size uintptr) {
	_fenceMemory(src, size, false)
	_fenceMemory(dst, size, true)
}

func msanmalloc(p unsafe.Pointer, size uintptr) {
	if _fenceModelled() {
		_fenceAllocated(uintptr(p), size)
	}
}

//go:linkname _fenceMemory
func _fenceMemory(p unsafe.Pointer, size uintptr, write bool) {
	gp := getg()
	if gp.racectx == 0 || gp.m.locks != 0 || size == 0 {
		return
	}
	if a := uintptr(p); a < gp.stack.lo || gp.stack.hi <= a {
		gp.racectx = 0
		_fenceTouch(a, size, write)
		gp.racectx = 1
	} else if write {
		_fenceTouchStack(gp.stack.hi-a, size)
	}
}

// The race detector is off, so its word in each goroutine is free to say that the model is in charge.
//
//go:linkname _fenceModelled
//go:nosplit
func _fenceModelled() bool {
	gp := getg()
	return gp.racectx != 0 && gp.m.locks == 0
}

//go:linkname _fenceModel
func _fenceModel(on bool) {
	getg().racectx = 0
	if on {
		getg().racectx = 1
	}
}

var (
	//go:linkname _fenceAssembly
	_fenceAssembly [64]byte // assembly that may touch memory writes its name here

	//go:linkname _fencePhase
	_fencePhase int // 0 while packages are initialised, 1 in TestMain and between runs, 2 in a run

	//go:linkname _fenceOutsideTimers
	_fenceOutsideTimers int // calls of AfterFunc before the test

	_fenceSeed atomic.Uint64
)

// _fenceOutsideRandom repeats from process to process, so that a replay has the same maps and seeds.
func _fenceOutsideRandom() uint64 {
	z := _fenceSeed.Add(0x1e3779b97f4a7c15)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

//go:linkname _fenceStack
func _fenceStack() (lo, hi uintptr) { return getg().stack.lo, getg().stack.hi }

//go:linkname _fenceCallers
func _fenceCallers(pcs []uintptr) int { return fpTracebackPCs(unsafe.Pointer(getfp()), pcs) }

//go:linkname _fenceDepth
func _fenceDepth() uintptr { return getg().stack.hi - getcallerfp() }

//go:linkname _fenceHeap
func _fenceHeap() uint64 { return gcController.heapLive.Load() }

//go:linkname _fenceNewCoroutine
func _fenceNewCoroutine(f func(*coro)) *coro { return newcoro(f) }

//go:linkname _fenceSwitch
func _fenceSwitch(c *coro) { coroswitch(c) }

// _fenceExit ends the goroutine without running what it has deferred.
//
//go:linkname _fenceExit
func _fenceExit(c *coro) { coroexit(c) }

//go:linkname _fenceChannel
func _fenceChannel(c *hchan) (length, capacity int, closed, timed bool, ofType any) {
	efaceOf(&ofType)._type = c.elemtype
	return int(c.qcount), int(c.dataqsiz), c.closed != 0, c.timer != nil, ofType
}

//go:linkname _fenceElement
func _fenceElement(c *hchan, i uint) unsafe.Pointer { return chanbuf(c, (c.recvx+i)%c.dataqsiz) }

func _fenceOneCase(c *hchan, element unsafe.Pointer, sends int, block bool) (selected, received bool) {
	cases := [1]scase{{c, element}}
	i, received := _fenceSelect(cases[:], sends, block)
	return i == 0, received
}

func _fenceNewTimer(when, period int64, arg any, synchronous bool) *timeTimer {
	t := new(timeTimer)
	t.init = true
	_fenceStartTimer(unsafe.Pointer(t), when, period, arg, synchronous)
	return t
}

// _fenceWall is the time of day for a reading of the monotonic clock, which starts at 1 s in the year 2000.
func _fenceWall(mono int64) (int64, int32, int64) {
	return 946684800 - 1 + mono/1e9, int32(mono % 1e9), mono
}

//go:linkname _fenceTouch fencebench.touch
func _fenceTouch(address, size uintptr, write bool)

//go:linkname _fenceTouchStack fencebench.touchStack
func _fenceTouchStack(depth, size uintptr)

//go:linkname _fenceAllocated fencebench.allocated
func _fenceAllocated(address, size uintptr)

//go:linkname _fenceChanged fencebench.changed
func _fenceChanged()

//go:linkname _fenceGo fencebench.goStatement
func _fenceGo(f func())

//go:linkname _fenceGosched fencebench.gosched
func _fenceGosched()

//go:linkname _fenceBarrier fencebench.barrier
func _fenceBarrier()

//go:linkname _fenceSelect fencebench.communicate
//go:noescape
func _fenceSelect(cases []scase, sends int, block bool) (int, bool)

//go:linkname _fenceClose fencebench.closeChannel
func _fenceClose(c *hchan)

//go:linkname _fenceLen fencebench.channelLength
func _fenceLen(c *hchan) int

//go:linkname _fenceNow fencebench.now
func _fenceNow() int64

//go:linkname _fenceSleep fencebench.sleep
func _fenceSleep(d int64)

//go:linkname _fenceStartTimer fencebench.startTimer
func _fenceStartTimer(t unsafe.Pointer, when, period int64, arg any, synchronous bool)

//go:linkname _fenceResetTimer fencebench.resetTimer
func _fenceResetTimer(t unsafe.Pointer, when, period int64) bool
