// Package needs says why a case cannot run here. A reason is "" if the case can run,
// so cmp.Or joins several.
package needs

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"

	"github.com/fencebench/fencebench/varhandle"
)

// NativeRelease is for a case that must have release stores without a fence.
func NativeRelease() string {
	if varhandle.NativeRelease() {
		return ""
	}
	return cmp.Or(AMD64(), "release stores fall back to sync/atomic in this build; "+
		"build without -race and purego, and on a Go newer than 1.27 add -tags fencebench_native")
}

// AMD64 is for a case written in x86-64 assembly.
func AMD64() string {
	if runtime.GOARCH == "amd64" {
		return ""
	}
	return "needs x86-64, and this build is for " + runtime.GOARCH
}

// TwoCPUs is for a case whose two threads must run at once.
func TwoCPUs() string { return CPUs(2) }

// CPUs is for a case whose n threads must run at once.
func CPUs(n int) string {
	if UsableCPUs() >= n {
		return ""
	}
	count := strconv.Itoa(n)
	if n == 2 {
		count = "two"
	}
	return fmt.Sprintf("needs %s CPUs; allow the process that many, and set GOMAXPROCS to %d or more", count, n)
}

// UsableCPUs returns the number of threads that can run at once.
func UsableCPUs() int { return min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) }
