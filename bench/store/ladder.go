package store

import (
	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/varhandle"
)

// value is what the Java listing stores.
const value = 13

// cells fills one cache line. An unrolled loop needs a cell for each store, or the
// compiler keeps only the last plain one.
type cells [unroll]varhandle.Uint64

const unroll = 8

// A rung is one rung of the ladder. Both of its loops make n stores.
type rung struct {
	name      string
	skip      string
	burst     func(c *cells, n int)
	lingering func(c *varhandle.Uint64, n, linger int) uint64
}

func ladder() []rung {
	return []rung{
		{"empty", "", storeEmpty, lingerOnly},
		{"plain", "", storePlain, storeLingering[access.Plain]},
		{"opaque", needs.NativeRelease(), storeOpaque, storeLingering[access.Opaque]},
		{"release", needs.NativeRelease(), storeRelease, storeLingering[access.Release]},
		{"volatile", "", storeVolatile, storeLingering[access.Volatile]},
	}
}

func (r rung) open(linger int) func() lab.Workload {
	return func() lab.Workload {
		c := new(cells)
		w := lab.Workload{Step: func(n int) { r.burst(c, n) }}
		if linger > 0 {
			w.Step = func(n int) { r.lingering(&c[0], n, linger) }
		}
		if r.name != "empty" {
			w.Check = func(int) { check(&c[0]) }
		}
		return w
	}
}

// check clears the cell, so that each turn must store to it again.
func check(c *varhandle.Uint64) {
	if c.Swap(0) != value {
		panic("store: the cell does not hold the value that was stored")
	}
}

// With linger=0 a store takes less time than a turn of a loop, so these loops are unrolled.
// They round n up to a multiple of eight, which is nothing among the thousands in a slice.
// They are spelt out because package access would put more NOPs than stores in them.
// Each begins with its nil check, which would otherwise stand in the loop.

func storeEmpty(c *cells, n int) {
	_ = &c[0]
	for ; n > 0; n -= unroll { //nolint:revive // the empty loop is the measurement
	}
}

func storePlain(c *cells, n int) {
	_ = &c[0]
	for ; n > 0; n -= unroll {
		c[0].StorePlain(value)
		c[1].StorePlain(value)
		c[2].StorePlain(value)
		c[3].StorePlain(value)
		c[4].StorePlain(value)
		c[5].StorePlain(value)
		c[6].StorePlain(value)
		c[7].StorePlain(value)
	}
}

func storeOpaque(c *cells, n int) {
	_ = &c[0]
	for ; n > 0; n -= unroll {
		c[0].StoreOpaque(value)
		c[1].StoreOpaque(value)
		c[2].StoreOpaque(value)
		c[3].StoreOpaque(value)
		c[4].StoreOpaque(value)
		c[5].StoreOpaque(value)
		c[6].StoreOpaque(value)
		c[7].StoreOpaque(value)
	}
}

func storeRelease(c *cells, n int) {
	_ = &c[0]
	for ; n > 0; n -= unroll {
		c[0].StoreRelease(value)
		c[1].StoreRelease(value)
		c[2].StoreRelease(value)
		c[3].StoreRelease(value)
		c[4].StoreRelease(value)
		c[5].StoreRelease(value)
		c[6].StoreRelease(value)
		c[7].StoreRelease(value)
	}
}

// storeVolatile makes n volatile stores. The loop for each other mode differs only in the method.
func storeVolatile(c *cells, n int) {
	_ = &c[0]
	for ; n > 0; n -= unroll {
		c[0].Store(value)
		c[1].Store(value)
		c[2].Store(value)
		c[3].Store(value)
		c[4].Store(value)
		c[5].Store(value)
		c[6].Store(value)
		c[7].Store(value)
	}
}

// work is linger steps of register-only work, each of which waits for the one before.
// A step is two multiplications, long enough to hide the loop wherever the linker puts it.
func work(x uint64, linger int) uint64 {
	for range linger {
		x = x*x*x + 1
	}
	return x
}

// storeLingering returns the result of its work, so that the compiler must do it.
//
//go:noinline
func storeLingering[M access.Mode](c *varhandle.Uint64, n, linger int) (x uint64) {
	for range n {
		x = work(x, linger)
		access.Store[M](c, value)
	}
	return x
}

//go:noinline
func lingerOnly(_ *varhandle.Uint64, n, linger int) (x uint64) {
	for range n {
		x = work(x, linger)
	}
	return x
}
