package store

import (
	"testing"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/varhandle"
)

// storeValue is what the Java listing stores.
const storeValue = 13

// storeCells fills one cache line. An unrolled loop needs a cell for each store, or the
// compiler keeps only the last plain one.
type storeCells [storeUnroll]varhandle.Uint64

const storeUnroll = 8

// A storeMode is one rung of the ladder. Both of its loops make n stores.
type storeMode struct {
	name      string
	skip      string
	burst     func(n int) *storeCells
	lingering func(c *varhandle.Uint64, n, linger int) uint64
}

func storeModes() []storeMode {
	return []storeMode{
		{"empty", "", storeEmpty, storeLingeringEmpty},
		{"plain", "", storePlain, storeLingering[access.Plain]},
		{"opaque", needs.NativeRelease(), storeOpaque, storeLingering[access.Opaque]},
		{"release", needs.NativeRelease(), storeRelease, storeLingering[access.Release]},
		{"volatile", "", storeVolatile, storeLingering[access.Volatile]},
	}
}

func (m storeMode) run(linger int) func(*testing.B) {
	return func(b *testing.B) {
		c := new(storeCells)
		if linger == 0 {
			c = m.burst(b.N)
		} else {
			m.lingering(&c[0], b.N, linger)
		}
		if m.name != "empty" {
			storeCheck(c[0].Load())
		}
	}
}

func storeCheck(got uint64) {
	if got != storeValue {
		panic("store: the cell does not hold the value that was stored")
	}
}

// With linger=0 a store takes less time than a turn of a loop, so these loops are unrolled.
// They are spelt out because package access would put more NOPs than stores in them,
// and make their own cells so that no nil check stands in the loop.

func storeEmpty(n int) *storeCells {
	c := new(storeCells)
	for ; n > 0; n -= storeUnroll { //nolint:revive // the empty loop is the measurement
	}
	return c
}

func storePlain(n int) *storeCells {
	c := new(storeCells)
	for ; n > 0; n -= storeUnroll {
		c[0].StorePlain(storeValue)
		c[1].StorePlain(storeValue)
		c[2].StorePlain(storeValue)
		c[3].StorePlain(storeValue)
		c[4].StorePlain(storeValue)
		c[5].StorePlain(storeValue)
		c[6].StorePlain(storeValue)
		c[7].StorePlain(storeValue)
	}
	return c
}

func storeOpaque(n int) *storeCells {
	c := new(storeCells)
	for ; n > 0; n -= storeUnroll {
		c[0].StoreOpaque(storeValue)
		c[1].StoreOpaque(storeValue)
		c[2].StoreOpaque(storeValue)
		c[3].StoreOpaque(storeValue)
		c[4].StoreOpaque(storeValue)
		c[5].StoreOpaque(storeValue)
		c[6].StoreOpaque(storeValue)
		c[7].StoreOpaque(storeValue)
	}
	return c
}

func storeRelease(n int) *storeCells {
	c := new(storeCells)
	for ; n > 0; n -= storeUnroll {
		c[0].StoreRelease(storeValue)
		c[1].StoreRelease(storeValue)
		c[2].StoreRelease(storeValue)
		c[3].StoreRelease(storeValue)
		c[4].StoreRelease(storeValue)
		c[5].StoreRelease(storeValue)
		c[6].StoreRelease(storeValue)
		c[7].StoreRelease(storeValue)
	}
	return c
}

func storeVolatile(n int) *storeCells {
	c := new(storeCells)
	for ; n > 0; n -= storeUnroll {
		c[0].Store(storeValue)
		c[1].Store(storeValue)
		c[2].Store(storeValue)
		c[3].Store(storeValue)
		c[4].Store(storeValue)
		c[5].Store(storeValue)
		c[6].Store(storeValue)
		c[7].Store(storeValue)
	}
	return c
}

// storeWork is linger steps of register-only work, each of which waits for the one before.
// A step is two multiplications, long enough to hide the loop wherever the linker puts it.
func storeWork(x uint64, linger int) uint64 {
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
		x = storeWork(x, linger)
		access.Store[M](c, storeValue)
	}
	return x
}

//go:noinline
func storeLingeringEmpty(_ *varhandle.Uint64, n, linger int) (x uint64) {
	for range n {
		x = storeWork(x, linger)
	}
	return x
}
