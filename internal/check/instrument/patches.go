package instrument

import "github.com/fencebench/fencebench/internal/check/wire"

// A patch puts a statement at the start of each function whose name matches. A method's name is
// Type.Method. The statement uses the parameters' own names, so the compiler checks that a new
// release of Go still has them.
type patch struct{ names, statement string }

// A plan is all that is done to one package, beside what is done to every package.
type plan struct {
	patches []patch
	replace map[string]string // text that must occur, and its replacement
	drop    string            // a file that add stands in for
	add     string            // a file in _added
}

func modelled(statements string) string { return "if _fenceOn() { " + statements + " }" }
func refused(what string) string        { return modelled(`_fenceUnsupported("` + what + `")`) }
func ours(statements string) string     { return "if c._fenceOurs() { " + statements + " }" }

var plans = map[string]plan{
	"runtime": {
		drop: "msan0.go",
		add:  "runtime.go",
		patches: []patch{
			{"newproc", modelled("_fenceGo(*(*func())(unsafe.Pointer(&fn))); return")},
			{"Gosched", modelled("_fenceGosched(); return")},
			{"LockOSThread|UnlockOSThread", modelled("return")},
			{"corostart", "_fenceModel(_fencePhase == 2)"},
			{"coroswitch", modelled("_fenceChanged()")},
			{"gdestroy", "gp.racectx = 0"},

			{"chansend", modelled("sent, _ := _fenceOneCase(c, ep, 1, block); return sent")},
			{"chanrecv", modelled("return _fenceOneCase(c, ep, 0, block)")},
			{"selectgo", modelled("return _fenceSelect(unsafe.Slice(cas0, nsends+nrecvs), nsends, block)")},
			{"block", modelled("_fenceSelect(nil, 0, true)")},
			{"closechan", "if c != nil && _fenceOn() { _fenceClose(c); return }"},
			{"chanlen", "if c != nil && _fenceOn() { return _fenceLen(c) }"},

			{"time_runtimeNano", modelled("return _fenceNow()") + " else if _fencePhase == 0 { return 1e9 }"},
			{"time_runtimeNow", modelled("return _fenceWall(_fenceNow())") + " else if _fencePhase == 0 { return _fenceWall(1e9) }"},
			{"timeSleep", modelled("_fenceSleep(ns); return")},
			{"newTimer", modelled("return _fenceNewTimer(when, period, arg, c != nil)") +
				" else if _, calls := arg.(func()); calls { _fenceOutsideTimers++ }"},
			{"stopTimer", modelled("return _fenceResetTimer(unsafe.Pointer(t), 0, 0)")},
			{"resetTimer", modelled("return _fenceResetTimer(unsafe.Pointer(t), when, period)")},

			{"rand", modelled("return _fenceRandom()") + " else if gp := getg(); gp == gp.m.curg { return _fenceOutsideRandom() }"},
			{"GOMAXPROCS", modelled(`_fenceFix("cpus"); return 2`)},
			{"NumCPU", `_fenceFix("cpus"); if true { return 2 }`},

			{"memclrHasPointers", "_fenceMemory(ptr, n, true)"},
			{"reflect_typedmemclr", "_fenceMemory(ptr, typ.Size_, true)"},
			{"reflect_typedarrayclear", "_fenceMemory(ptr, typ.Size_*uintptr(len), true)"},

			// No collection runs while the model does, since the engine keeps bare addresses.
			{"gcStart", "if _fencePhase == 2 { return }"},
			{"SetFinalizer", modelled(`_fenceFix("collector"); return`)},
			{"cleanupQueue.createGs", modelled("return")},
			{"addCleanup", modelled(`_fenceFix("collector"); return 1`)},
			{"internal_weak_runtime_registerWeakPointer", `_fenceFix("collector")`},
			{"ReadMemStats", modelled("_fenceBarrier(); _fenceModel(false); defer _fenceModel(true)")},
			{"GC", refused("it runs the garbage collector")},
			{"NumGoroutine", refused("it counts goroutines")},
			{"cgocall", refused("it calls C")},
			{"synctestRun", refused("it uses testing/synctest")},
			{"gopark|semacquire1|procPin", refused("it uses the runtime's own scheduling")},
		},
		replace: map[string]string{"globalRand.state.Init(*seed)": "globalRand.state.Init([32]byte{})"},
	},
	"internal/runtime/maps": {
		add: "maps.go",
		patches: []patch{
			{"runtime_mapaccess.*|Map.Get|Map.Clone", "_fenceRead(m)"},
			{"Iter.Next", "_fenceRead(it.m)"},
			{"runtime_mapassign.*|Map.PutSlot|Map.Delete|Map.Clear", "_fenceWrite(typ, m)"},
		},
	},
	"sync/atomic": {drop: "value.go", add: "value.go"},
	"internal/sync": {patches: []patch{
		{"Mutex.Lock", modelled("_fenceLock(unsafe.Pointer(m), false, false); return")},
		{"Mutex.TryLock", modelled("return _fenceLock(unsafe.Pointer(m), false, true)")},
		{"Mutex.Unlock", modelled("_fenceUnlock(unsafe.Pointer(m), false); return")},
	}},
	"sync": {patches: []patch{
		{"RWMutex.Lock", modelled("_fenceLock(unsafe.Pointer(rw), false, false); _fenceAwaitReaders(unsafe.Pointer(rw)); return")},
		{"RWMutex.TryLock", modelled("return _fenceLock(unsafe.Pointer(rw), false, true)")},
		{"RWMutex.Unlock", modelled("_fenceUnlock(unsafe.Pointer(rw), false); return")},
		{"RWMutex.RLock", modelled("_fenceLock(unsafe.Pointer(rw), true, false); return")},
		{"RWMutex.TryRLock", modelled("return _fenceLock(unsafe.Pointer(rw), true, true)")},
		{"RWMutex.RUnlock", modelled("_fenceUnlock(unsafe.Pointer(rw), true); return")},
		{"WaitGroup.Add", modelled("_fenceGroupAdd(unsafe.Pointer(&wg.state), delta); return")},
		{"WaitGroup.Wait", modelled("_fenceGroupWait(unsafe.Pointer(&wg.state)); return")},
		{"Cond.Wait", modelled("_fenceCondWait(unsafe.Pointer(&c.checker), c.L.Unlock); c.L.Lock(); return")},
		{"Cond.Signal", modelled("_fenceCondWake(unsafe.Pointer(&c.checker), false); return")},
		{"Cond.Broadcast", modelled("_fenceCondWake(unsafe.Pointer(&c.checker), true); return")},
		{"Pool.Put", modelled("_fencePoolPut(unsafe.Pointer(p), x); return")},
		{"Pool.Get", modelled("x := _fencePoolGet(unsafe.Pointer(p)); if x == nil && p.New != nil { x = p.New() }; return x")},
	}},
	"syscall": {patches: []patch{
		{"Syscall6?|RawSyscall6", modelled("_fenceSyscall(trap, a1); return")},
	}},
	"os": {patches: []patch{
		{"File.Write", modelled("if f == Stdout || f == Stderr { return len(b), nil }")},
		{"Exit", modelled(`if code == 0 { _fenceUnsupported("it ends the process") }; _fenceFatal("os.Exit was called")`)},
	}},
	"crypto/internal/sysrand": {patches: []patch{
		{"Read", modelled("for i := range b { b[i] = byte(_fenceRandom()) }; return")},
	}},
	"testing": {
		add: "testing.go",
		patches: []patch{
			{"MainStart", "_fencePhase = 1"},
			{"M.Run", "if !flag.Parsed() { flag.Parse() }; if _fenceMain(m.tests); true { return 0 }"},
			{"common.log", ours("_fenceLog(s); return")},
			{"common.Helper", ours("_fenceHelper(); return")},
			{"common.Fail", ours("_fenceFail()")},
			{"common.Failed", ours("return false")}, // a failure ends the run
			{"common.SkipNow", ours("c.skipped = true; _fenceSkip(c)")},
			{"common.Cleanup", ours("_fenceCleanup(c, f); return")},
			{"common.Context", ours("return _fenceContext(c)")},
			{"common.Output", ours("return io.Discard")},
			{"common.Attr", ours("return")},
			{"common.TempDir|common.ArtifactDir|common.Chdir", refused("it uses files")},
			{"T.Deadline", modelled("return")},
			{"T.Run", modelled("_fenceRun(t, name, f); return true")},
			{"T.Parallel", modelled("_fenceParallel(t); return")},
			{"AllocsPerRun|Benchmark", refused("it measures allocations or time")},
		},
	},
	wire.Varhandle: {
		patches: []patch{
			{`.*\.(Store|Load)Opaque`, "_fenceOrder(true)"},
			{`.*\.StoreRelease`, "_fenceOrder(false)"},
		},
		replace: map[string]string{"if native {": "if false {"},
	},
}

// redirected sends the linknames that libraries use for random numbers and the time to functions that are patched.
var redirected = map[string]string{
	"runtime.cheaprand":  "runtime.fastrand",
	"runtime.cheaprandn": "runtime.fastrandn",
	"runtime.nanotime":   "time.runtimeNano",
	"runtime.nanotime1":  "time.runtimeNano",
	"time.now":           "time.runtimeNow",
}
