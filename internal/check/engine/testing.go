package engine

import (
	"context"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// tests is a run's part of package testing.
type tests struct {
	all      []*test
	match    matcher
	selected bool // a test or subtest matched the whole pattern
	ended    bool
	skipped  *string // the top-level test's reason
	lastLog  string
	helpers  [][]uintptr
	isolation
}

// A test is a test or a subtest.
type test struct {
	*object
	t                 *testing.T
	parent            *test
	cleanups          []func()
	parallel          []*test
	context           context.Context
	cancel            func()
	returned, skipped bool
	// Run returns when paused opens. Parallel subtests go on when their parent's resumed opens.
	paused, resumed, finished *latch
}

func newTest(parent *test, name string) *test {
	x := &test{object: newObject(), t: newT(name), parent: parent}
	if r.model&wire.Contexts != 0 {
		x.context, x.cancel = context.WithCancel(context.Background())
	}
	r.all = append(r.all, x)
	return x
}

func findTest(t unsafe.Pointer) *test {
	for _, x := range slices.Backward(r.all) {
		if unsafe.Pointer(x.t) == t {
			return x
		}
	}
	return nil
}

// run is the whole life of a test's goroutine.
func (x *test) run(f func(*testing.T)) {
	t := r.running
	defer func() {
		if t.recovered(recover()); !x.returned && !x.skipped {
			fatal("the test called runtime.Goexit")
		}
		if len(x.parallel) > 0 {
			t.open(x.resumed)
		}
		for _, sub := range x.parallel {
			t.wait(sub.finished)
		}
		if x.cancel != nil {
			call(x.cancel)
		}
		x.finish(t)
	}()
	call(func() { f(x.t) })
	x.returned = true
}

// finish runs the cleanups, even after one that ends the goroutine.
func (x *test) finish(t *thread) {
	switch n := len(x.cleanups); {
	case n > 0:
		cleanup := x.cleanups[n-1]
		x.cleanups = x.cleanups[:n-1]
		defer func() {
			t.recovered(recover())
			x.finish(t)
		}()
		call(cleanup)
	case x.parent == nil:
		r.ended = true
	default:
		t.open(x.finished)
	}
}

//go:linkname testRun fencebench.testRun
func testRun(parent *testing.T, name string, f func(*testing.T)) {
	defer leave()
	t := enter()
	if r.match == nil {
		r.match = newMatcher(matches, request.Pattern)
	}
	outer := findTest(unsafe.Pointer(parent))
	if outer == nil {
		r.refuse("it makes a testing.T of its own")
	}
	name, ok, partial := r.match(parent, name)
	if !ok {
		return
	}
	r.selected = r.selected || !partial
	x := newTest(outer, name)
	x.paused = newLatch()
	x.finished = x.paused
	t.drain()
	began := r.beginSubtest()
	t.start(func() { x.run(f) })
	t.wait(x.paused)
	r.endSubtest(t, began, x.finished == x.paused)
}

//go:linkname testParallel fencebench.testParallel
func testParallel(p *testing.T) {
	defer leave()
	t := enter()
	if x := findTest(unsafe.Pointer(p)); x != nil && x.parent != nil {
		if x.parent.resumed == nil {
			x.parent.resumed = newLatch()
		}
		x.finished, x.parent.parallel = newLatch(), append(x.parent.parallel, x)
		t.open(x.paused)
		t.wait(x.parent.resumed)
	}
}

//go:linkname isTest fencebench.isTest
func isTest(t unsafe.Pointer) bool {
	defer leave()
	enter()
	return findTest(t) != nil
}

// testLog is no step and orders nothing, so it cannot hide a race.
//
//go:linkname testLog fencebench.testLog
func testLog(line string) { r.running.logged, r.lastLog = line, line }

//go:linkname testHelper fencebench.testHelper
func testHelper() {
	if enter(); r.tracing {
		r.helpers = append(r.helpers, callers())
	}
	leave()
}

//go:linkname testFail fencebench.testFail
func testFail() {
	t := enter()
	t.note(wire.OpFail, nil)
	r.fail(wire.Assertion, t.logged)
}

//go:linkname testSkip fencebench.testSkip
func testSkip(p unsafe.Pointer) {
	t := enter()
	x := findTest(p)
	if x.skipped = true; x.parent == nil {
		r.skipped = new(t.logged)
	}
	leave()
	runtime.Goexit()
}

//go:linkname testCleanup fencebench.testCleanup
func testCleanup(p unsafe.Pointer, f func()) {
	defer leave()
	t := enter()
	x := findTest(p)
	t.use(x.object, write)
	t.step(op{kind: wire.OpPause, fence: true})
	t.changed()
	if x.cleanups = append(x.cleanups, f); x != r.all[len(r.all)-1] {
		r.leakedAt = r.era
	}
}

//go:linkname testContext fencebench.testContext
func testContext(p unsafe.Pointer) context.Context {
	defer leave()
	enter()
	r.need(wire.Contexts)
	return findTest(p).context
}
