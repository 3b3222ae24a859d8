package queue

import "github.com/fencebench/fencebench/varhandle"

// A cell is a word through which the two sides talk.
//
// Its methods are not generic on purpose. The compiler passes the body of a varhandle
// function on to importers only if this package has inlined it, and generic code is
// not compiled here.
type cell struct{ word varhandle.Uint64 }

// loadAcquire reads the cell, and then sees all that was written before its value was published.
func (c *cell) loadAcquire() uint64 { return c.word.LoadAcquire() }

// publish makes v, and everything written before it, visible to the other side.
func (c *cell) publish(v uint64) { c.word.StoreRelease(v) }
