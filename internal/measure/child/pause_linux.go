package child

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// CanPause is whether [Swap] does anything.
const CanPause = true

// Swap stops one process's group and lets another's go on, and returns the moment. Either may be nil, or have ended.
// The second wakes on the CPU, and is then free to leave it.
func Swap(stop, resume *Cmd, cpu int) time.Time {
	var one, all unix.CPUSet
	// Before it has threads, Go's runtime may be counting its CPUs.
	if threads := resume.threads(); cpu != AnyCPU && len(threads) > 1 && unix.SchedGetaffinity(os.Getpid(), &all) == nil {
		one.Set(cpu)
		confine(threads, &one)
		defer confine(threads, &all)
	}
	// A signal to the process would go to one thread, which may be asleep, and the busy one would run on until that woke.
	threads := stop.threads()
	now := time.Now()
	for _, thread := range threads {
		_ = unix.Tgkill(stop.Process.Pid, thread, syscall.SIGSTOP)
	}
	if stop != nil {
		_ = stop.Signal(syscall.SIGSTOP)
	}
	if resume != nil {
		_ = resume.Signal(syscall.SIGCONT)
	}
	return now
}

func (c *Cmd) threads() (ids []int) {
	if c == nil {
		return nil
	}
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", c.Process.Pid))
	for _, entry := range entries {
		id, _ := strconv.Atoi(entry.Name())
		ids = append(ids, id)
	}
	return ids
}

func confine(threads []int, cpus *unix.CPUSet) {
	for _, thread := range threads {
		_ = unix.SchedSetaffinity(thread, cpus) // a refusal only adds noise
	}
}
