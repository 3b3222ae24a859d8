package weaken

import (
	"time"

	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/varhandle"
)

// fenceNanoseconds returns what a Store costs here beyond a StoreRelease, when its cache line is at hand.
func fenceNanoseconds() float64 {
	const rounds, stores = 31, 20_000 // a few milliseconds, in rounds that are short enough for most to go undisturbed
	cell, costs := new(varhandle.Uint64), make([]float64, rounds)
	for round := range costs {
		start := time.Now()
		for i := range uint64(stores) {
			cell.Store(i)
		}
		fenced := time.Since(start)
		for i := range uint64(stores) {
			cell.StoreRelease(i)
		}
		costs[round] = float64(fenced-(time.Since(start)-fenced)) / stores
	}
	return max(0, results.Median(costs).Value)
}
