package refmap_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
	"github.com/fencebench/fencebench/refmap"
)

func TestBadOptionsAreErrors(t *testing.T) {
	for want, opts := range map[string][]refmap.Option{
		"MaxAge(0): give at least 1":  {refmap.Soft(), refmap.MaxAge(0)},
		"MaxAge(-1): give at least 1": {refmap.MaxAge(-1), refmap.Soft()},
		"add Soft()":                  {refmap.MaxAge(4)},
		"option 2 is nil":             {refmap.Soft(), nil},
	} {
		if m, err := refmap.New[int, value](opts...); m != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, %v; want an error with %q", m, err, want)
		}
	}
}

var sink *refmap.Map[int, value]

func TestNewAllocatesOnce(t *testing.T) {
	for name, construct := range map[string]func(){
		"weak": func() { sink, _ = refmap.New[int, value]() },
		"soft": func() { sink, _ = refmap.New[int, value](refmap.Soft()) },
	} {
		if n := testing.AllocsPerRun(100, construct); n != 1 {
			t.Errorf("%s: %v allocations, want 1", name, n)
		}
	}
}

func TestLoadDoesNotAllocate(t *testing.T) {
	v := new(value)
	keys := make([]string, 1000)
	for k := range keys {
		keys[k] = strings.Repeat("x", k%20) + strconv.Itoa(k)
	}
	for _, opts := range [][]refmap.Option{nil, {refmap.Soft()}} {
		ints, _ := refmap.New[int, value](opts...)
		names, _ := refmap.New[string, value](opts...)
		for k, name := range keys[:500] {
			ints.Store(k, v)
			names.Store(name, v)
		}
		n := testing.AllocsPerRun(20, func() {
			for k, name := range keys {
				_, a := ints.Load(k)
				if _, b := names.Load(name); a != (k < 500) || a != b {
					t.Fatalf("key %d: found %t and %t", k, a, b)
				}
			}
		})
		if n != 0 {
			t.Errorf("%v allocations in 2000 loads", n)
		}
	}
	runtime.KeepAlive(v)
}

func TestZeroValueInsideAnotherObjectIsCollectedWithIt(t *testing.T) {
	type owner struct {
		_     [3]int
		cache refmap.Map[*value, value]
	}
	o, key, live := new(owner), new(value), new(value)
	o.cache.Store(key, live)
	collected := make(chan struct{}, 1)
	runtime.AddCleanup(key, func(struct{}) { collected <- struct{}{} }, struct{}{})
	gctest.Collect(2)
	if len(collected) != 0 || o.cache.Len() != 1 {
		t.Fatal("the key went before its map")
	}
	gctest.Until(t, "the key is collected", func() bool { return len(collected) == 1 })
	runtime.KeepAlive(live)
}
