package host

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/fencebench/fencebench/internal/core/affinity"
	"github.com/fencebench/fencebench/internal/core/meter"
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
	warnIf(meter.Unavailable() != "", "Cycles are not counted, so every figure is a time: "+meter.Unavailable()+".")
	warnIf(cpuid.CPU.VM(), "This is a virtual machine. Figures in nanoseconds, and those of two threads above all, follow "+
		"its neighbours and the placement of its CPUs. Use more --rounds, or bare metal.")
	warnIf(shareACore(root, affinity.Allowed()), "Some of these CPUs are hardware threads of one core, and "+
		"share its caches. Give the process one thread of each core, for example with taskset.")
	allowed := quota(root)
	warnIf(allowed < float64(runtime.GOMAXPROCS(0)), fmt.Sprintf("A CPU quota allows this process the time of %.3g CPUs, and it runs "+
		"up to %d threads, which are paused when the quota is spent. Raise the container's CPU limit.", allowed, runtime.GOMAXPROCS(0)))
	governor := setting("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
	warnIf(governor != "" && governor != "performance", "The CPU's frequency follows the "+governor+
		" governor, which moves nanoseconds but not cycles. Run `cpupower frequency-set -g performance`.")
	warnIf(setting("sys/devices/system/cpu/cpufreq/boost") == "1" ||
		setting("sys/devices/system/cpu/intel_pstate/no_turbo") == "0",
		"Frequency boost is on, so nanoseconds follow temperature. Turn it off in the firmware or under /sys/devices/system/cpu.")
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

var root = os.DirFS("/")

func setting(name string) string { return settingIn(root, name) }
