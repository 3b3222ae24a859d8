package host

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/core/affinity"
)

// Waited returns how long this process's threads have been ready to run but without a CPU.
func Waited() time.Duration {
	paths, _ := fs.Glob(root, "proc/self/task/*/schedstat")
	var total time.Duration
	for _, path := range paths {
		var running, waiting time.Duration
		if _, err := fmt.Sscan(setting(path), &running, &waiting); err == nil {
			total += waiting
		}
	}
	return total
}

// Idle returns the time that the CPUs open to this process have spent idle, and whether the system tells.
func Idle() (total time.Duration, known bool) {
	const tick = 10 * time.Millisecond // USER_HZ
	allowed := affinity.Allowed()
	_, perCPU, _ := strings.Cut(setting("proc/stat"), "\n") // the first line is their sum
	for line := range strings.Lines(perCPU) {
		var cpu int
		var user, nice, system, idle, ioWait int64
		if _, err := fmt.Sscanf(line, "cpu%d %d %d %d %d %d", &cpu, &user, &nice, &system, &idle, &ioWait); err == nil && slices.Contains(allowed, cpu) {
			total += time.Duration(idle+ioWait) * tick
		}
	}
	return total, total > 0
}
