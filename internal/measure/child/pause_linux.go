package child

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// CanPause is whether Pause and Resume do anything.
const CanPause = true

// Pause stops the process's group.
func (c *Cmd) Pause() { _ = c.Signal(syscall.SIGSTOP) } // it may have ended

// Resume lets the group go on, and returns the moment. The process wakes on the CPU, and is then free to leave it.
func (c *Cmd) Resume(cpu int) time.Time {
	var one, all unix.CPUSet
	// Before it has threads, Go's runtime may be counting its CPUs.
	if threads := c.threads(); cpu != AnyCPU && len(threads) > 1 && unix.SchedGetaffinity(os.Getpid(), &all) == nil {
		one.Set(cpu)
		confine(threads, &one)
		defer confine(threads, &all)
	}
	now := time.Now()
	_ = c.Signal(syscall.SIGCONT) // it may have ended
	return now
}

func (c *Cmd) threads() []os.DirEntry {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", c.Process.Pid))
	return threads
}

func confine(threads []os.DirEntry, cpus *unix.CPUSet) {
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = unix.SchedSetaffinity(id, cpus) // a refusal only adds noise
		}
	}
}
