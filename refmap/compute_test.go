package refmap_test

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/fencebench/fencebench/refmap"
)

// A race is one computation of key 1 that is held up, and callers who wait for it.
// synctest.Wait returns when all of them are blocked or done, so nothing here depends on timing.
type race struct {
	m       *refmap.Map[int, value]
	release chan struct{}
	first   result
	waiters [3]result
	retries atomic.Int32 // runs of a waiter's own function
	retried *value       // what that function returns
}

type result struct {
	value    *value
	err      error
	panicked any
	returned bool
}

func (r *race) call(out *result, f func() (*value, error)) {
	defer func() { out.panicked = recover() }()
	out.value, out.err = r.m.LoadOrCompute(1, f)
	out.returned = true
}

func eachRace(t *testing.T, compute func() (*value, error), test func(*testing.T, *race)) {
	each(t, func(t *testing.T, v variant) {
		synctest.Test(t, func(t *testing.T) {
			r := &race{m: build[int, value](v), release: make(chan struct{}), retried: new(value)}
			go r.call(&r.first, func() (*value, error) {
				<-r.release
				return compute()
			})
			synctest.Wait()
			for i := range r.waiters {
				go r.call(&r.waiters[i], func() (*value, error) { //nolint:unparam // call fixes the signature
					r.retries.Add(1)
					return r.retried, nil
				})
			}
			synctest.Wait()
			test(t, r)
		})
	})
}

func (r *race) finish() {
	close(r.release)
	synctest.Wait()
}

func (r *race) want(t *testing.T, first, waiters result, retries int32, stored *value) {
	t.Helper()
	if r.first != first || r.waiters != [3]result{waiters, waiters, waiters} || r.retries.Load() != retries {
		t.Fatalf("got %+v and %+v with %d retries; want %+v and %+v with %d", r.first, r.waiters, r.retries.Load(), first, waiters, retries)
	}
	wantLoad(t, r.m, 1, stored)
}

func got(v *value) result { return result{value: v, returned: true} }

func returning(v *value, err error) func() (*value, error) {
	return func() (*value, error) { return v, err }
}

func TestComputeRunsOnceAndBlocksNoOtherKey(t *testing.T) {
	computed := new(value)
	eachRace(t, returning(computed, nil), func(t *testing.T, r *race) {
		wantLoad(t, r.m, 1, nil)
		wantLen(t, r.m, 0)
		for k := 2; k < 200; k++ {
			must(r.m.LoadOrCompute(k, returning(computed, nil)))
			r.m.Delete(k)
		}
		if r.m.CompareAndSwap(1, nil, new(value)) || r.m.CompareAndDelete(1, nil) {
			t.Error("a comparison with a key that has no value succeeded")
		}
		r.finish()
		r.want(t, got(computed), got(computed), 0, computed)
	})
}

func TestComputeSharesAnErrorOrNilAndStoresNeither(t *testing.T) {
	for name, compute := range map[string]func() (*value, error){"error": returning(new(value), errFailed), "nil": returning(nil, nil)} {
		_, err := compute()
		t.Run(name, func(t *testing.T) {
			eachRace(t, compute, func(t *testing.T, r *race) {
				r.finish()
				r.want(t, result{err: err, returned: true}, result{err: err, returned: true}, 0, nil)
				wantLen(t, r.m, 0)
				if v := must(r.m.LoadOrCompute(1, returning(r.retried, nil))); v != r.retried {
					t.Errorf("a later call got %p, want its own value", v)
				}
			})
		})
	}
}

func TestComputePanicReachesOnlyItsCaller(t *testing.T) {
	eachRace(t, func() (*value, error) { panic("boom") }, func(t *testing.T, r *race) {
		r.finish()
		r.want(t, result{panicked: "boom"}, got(r.retried), 1, r.retried)
	})
}

func TestComputeSurvivesGoexit(t *testing.T) {
	eachRace(t, func() (*value, error) { runtime.Goexit(); return nil, errFailed }, func(t *testing.T, r *race) {
		r.finish()
		r.want(t, result{}, got(r.retried), 1, r.retried)
	})
}

func TestValueStoredDuringComputeWins(t *testing.T) {
	stored := new(value)
	for name, write := range map[string]func(*refmap.Map[int, value]){
		"Store":       func(m *refmap.Map[int, value]) { m.Store(1, stored) },
		"LoadOrStore": func(m *refmap.Map[int, value]) { m.LoadOrStore(1, stored) },
		"Swap":        func(m *refmap.Map[int, value]) { m.Swap(1, stored) },
	} {
		t.Run(name, func(t *testing.T) {
			eachRace(t, returning(new(value), nil), func(t *testing.T, r *race) {
				write(r.m)
				synctest.Wait()
				r.want(t, result{}, got(stored), 0, stored)
				r.finish()
				r.want(t, got(stored), got(stored), 0, stored)
			})
		})
	}
}

func TestFailureAfterStoreReachesOnlyItsCaller(t *testing.T) {
	stored := new(value)
	eachRace(t, returning(nil, errFailed), func(t *testing.T, r *race) {
		r.m.Store(1, stored)
		r.finish()
		r.want(t, result{err: errFailed, returned: true}, got(stored), 0, stored)
	})
}

func TestResultIsNotStoredAfterInvalidation(t *testing.T) {
	stale, fresh := new(value), new(value)
	for name, invalidate := range map[string]func(*refmap.Map[int, value]){
		"Delete":        func(m *refmap.Map[int, value]) { m.Delete(1) },
		"StoreNil":      func(m *refmap.Map[int, value]) { m.Store(1, nil) },
		"LoadAndDelete": func(m *refmap.Map[int, value]) { m.LoadAndDelete(1) },
		"Clear":         (*refmap.Map[int, value]).Clear,
	} {
		t.Run(name, func(t *testing.T) {
			eachRace(t, returning(stale, nil), func(t *testing.T, r *race) {
				invalidate(r.m)
				// A later caller starts afresh, and the earlier computation ends in the middle of this one.
				must(r.m.LoadOrCompute(1, func() (*value, error) {
					r.finish()
					r.want(t, got(stale), got(stale), 0, nil)
					return fresh, nil
				}))
				wantLoad(t, r.m, 1, fresh)
			})
		})
	}
}

func TestComputeMayUseTheMap(t *testing.T) {
	each(t, func(t *testing.T, v variant) {
		m := build[int, value](v)
		var computed []*value
		var fibonacci func(int) int
		fibonacci = func(n int) int {
			return must(m.LoadOrCompute(n, func() (*value, error) {
				wantLoad(t, m, n, nil)
				v := &value{id: n}
				if n > 1 {
					v.id = fibonacci(n-1) + fibonacci(n-2)
				}
				computed = append(computed, v)
				return v, nil
			})).id
		}
		if got := fibonacci(40); got != 102334155 || len(computed) != 41 {
			t.Errorf("got %d from %d computations, want 102334155 from 41", got, len(computed))
		}
		own := new(value)
		if got, err := m.LoadOrCompute(-1, func() (*value, error) { m.Store(-1, own); return new(value), nil }); got != own || err != nil {
			t.Errorf("got %p, %v; want the value that the function stored", got, err)
		}
		if _, err := m.LoadOrCompute(-2, func() (*value, error) { return m.LoadOrCompute(-3, returning(nil, errFailed)) }); !errors.Is(err, errFailed) {
			t.Errorf("got %v, want the inner error", err)
		}
	})
}
