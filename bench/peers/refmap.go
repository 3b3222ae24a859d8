package main

import (
	"fmt"

	"github.com/fencebench/fencebench/bench/internal/mapload"
	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/lab"
)

const smallMap, largeMap = 1024, 65536

// A mapRow is one workload, which every map is given.
type mapRow struct {
	family, keys string // a case is named family/impl=…/keys
	statement    string
	threshold    float64
	timing       lab.Timing
	skip         string
	open         func(impl string) lab.Workload
}

func refmapExperiment() lab.Experiment {
	e := lab.Experiment{Name: "refmap", Title: "refmap.Map against sync.Map and xsync.Map with weak pointers"}
	rows := append(loadRows("int", mapload.IntKey), loadRows("string", mapload.StringKey)...)
	for _, row := range append(rows, mixedRows()...) {
		add := func(impl string, full bool) string {
			name := fmt.Sprintf("%s/impl=%s/%s", row.family, impl, row.keys)
			e.Cases = append(e.Cases, lab.Case{Name: name, Full: full, Skip: row.skip, Timing: row.timing,
				Open: func() lab.Workload { return row.open(impl) }})
			return name
		}
		claim := lab.Claim{Statement: row.statement, Fast: []string{add("weak", false)}, Bound: lab.AllAtLeast, Threshold: row.threshold}
		for _, peer := range mapPeers {
			claim.Slow = append(claim.Slow, add(peer, false))
		}
		e.Claims = append(e.Claims, claim)
		add("xsyncleaky", false)
		add("soft", true)
	}
	return e
}

func loadRows[K comparable](kind string, key func(int) K) (rows []mapRow) {
	for _, size := range []int{smallMap, largeMap} {
		timing := lab.Turns
		if size == smallMap { // it stays in a core's own caches
			timing = lab.Cycles
		}
		rows = append(rows, mapRow{
			family: "MapLoad", keys: fmt.Sprintf("key=%s/size=%d", kind, size),
			statement: fmt.Sprintf("Load beats both peers on %d %s keys", size, kind),
			threshold: 1.2, timing: timing,
			open: func(impl string) lab.Workload {
				return mapload.Open(newMap[K](impl), key, size, false, mapload.Loads[K])
			},
		})
	}
	return rows
}

// mixedRows store either values that exist already and stay alive, or new ones that nobody keeps.
func mixedRows() (rows []mapRow) {
	for _, values := range []struct {
		name string
		loop func(storeEvery int) mapload.Loop[int]
	}{{"kept", mapload.Mixed}, {"new", mapload.Churn}} {
		for _, cores := range []struct{ name, words, skip string }{{"one", "one thread", ""}, {"all", "every CPU", needs.TwoCPUs()}} {
			for _, loads := range []int{90, 50, 0} {
				rows = append(rows, mapRow{
					family: "MapMixed", keys: fmt.Sprintf("values=%s/cores=%s/loads=%d", values.name, cores.name, loads),
					statement: fmt.Sprintf("%d%% stores of %s values beat both peers on %s", 100-loads, values.name, cores.words),
					threshold: 1.25, timing: lab.Allocating, skip: cores.skip,
					open: func(impl string) lab.Workload {
						return mapload.Open(newMap[int](impl), mapload.IntKey, smallMap, cores.name == "all", values.loop(100/(100-loads)))
					},
				})
			}
		}
	}
	return rows
}
