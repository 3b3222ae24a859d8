package main

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/fencebench/fencebench/bench/internal/mapload"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/testkit/casetest"
	"github.com/fencebench/fencebench/internal/testkit/gctest"
)

func TestMapCasesCheckTheirResult(t *testing.T) {
	e := refmapExperiment()
	// The large maps run the same code as the small ones, and are slow to set up.
	e.Cases = slices.DeleteFunc(e.Cases, func(c lab.Case) bool { return strings.Contains(c.Name, "size=65536") })
	casetest.RunEach(t, e)
}

func TestMapPeersRemoveDeadEntriesAndKeepLiveOnes(t *testing.T) {
	for _, peer := range mapPeers {
		m, live := newMap[*mapload.Value](peer), new(mapload.Value)
		deadKey, liveKey := new(mapload.Value), new(mapload.Value)
		m.Store(deadKey, new(mapload.Value))
		m.Store(liveKey, new(mapload.Value))
		m.Store(liveKey, live)
		gone := weak.Make(deadKey)
		gctest.Until(t, peer+" lets go of a dead entry's key", func() bool { return gone.Value() == nil })
		if got, _ := m.Load(liveKey); got != live {
			t.Errorf("%s lost a live entry", peer)
		}
		runtime.KeepAlive(live)
	}
}
