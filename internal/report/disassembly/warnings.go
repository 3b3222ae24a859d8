package disassembly

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/perfasm"
)

// unplaced says what became of the samples that the runtime gives to these functions.
var unplaced = map[string][]string{
	"fell where the runtime could not read the stack":                {"runtime._System", "runtime._GC"},
	"fell in code that is not Go":                                    {"runtime._ExternalCode", "runtime._LostExternalCode"},
	"fell in the kernel's vDSO":                                      {"runtime._VDSO"},
	"were lost because the profiler fell behind":                     {"runtime/pprof.lostProfileEvent"},
	"fell in C code, which Go's profiler charges to runtime.cgocall": {"runtime.cgocall"},
}

// Warn writes the warnings of a fresh analysis into it, since its JSON has them too.
func Warn(a *perfasm.Analysis) {
	warnIf := func(condition bool, format string, args ...any) {
		if condition {
			a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...))
		}
	}
	warnIf(len(a.Regions) == 0, "No sample fell in code that the binary names, so there is nothing to list.")
	margin := min(100, 98/math.Sqrt(float64(a.Samples))) // the widest 95% interval of a proportion
	warnIf(a.Samples < perfasm.EnoughSamples, "Too few samples (%d): a share may be off by %.0f points. "+
		"Profile for longer, or on a less busy machine, to get %d or more.", a.Samples, math.Ceil(margin), perfasm.EnoughSamples)
	for _, why := range slices.Sorted(maps.Keys(unplaced)) {
		share := 0.0
		for _, f := range a.Functions {
			if slices.Contains(unplaced[why], f.Name) {
				share += f.Percent
			}
		}
		warnIf(share >= 2, "%.0f%% of samples %s, so their instructions are not known.", share, why)
	}
	warnIf(a.NoInlining, "The inlining tables of %s could not be read, so the disassembly has no inlining chains.", a.GoVersion)
	warnIf(a.Untimed > perfasm.MostUntimed, "The benchmark's timer was off for %.0f%% of the profile, so that much may be set-up. Profile for longer.", 100*a.Untimed)
	warnIf(a.AloneErr != nil, "It is not known whether a cache line is shared, because the run on one CPU gave no profile: %v", a.AloneErr)
}
