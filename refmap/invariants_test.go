package refmap

import (
	"errors"
	"fmt"
)

// CheckInvariants returns what is wrong with m's tables and its keeper. No call on m may be under way.
func (m *Map[K, V]) CheckInvariants() error {
	c := m.contents.Load()
	if c.isBlank() {
		return nil
	}
	// The listener may be at work, so this takes every lock.
	if c.keeper != nil {
		c.keeper.mu.Lock()
		defer c.keeper.mu.Unlock()
	}
	var errs []error
	want := func(ok bool, format string, args ...any) {
		if !ok {
			errs = append(errs, fmt.Errorf(format, args...))
		}
	}
	holding := map[*pin]bool{}
	for i := range c.tables {
		if c.tables[i].Load() == nil {
			continue
		}
		t := c.lock(&c.tables[i])
		defer t.mu.Unlock()
		var used, entries int
		for j := range t.n {
			s := t.at(j)
			r := s.loadRef()
			if r != free {
				used++
			}
			if r == free || r == tombstone {
				want(!c.boxed() || s.loadBox() == nil, "shard %d: the empty slot %d keeps a key", i, j)
				continue
			}
			entries++
			k := c.keyIn(s)
			found, _ := c.find(t, k, c.hash(k))
			want(c.tableOf(c.hash(k)) == &c.tables[i] && found == s, "shard %d: a search for %v does not end at its slot", i, k)
			want(r.isPin() || c.keeper == nil, "%v is only weak in a soft map", k)
			if r.isPin() && r.pin().used.Load() != permanent {
				used, held := r.pin().used.Load(), r.pin().value.Load() != nil
				want(used != retired && held == (used != released), "%v was last used at %d, and is held: %t", k, used, held)
				if held {
					holding[r.pin()] = true
				}
			}
		}
		want(entries == int(t.count.Load()), "shard %d has %d entries, and counts %d", i, entries, t.count.Load())
		want(used == t.used && used <= int(t.n)/2, "shard %d uses %d of %d slots, and counts %d", i, used, t.n, t.used)
		want(t.flights == nil, "shard %d has a computation under way", i)
	}
	if k := c.keeper; k != nil {
		want(len(holding) == int(k.held.Load()), "%d values are held, and the keeper counts %d", len(holding), k.held.Load())
		listed := func(p *pin) {
			want(holding[p] || p.used.Load() == retired, "the keeper lists a pin twice, or one that holds no entry's value")
			delete(holding, p)
		}
		for _, p := range k.pins {
			listed(p)
		}
		for p := k.arrivals.Load(); p != nil; p = p.next {
			listed(p)
		}
		want(len(holding) == 0, "the keeper does not list %d held values, so they would never age", len(holding))
	}
	return errors.Join(errs...)
}

func (c *contents[K, V]) keyIn(s *slot) K {
	if c.boxed() {
		return *(*K)(s.loadBox())
	}
	return integerOf[K](s.hash)
}
