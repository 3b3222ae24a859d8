package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/bench/internal/mapload"
	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/lab"
)

const (
	smallMap, largeMap = 1024, 65536
	loadTarget         = 1.15
	bothPeers          = "sync.Map and xsync"
	bytesUnit          = "B/entry"
)

// A mapRow is one workload, which every map is given.
type mapRow struct {
	family, keys string    // a case is named family/impl=…/keys
	claim        lab.Claim // without its cases
	timing       lab.Timing
	skip         string
	open         func(impl string) lab.Workload
}

func refmapExperiment() lab.Experiment {
	e := lab.Experiment{Name: "refmap", Title: "refmap.Map against sync.Map and xsync.Map with weak pointers"}
	for _, row := range slices.Concat(loadRows(), mixedRows(), []mapRow{bytesRow("int", mapload.IntKey), bytesRow("string", mapload.StringKey)}) {
		add := func(impl string, full bool) string {
			name := fmt.Sprintf("%s/impl=%s/%s", row.family, impl, row.keys)
			e.Cases = append(e.Cases, lab.Case{Name: name, Full: full, Skip: row.skip, Timing: row.timing,
				Open: func() lab.Workload { return row.open(impl) }})
			return name
		}
		row.claim.Fast, row.claim.Bound = []string{add("weak", false)}, lab.AllAtLeast
		for _, peer := range mapPeers {
			row.claim.Slow = append(row.claim.Slow, add(peer, false))
		}
		e.Claims = append(e.Claims, row.claim)
		if leaky := add("xsyncleaky", false); row.family == "MapMixed" {
			stores, _, _ := strings.Cut(row.claim.Statement, " beat ")
			e.Claims = append(e.Claims, lab.Claim{Statement: stores + " keep up with xsync that never cleans up", Slow: []string{leaky}, Fast: row.claim.Fast, Threshold: 1})
		}
		add("soft", true)
	}
	return e
}

func loadRows() []mapRow {
	return []mapRow{
		loadRow("int", mapload.IntKey, smallMap, "repeating"),
		loadRow("int", mapload.IntKey, largeMap, "repeating"),
		loadRow("string", mapload.StringKey, smallMap, "repeating"),
		loadRow("string", mapload.StringKey, largeMap, "repeating"),
		// These are harder. Keys that are not consecutive collide, and in a random order the CPU cannot foresee which.
		loadRow("int", mapload.IntKey, smallMap, "random"),
		loadRow("scattered", mapload.ScatteredKey, smallMap, "random"),
		loadRow("string", mapload.StringKey, smallMap, "random"),
		loadRow("URL", mapload.URLKey, smallMap, "random"),
	}
}

func loadRow[K comparable](kind string, key func(int) K, size int, order string) mapRow {
	timing, loop := lab.Turns, mapload.Loads[K]
	if size == smallMap { // it stays in a core's own caches
		timing = lab.Cycles
	}
	if order == "random" {
		loop = mapload.RandomLoads[K]
	}
	return mapRow{
		family: "MapLoad", keys: fmt.Sprintf("key=%s/size=%d/order=%s", kind, size, order), timing: timing,
		claim: lab.Claim{Statement: fmt.Sprintf("Loads of %d %s keys in a %s order beat %s", size, kind, order, bothPeers), Threshold: loadTarget},
		open:  func(impl string) lab.Workload { return mapload.Open(newMap[K](impl), key, size, false, loop) },
	}
}

// bytesRow takes the mean of sizes that span a doubling, since each table is fullest at a size of its own.
// The time is that of a load.
func bytesRow[K comparable](kind string, key func(int) K) mapRow {
	return mapRow{
		family: "MapBytes", keys: "key=" + kind, timing: lab.Turns,
		claim: lab.Claim{Statement: fmt.Sprintf("An entry with its %s key is smaller than in %s", kind, bothPeers), Unit: bytesUnit, Threshold: 1},
		open: func(impl string) lab.Workload {
			sizes, mean := []int{4000, 5000, 6300}, 0.0
			for _, size := range sizes {
				mean += mapload.BytesPerEntry(newMap[K](impl), key, size) / float64(len(sizes))
			}
			w := mapload.Open(newMap[K](impl), key, smallMap, false, mapload.Loads[K])
			w.Metrics = func(int, float64) map[string]float64 { return map[string]float64{bytesUnit: mean} }
			return w
		},
	}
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
					claim:  lab.Claim{Statement: fmt.Sprintf("%d%% stores of %s values on %s beat %s", 100-loads, values.name, cores.words, bothPeers), Threshold: 1.25},
					timing: lab.Allocating, skip: cores.skip,
					open: func(impl string) lab.Workload {
						return mapload.Open(newMap[int](impl), mapload.IntKey, smallMap, cores.name == "all", values.loop(100/(100-loads)))
					},
				})
			}
		}
	}
	return rows
}
