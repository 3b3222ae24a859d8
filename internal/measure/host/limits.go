package host

import (
	"fmt"
	"io/fs"
	"math"
	"path"
	"strings"
)

// quota returns the CPUs' worth of time that this process's control groups allow it, or +Inf.
// Root is the root of the file system.
func quota(root fs.FS) float64 {
	least := math.Inf(1)
	for line := range strings.Lines(settingIn(root, "proc/self/cgroup")) {
		_, group, _ := strings.Cut(strings.TrimSpace(line), ":/")
		// A container sees its own group as the root, and any group above a process may limit it.
		for dir := path.Clean("/" + group); ; dir = path.Dir(dir) {
			v2, v1 := path.Join("sys/fs/cgroup", dir), path.Join("sys/fs/cgroup/cpu", dir)
			for _, limit := range []string{
				settingIn(root, v2+"/cpu.max"),
				settingIn(root, v1+"/cpu.cfs_quota_us") + " " + settingIn(root, v1+"/cpu.cfs_period_us"),
			} {
				var allowed, period float64
				if _, err := fmt.Sscan(limit, &allowed, &period); err == nil && allowed > 0 {
					least = min(least, allowed/period)
				}
			}
			if dir == "/" {
				break
			}
		}
	}
	return least
}

// shareACore reports whether any two of the CPUs are hardware threads of one core.
func shareACore(root fs.FS, cpus []int) bool {
	seen := map[string]bool{}
	for _, cpu := range cpus {
		core := settingIn(root, fmt.Sprintf("sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))
		if seen[core] {
			return true
		}
		seen[core] = core != ""
	}
	return false
}

// settingIn returns a kernel file's content, or "" on a system without it.
func settingIn(root fs.FS, name string) string {
	data, _ := fs.ReadFile(root, name)
	return strings.TrimSpace(string(data))
}
