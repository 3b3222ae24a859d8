// Package host describes the machine and the build that measure.
package host

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/varhandle"
)

// Facts returns the configuration lines of a result file.
func Facts(experiments []lab.Experiment) []results.Fact {
	release := "sync/atomic"
	if varhandle.NativeRelease() {
		release = "native"
	}
	caches := cpuid.CPU.Cache
	facts := []results.Fact{
		{Key: results.KeyOS, Value: runtime.GOOS},
		{Key: results.KeyArch, Value: runtime.GOARCH},
		{Key: results.KeyCPU, Value: cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), results.Unknown)},
		{Key: results.KeyCPUModel, Value: model()},
		{Key: results.KeyCaches, Value: fmt.Sprint(max(0, caches.L1D), max(0, caches.L2), max(0, caches.L3))},
		{Key: results.KeyGo, Value: runtime.Version()},
		{Key: results.KeyGOMAXPROCS, Value: strconv.Itoa(runtime.GOMAXPROCS(0))},
		{Key: results.KeyRelease, Value: release},
	}
	for _, e := range experiments {
		for _, f := range e.Facts {
			facts = append(facts, results.Fact(f))
		}
	}
	return facts
}

// model tells apart CPUs that a hypervisor gives one brand name.
func model() string {
	if cpuid.CPU.Family == 0 {
		return results.Unknown
	}
	return fmt.Sprintf("family %d model %d", cpuid.CPU.Family, cpuid.CPU.Model)
}

// Notes returns the version, and a warning for each known source of noise or fallback in force.
func Notes(experiments []lab.Experiment) []results.Note {
	notes := []results.Note{{Kind: results.Version, Text: Version()}}
	for _, text := range Warnings(experiments) {
		notes = append(notes, results.Note{Kind: results.Warning, Text: text})
	}
	return notes
}

// version is set by the linker in release archives.
var version string

// Version returns the release of fencebench that is running.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}
