package perfasm

import (
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"golang.org/x/sys/unix"
)

// sampleRate is the fastest tick that kernels are built with. One with a slower tick
// samples at that, which still beats the 100 Hz that package pprof asks for.
const sampleRate = 1000

// SampleInterval returns the time between two samples of a busy thread, which is at least the kernel's tick.
func SampleInterval() time.Duration {
	var tick unix.Timespec
	_ = unix.ClockGetres(unix.CLOCK_MONOTONIC_COARSE, &tick) // fails only for a bad argument
	return max(time.Second/sampleRate, time.Duration(tick.Nano()))
}

// startProfiler starts the CPU profiler at sampleRate. The first rate set wins, but the runtime
// complains of the second straight to descriptor 2, which is therefore muted for that one call.
func startProfiler(w io.Writer) error {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	stderr, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(stderr)
	if err := unix.Dup3(int(null.Fd()), unix.Stderr, 0); err != nil {
		return err
	}
	defer unix.Dup3(stderr, unix.Stderr, 0) //nolint:errcheck // both are open, and there is nowhere to report it

	runtime.SetCPUProfileRate(sampleRate)
	return pprof.StartCPUProfile(w)
}

// cpuTime returns the process's CPU time. Samples cannot give it, because the kernel's tick sets their rate.
func cpuTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
