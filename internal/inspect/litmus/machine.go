package litmus

import (
	"fmt"
	"runtime"

	"github.com/fencebench/fencebench/varhandle"
)

// A machine is what decides which tests can be run and how their outcomes are explained.
type machine struct {
	arch         string
	cpus         int
	native, race bool
}

func thisMachine() machine {
	return machine{runtime.GOARCH, min(runtime.NumCPU(), runtime.GOMAXPROCS(0)), varhandle.NativeRelease(), raceEnabled}
}

// tooFewCPUs says why so many threads cannot run at once, or "" if they can.
func (m machine) tooFewCPUs(threads int) string {
	switch {
	case threads <= m.cpus:
		return ""
	case threads == 2:
		return "two threads never run at once on one CPU; allow the process a second one and set GOMAXPROCS to 2 or more"
	}
	return fmt.Sprintf("%d threads need %[1]d CPUs to run at once, and this process has %d; use a machine with more, and set GOMAXPROCS to %[1]d or more", threads, m.cpus)
}

// obstacle says why p cannot be tested, or "" if it can.
func (m machine) obstacle(p pairing) string {
	switch {
	case m.cpus < 2:
		return m.tooFewCPUs(2)
	case p == plain && m.race:
		return "plain accesses race by design, which the race detector would report; build without -race"
	case p == plain || p == volatile || m.native:
		return ""
	case m.arch != "amd64":
		return "opaque and release stores are sync/atomic stores on " + m.arch + "; run on x86-64"
	}
	return "opaque and release stores fall back to sync/atomic in this build; build without -race and purego, " +
		"and on a Go newer than 1.27 add -tags fencebench_native"
}
