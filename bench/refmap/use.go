package refmap

import (
	"fmt"

	"github.com/fencebench/fencebench/bench/internal/mapload"
	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/lab"
)

const (
	small, large = 1024, 65536
	storeEvery   = 16
)

var (
	keyKinds   = []string{"int", "string"}
	sizes      = []int{small, large}
	coreCounts = []string{"one", "all"}
)

func loadCases() []lab.Case {
	return append(loadCasesOf("int", mapload.IntKey), loadCasesOf("string", mapload.StringKey)...)
}

func loadCasesOf[K comparable](kind string, key func(int) K) (cases []lab.Case) {
	for _, cores := range coreCounts {
		for _, size := range sizes {
			timing := lab.Turns
			if cores == "one" && size == small {
				timing = lab.Cycles
			}
			for _, impl := range impls[K]() {
				cases = append(cases, lab.Case{
					Name:   loadName(impl.name, kind, size, cores),
					Full:   cores == "all" || impl.name != "lazy" && impl.name != "syncmap",
					Skip:   skip(cores),
					Timing: timing,
					Open: func() lab.Workload {
						return mapload.Open(impl.build(), key, size, cores == "all", mapload.Loads[K])
					},
				})
			}
		}
	}
	return cases
}

func mixedCases() (cases []lab.Case) {
	for _, cores := range coreCounts {
		for _, impl := range impls[int]() {
			cases = append(cases, lab.Case{
				Name:   fmt.Sprintf("RefmapMixed/impl=%s/cores=%s", impl.name, cores),
				Full:   cores == "one" || impl.name != "lazy" && impl.name != "syncmap" && impl.name != "mutex",
				Skip:   skip(cores),
				Timing: lab.Allocating,
				Open: func() lab.Workload {
					return mapload.Open(impl.build(), mapload.IntKey, small, cores == "all", mapload.Mixed(storeEvery))
				},
			})
		}
	}
	return cases
}

func skip(cores string) string {
	if cores == "all" {
		return needs.TwoCPUs()
	}
	return ""
}
