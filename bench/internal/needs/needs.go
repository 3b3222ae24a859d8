// Package needs says why a case cannot run here. Each function returns the reason, or ""
// if the case can run, so cmp.Or joins them.
package needs

import (
	"cmp"
	"runtime"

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
func TwoCPUs() string {
	if min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) >= 2 {
		return ""
	}
	return "needs two CPUs; allow the process a second one and set GOMAXPROCS to 2 or more"
}
