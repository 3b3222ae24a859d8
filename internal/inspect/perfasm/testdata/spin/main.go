// Spin writes a CPU profile of a loop around a fence, and then a heap profile.
package main

import (
	"os"
	"runtime/pprof"
	"sync/atomic"
	"syscall"
)

var (
	cell  atomic.Uint64
	extra = func() {}
)

func publish(v uint64) { cell.Store(v) }

//go:noinline
func spin() {
	for i := range uint64(1e6) {
		publish(i)
	}
}

// busy counts CPU time, so that a loaded machine gives as many samples as an idle one.
func busy() bool {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Utime.Nano() < 300e6
}

func main() {
	cpu, _ := os.Create(os.Args[1])
	pprof.StartCPUProfile(cpu)
	for busy() {
		spin()
	}
	pprof.StopCPUProfile()
	extra()
	heap, _ := os.Create(os.Args[2])
	pprof.WriteHeapProfile(heap)
}
