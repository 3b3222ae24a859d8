package varhandle_test

import (
	"flag"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"pgregory.net/rapid"

	"github.com/fencebench/fencebench/varhandle"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// atomicCell is what a cell shares with its namesake in sync/atomic.
type atomicCell[V any] interface {
	Load() V
	Store(V)
	CompareAndSwap(old, next V) bool
	Swap(V) V
}

type arithmetic[V any] interface {
	Add(V) V
	And(V) V
	Or(V) V
}

type cell[V any] interface {
	atomicCell[V]
	LoadPlain() V
	LoadOpaque() V
	LoadAcquire() V
	StorePlain(V)
	StoreOpaque(V)
	StoreRelease(V)
}

// actsAs checks that on one goroutine a cell, in every mode, does what its namesake does.
func actsAs[V comparable](t *rapid.T, c cell[V], model atomicCell[V], values *rapid.Generator[V]) {
	stores := []func(V){c.StorePlain, c.StoreOpaque, c.StoreRelease, c.Store}
	alike := func(method, modelMethod func(V) V) func(*rapid.T) {
		return func(t *rapid.T) {
			v := values.Draw(t, "value")
			if got, want := method(v), modelMethod(v); got != want {
				t.Fatalf("%T returned %v, want %v", c, got, want)
			}
		}
	}
	actions := map[string]func(*rapid.T){
		"store": func(t *rapid.T) {
			v := values.Draw(t, "value")
			stores[rapid.IntRange(0, 3).Draw(t, "mode")](v)
			model.Store(v)
		},
		"swap": alike(c.Swap, model.Swap),
		"compare and swap": func(t *rapid.T) {
			old, next := rapid.OneOf(rapid.Just(model.Load()), values).Draw(t, "old"), values.Draw(t, "next")
			if got, want := c.CompareAndSwap(old, next), model.CompareAndSwap(old, next); got != want {
				t.Fatalf("%T returned %v, want %v", c, got, want)
			}
		},
		"": func(t *rapid.T) {
			want := model.Load()
			if got := [4]V{c.LoadPlain(), c.LoadOpaque(), c.LoadAcquire(), c.Load()}; got != [4]V{want, want, want, want} {
				t.Fatalf("%T holds %v, want %v", c, got, want)
			}
		},
	}
	if model, ok := model.(arithmetic[V]); ok {
		c := c.(arithmetic[V])
		actions["add"], actions["and"], actions["or"] = alike(c.Add, model.Add), alike(c.And, model.And), alike(c.Or, model.Or)
	}
	t.Repeat(actions)
}

func TestCellsActAsTheirNamesakes(t *testing.T) {
	pointers := rapid.SampledFrom([]*string{nil, new("a"), new("b")})
	rapid.Check(t, func(t *rapid.T) {
		actsAs(t, new(varhandle.Bool), new(atomic.Bool), rapid.Bool())
		actsAs(t, new(varhandle.Int32), new(atomic.Int32), rapid.Int32())
		actsAs(t, new(varhandle.Int64), new(atomic.Int64), rapid.Int64())
		actsAs(t, new(varhandle.Uint32), new(atomic.Uint32), rapid.Uint32())
		actsAs(t, new(varhandle.Uint64), new(atomic.Uint64), rapid.Uint64())
		actsAs(t, new(varhandle.Uintptr), new(atomic.Uintptr), rapid.Uintptr())
		actsAs(t, new(varhandle.Pointer[string]), new(atomic.Pointer[string]), pointers)
	})
}

// A cell may point to the struct that holds it.
type node struct{ _ varhandle.Pointer[node] }

// This also fails when a new Go gives a sync/atomic type another method.
func TestCellsHaveTheLayoutAndMethodsOfTheirNamesakes(t *testing.T) {
	for ours, theirs := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[varhandle.Bool]():          reflect.TypeFor[atomic.Bool](),
		reflect.TypeFor[varhandle.Int32]():         reflect.TypeFor[atomic.Int32](),
		reflect.TypeFor[varhandle.Int64]():         reflect.TypeFor[atomic.Int64](),
		reflect.TypeFor[varhandle.Uint32]():        reflect.TypeFor[atomic.Uint32](),
		reflect.TypeFor[varhandle.Uint64]():        reflect.TypeFor[atomic.Uint64](),
		reflect.TypeFor[varhandle.Uintptr]():       reflect.TypeFor[atomic.Uintptr](),
		reflect.TypeFor[varhandle.Pointer[node]](): reflect.TypeFor[atomic.Pointer[node]](),
	} {
		if ours.Size() != theirs.Size() || ours.FieldAlign() != theirs.FieldAlign() || ours.Comparable() != theirs.Comparable() {
			t.Errorf("%v has size %d and alignment %d, want %d and %d, and to be as comparable",
				ours, ours.Size(), ours.FieldAlign(), theirs.Size(), theirs.FieldAlign())
		}
		for method, want := range reflect.New(theirs).Methods() {
			if got := reflect.New(ours).MethodByName(method.Name); !got.IsValid() || got.Type() != want.Type() {
				t.Errorf("%v lacks the method %s %v", ours, method.Name, want.Type())
			}
		}
	}
}

func TestAddLosesNothing(t *testing.T) {
	var c varhandle.Uint64
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 50_000 {
				c.Add(3)
			}
		})
	}
	wg.Wait()
	if got := c.Add(^uint64(0)); got != 599_999 {
		t.Errorf("the sum less one is %d", got)
	}
}

// The stores go through unsafe.Pointer, which must hide nothing from escape analysis.
func TestStoredPointersOutliveTheirFrame(t *testing.T) {
	cells := new([3]varhandle.Pointer[[4]int])
	storeLocals(cells)
	for i := range cells {
		w := weak.Make(cells[i].Load())
		runtime.GC()
		if got := w.Value(); got == nil || *got != [4]int{i + 1} {
			t.Errorf("cell %d holds %v", i, got)
		}
	}
	runtime.KeepAlive(cells)
}

//go:noinline
func storeLocals(cells *[3]varhandle.Pointer[[4]int]) {
	a, b, c := [4]int{1}, [4]int{2}, [4]int{3}
	cells[0].StorePlain(&a)
	cells[1].StoreOpaque(&b)
	cells[2].StoreRelease(&c)
}

func TestVetReportsACopiedCell(t *testing.T) {
	if testing.Short() {
		t.Skip("runs go vet, which emulators cannot")
	}
	out, err := exec.CommandContext(t.Context(), "go", "vet", "./testdata/copied").CombinedOutput()
	for _, name := range []string{"flag", "int32s", "int64s", "uint32s", "uint64s", "address", "pointer"} {
		if !strings.Contains(string(out), "assignment copies lock value to "+name) {
			t.Errorf("go vet (%v) did not report the copy to %s:\n%s", err, name, out)
		}
	}
}
