package refmap_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"
	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
	"github.com/fencebench/fencebench/refmap"
)

// A number is a key that the table holds inline, or one that it boxes.
type number interface{ int | float64 }

var errFailed = errors.New("failed")

// The model is a built-in map, which is also all that keeps the values alive.
func TestAgreesWithBuiltInMap(t *testing.T) {
	t.Run("inline", agreesWithBuiltInMap[int])
	t.Run("boxed", agreesWithBuiltInMap[float64])
}

func agreesWithBuiltInMap[K number](t *testing.T) {
	each(t, func(outer *testing.T, v variant) {
		rapid.Check(outer, func(t *rapid.T) {
			m, model := build[K, value](v), map[K]*value{}
			key := func(t *rapid.T) K { return K(rapid.IntRange(0, 40).Draw(t, "key")) }
			// Half of the values are shared with another key, or nil.
			val := func(t *rapid.T) *value {
				if rapid.Bool().Draw(t, "fresh") {
					return new(value)
				}
				return model[key(t)]
			}
			set := func(k K, v *value) {
				if model[k] = v; v == nil {
					delete(model, k)
				}
			}
			// guess returns a value to compare with k's, and whether the comparison must succeed.
			guess := func(t *rapid.T, k K) (*value, bool) {
				old := model[k]
				if rapid.Bool().Draw(t, "wrong") {
					old = val(t)
				}
				return old, old != nil && old == model[k]
			}
			deaths := scaled(20) / 10
			t.Repeat(map[string]func(*rapid.T){
				"Store": func(t *rapid.T) {
					k, v := key(t), val(t)
					m.Store(k, v)
					set(k, v)
				},
				"StoreMany": func(t *rapid.T) {
					for k := range rapid.IntRange(0, scaled(300)).Draw(t, "count") {
						model[K(k)] = new(value)
						m.Store(K(k), model[K(k)])
					}
				},
				"LoadOrStore": func(t *rapid.T) {
					k, v := key(t), val(t)
					_, present := model[k]
					got, loaded := m.LoadOrStore(k, v)
					if !present {
						set(k, v)
					}
					if got != model[k] || loaded != present {
						t.Fatalf("LoadOrStore = %p, %t; want %p, %t", got, loaded, model[k], present)
					}
				},
				"LoadOrCompute": func(t *rapid.T) {
					k, v, failure := key(t), val(t), rapid.SampledFrom([]error{nil, errFailed}).Draw(t, "error")
					_, present := model[k]
					ran := false
					got, err := m.LoadOrCompute(k, func() (*value, error) { ran = true; return v, failure })
					if present {
						failure = nil
					} else if failure == nil {
						set(k, v)
					}
					if got != model[k] || !errors.Is(err, failure) || ran == present {
						t.Fatalf("LoadOrCompute = %p, %v, ran %t; want %p, %v", got, err, ran, model[k], failure)
					}
				},
				"Swap": func(t *rapid.T) {
					k, v := key(t), val(t)
					if got, loaded := m.Swap(k, v); got != model[k] || loaded != (got != nil) {
						t.Fatalf("Swap = %p, %t; want %p", got, loaded, model[k])
					}
					set(k, v)
				},
				"LoadAndDelete": func(t *rapid.T) {
					k := key(t)
					if got, loaded := m.LoadAndDelete(k); got != model[k] || loaded != (got != nil) {
						t.Fatalf("LoadAndDelete = %p, %t; want %p", got, loaded, model[k])
					}
					set(k, nil)
				},
				"CompareAndSwap": func(t *rapid.T) {
					k, next := key(t), val(t)
					old, want := guess(t, k)
					if got := m.CompareAndSwap(k, old, next); got != want {
						t.Fatalf("CompareAndSwap = %t", got)
					} else if got {
						set(k, next)
					}
				},
				"CompareAndDelete": func(t *rapid.T) {
					k := key(t)
					old, want := guess(t, k)
					if got := m.CompareAndDelete(k, old); got != want {
						t.Fatalf("CompareAndDelete = %t", got)
					} else if got {
						set(k, nil)
					}
				},
				"DeleteFrom": func(t *rapid.T) {
					first := key(t)
					for k := range rapid.IntRange(1, 300).Draw(t, "count") {
						m.Delete(first + K(k))
						delete(model, first+K(k))
					}
				},
				"Clear": func(*rapid.T) {
					m.Clear()
					clear(model)
				},
				"Die": func(t *rapid.T) {
					if deaths--; deaths < 0 {
						t.Skip("collections are slow")
					}
					victim := model[key(t)]
					maps.DeleteFunc(model, func(_ K, v *value) bool { return v == victim })
					awaitLen(outer, m, len(model))
				},
				"": func(t *rapid.T) {
					if err := m.CheckInvariants(); err != nil {
						t.Fatal(err)
					}
					for k := K(0); k <= 40; k++ {
						if got, ok := m.Load(k); got != model[k] || ok != (got != nil) {
							t.Fatalf("Load(%v) = %p, %t; want %p", k, got, ok, model[k])
						}
					}
					if all := maps.Collect(m.All()); m.Len() != len(model) || !maps.Equal(all, model) {
						t.Fatalf("Len is %d and All gives %v; want %v", m.Len(), all, model)
					}
				},
			})
		})
	})
}

type method int

const (
	load method = iota
	store
	loadOrStore
	loadOrCompute
	remove
	swap
	loadAndDelete
	compareAndSwap
	compareAndDelete
	clearAll
)

const sharedKeys = 3

type call struct {
	method     method
	key        int
	old, value *value
}

type reply struct {
	value  *value
	loaded bool
}

// specification covers the whole map and not each key apart, so that Clear must be atomic.
var specification = porcupine.Model{
	Init: func() any { return [sharedKeys]*value{} },
	Step: func(state, input, output any) (bool, any) {
		s, in, out := state.([sharedKeys]*value), input.(call), output.(reply)
		present := s[in.key] != nil
		switch in.method {
		case store, remove:
			s[in.key] = in.value
			return true, s
		case swap, loadAndDelete:
			previous := s[in.key]
			s[in.key] = in.value
			return out == reply{previous, present}, s
		case compareAndSwap, compareAndDelete:
			equal := present && s[in.key] == in.old
			if equal {
				s[in.key] = in.value
			}
			return out.loaded == equal, s
		case clearAll:
			return true, [sharedKeys]*value{}
		case loadOrStore, loadOrCompute:
			if !present {
				s[in.key] = in.value
			}
		}
		return out.value == s[in.key] && (in.method == loadOrCompute || out.loaded == present), s
	},
}

func perform[K number](c call, m *refmap.Map[K, value]) (r reply) {
	k := K(c.key)
	switch c.method {
	case load:
		r.value, r.loaded = m.Load(k)
	case store:
		m.Store(k, c.value)
	case loadOrStore:
		r.value, r.loaded = m.LoadOrStore(k, c.value)
	case loadOrCompute:
		r.value = must(m.LoadOrCompute(k, func() (*value, error) {
			runtime.Gosched()
			return c.value, nil
		}))
	case remove:
		m.Delete(k)
	case swap:
		r.value, r.loaded = m.Swap(k, c.value)
	case loadAndDelete:
		r.value, r.loaded = m.LoadAndDelete(k)
	case compareAndSwap:
		r.loaded = m.CompareAndSwap(k, c.old, c.value)
	case compareAndDelete:
		r.loaded = m.CompareAndDelete(k, c.old)
	case clearAll:
		m.Clear()
	}
	return r
}

func TestIsLinearizable(t *testing.T) {
	t.Run("inline", isLinearizable[int])
	t.Run("boxed", isLinearizable[float64])
}

func isLinearizable[K number](t *testing.T) {
	const clients, calls = 4, 30
	// LoadOrCompute and LoadAndDelete take alternate rounds. A LoadAndDelete that finds nothing still keeps a running
	// computation from storing its result, and no order of whole calls describes that.
	common := []method{load, load, load, store, loadOrStore, remove, swap, compareAndSwap, compareAndSwap, compareAndDelete, clearAll}
	each(t, func(t *testing.T, v variant) {
		for round := range scaled(100) {
			either := []method{loadOrCompute, loadAndDelete}[round%2]
			methods := slices.Concat(common, []method{either, either})
			m := build[K, value](v)
			history := make([]porcupine.Operation, clients*calls)
			var clock atomic.Int64
			var wg sync.WaitGroup
			for client := range clients {
				wg.Go(func() {
					random := rand.New(rand.NewPCG(uint64(round), uint64(client)))
					for i := range calls {
						in := call{method: methods[random.IntN(len(methods))], key: random.IntN(sharedKeys)}
						if in.method != remove && in.method != loadAndDelete && in.method != compareAndDelete {
							in.value = new(value)
						}
						in.old, _ = m.Load(K(in.key)) // which another client may replace before the call
						start := clock.Add(1)
						out := perform(in, m)
						history[client*calls+i] = porcupine.Operation{ClientId: client, Input: in, Call: start, Output: out, Return: clock.Add(1)}
					}
				})
			}
			wg.Wait()
			if err := m.CheckInvariants(); err != nil {
				t.Fatal(err)
			}
			if !porcupine.CheckOperations(specification, history) {
				t.Fatalf("round %d has no valid order: %+v", round, history)
			}
		}
	})
}

// meanwhile runs f in a loop until the test ends.
func meanwhile(t *testing.T, f func()) {
	var stop atomic.Bool
	var wg sync.WaitGroup
	wg.Go(func() {
		for !stop.Load() {
			f()
			runtime.Gosched()
		}
	})
	t.Cleanup(func() {
		stop.Store(true)
		wg.Wait()
	})
}

func TestLiveKeysAreNeverMissedAmidChange(t *testing.T) {
	const steady = 20
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		values := fill(m, steady)
		t.Cleanup(func() { runtime.KeepAlive(values) })
		meanwhile(t, func() { gctest.Collect(1) })
		meanwhile(t, func() {
			seen := map[int]int{}
			for k := range m.All() {
				seen[k]++
			}
			for k := range steady {
				if got, ok := m.Load(k); !ok || got.id != k || seen[k] != 1 {
					t.Errorf("key %d: Load = %v, %t, and All visited it %d times", k, got, ok, seen[k])
				}
			}
		})
		for range 5 {
			for k := range scaled(1000) {
				m.Store(steady+k, new(value))
				next := &value{id: k % steady}
				m.Store(next.id, next)
				values[next.id] = next
			}
			for k := range scaled(1000) {
				m.Delete(steady + k)
			}
		}
	})
}

func TestLoadOrStoreGivesRacersOneValue(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		for range scaled(300) {
			m := build[int, value](v)
			var got [4]*value
			var stored atomic.Int32
			var wg sync.WaitGroup
			for i := range got {
				wg.Go(func() {
					var loaded bool
					if got[i], loaded = m.LoadOrStore(1, new(value)); !loaded {
						stored.Add(1)
					}
				})
			}
			wg.Wait()
			if stored.Load() != 1 || got != [4]*value{got[0], got[0], got[0], got[0]} {
				t.Fatalf("%d callers stored, and they got %v", stored.Load(), got)
			}
		}
	})
}

func TestCompareAndSwapLosesNoUpdate(t *testing.T) {
	const writers = 4
	each(t, func(t *testing.T, v variant) {
		m, rounds := build[int, value](v), scaled(2000)
		kept := [writers + 1][]*value{writers: fill(m, 1)}
		var wg sync.WaitGroup
		for w := range writers {
			wg.Go(func() {
				for len(kept[w]) < rounds {
					old, _ := m.Load(0)
					if next := (&value{id: old.id + 1}); m.CompareAndSwap(0, old, next) {
						kept[w] = append(kept[w], next)
					}
				}
			})
		}
		wg.Wait()
		if got, _ := m.Load(0); got.id != writers*rounds {
			t.Errorf("counted to %d, want %d", got.id, writers*rounds)
		}
		runtime.KeepAlive(kept)
	})
}

func TestAllToleratesWritesByItsBody(t *testing.T) {
	const n = 500
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		values := fill(m, n)
		seen := map[int]bool{}
		for k, got := range m.All() {
			if seen[k] || k < n && got != values[k] {
				t.Fatalf("key %d came twice, or with a value that it no longer has", k)
			}
			if seen[k] = true; k >= n {
				continue
			}
			m.Delete(k)
			m.Store(n+k, got) // may take the slot just freed, and makes the table grow
			m.Store(k, got)
			values[(k+1)%n] = new(value)
			m.Store((k+1)%n, values[(k+1)%n])
		}
		for k := range n {
			if !seen[k] {
				t.Fatalf("key %d was not visited", k)
			}
		}
		visits := 0
		for range m.All() {
			visits++
			break
		}
		for range m.All() {
			visits++
			m.Clear()
		}
		if visits != 2 {
			t.Errorf("%d visits, want one before the break and one before Clear", visits)
		}
		runtime.KeepAlive(values)
	})
}
