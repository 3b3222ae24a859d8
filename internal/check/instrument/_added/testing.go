// This file is added to package testing.
package added

import (
	"context"
	"unsafe"
)

//go:linkname _fenceNewT
func _fenceNewT(name string) *T { return &T{common: common{name: name, level: 1}} }

// _fenceMatcher names and filters tests as -run does. A parent of nil stands for the top level.
//
//go:linkname _fenceMatcher
func _fenceMatcher(match func(pattern, s string) (bool, error), pattern string) func(*T, string) (string, bool, bool) {
	m := newMatcher(match, pattern, "--run", "")
	return func(parent *T, name string) (full string, ok, partial bool) {
		return m.fullName((*common)(unsafe.Pointer(parent)), name)
	}
}

// A test may make a T of its own, which keeps its usual methods.
func (c *common) _fenceOurs() bool { return _fenceOn() && _fenceIsTest(unsafe.Pointer(c)) }

//go:linkname _fencePhase runtime._fencePhase
var _fencePhase int

//go:linkname _fenceMain fencebench.serve
func _fenceMain(tests []InternalTest)

//go:linkname _fenceIsTest fencebench.isTest
func _fenceIsTest(c unsafe.Pointer) bool

//go:linkname _fenceLog fencebench.testLog
func _fenceLog(s string)

//go:linkname _fenceHelper fencebench.testHelper
func _fenceHelper()

//go:linkname _fenceFail fencebench.testFail
func _fenceFail()

//go:linkname _fenceSkip fencebench.testSkip
func _fenceSkip(c *common)

//go:linkname _fenceCleanup fencebench.testCleanup
func _fenceCleanup(c *common, f func())

//go:linkname _fenceContext fencebench.testContext
func _fenceContext(c *common) context.Context

//go:linkname _fenceRun fencebench.testRun
func _fenceRun(t *T, name string, f func(*T))

//go:linkname _fenceParallel fencebench.testParallel
func _fenceParallel(t *T)
