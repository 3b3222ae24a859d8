package host

import (
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/varhandle"
)

// Warnings names each fallback in force and each known source of noise, with its remedy.
func Warnings(experiments []lab.Experiment) []string {
	var warnings []string
	warnIf := func(condition bool, text string) {
		if condition {
			warnings = append(warnings, text)
		}
	}
	for _, e := range experiments {
		warnings = append(warnings, e.Warnings...)
	}
	warnIf(!varhandle.NativeRelease(), "Release stores fall back to sync/atomic in this build. "+
		"They are native on amd64, without -race or purego, on a tested Go or with -tags fencebench_native.")
	warnIf(instrumented(), "This build is instrumented or unoptimised. Build without -race, -cover and -gcflags.")
	warnIf(cpuid.CPU.VM(), "This is a virtual machine: neighbours and the placement of virtual CPUs change "+
		"timings from minute to minute. Use more --rounds, or bare metal.")
	warnIf(cpuid.CPU.ThreadsPerCore > 1, "Cores run several hardware threads, and two threads that share a core "+
		"share its caches. Give the process one thread of each core, for example with taskset.")
	governor := setting("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
	warnIf(governor != "" && governor != "performance", "The CPU's frequency follows the "+governor+
		" governor. Run `cpupower frequency-set -g performance`.")
	warnIf(setting("/sys/devices/system/cpu/cpufreq/boost") == "1" ||
		setting("/sys/devices/system/cpu/intel_pstate/no_turbo") == "0",
		"Frequency boost is on, so speed follows temperature. Turn it off in the firmware or under /sys/devices/system/cpu.")
	warnIf(runtime.GOOS != "linux", "Only Linux tells fencebench when other programs hold it up. Close them before measuring.")
	return warnings
}

func instrumented() bool {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return false
	}
	for _, s := range info.Settings {
		if (s.Key == "-race" || s.Key == "-cover") && s.Value == "true" || s.Key == "-gcflags" && strings.Contains(s.Value, "-N") {
			return true
		}
	}
	return false
}

// setting returns a kernel file's content, or "" on a system without it.
func setting(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}
