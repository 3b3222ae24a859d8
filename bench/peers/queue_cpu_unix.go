//go:build unix

package main

import (
	"syscall"
	"time"
)

const withoutProcessCPU = ""

// processCPU returns the time for which this process's threads have run, in the kernel too.
func processCPU() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
