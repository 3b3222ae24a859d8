package check_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/check"
	"github.com/fencebench/fencebench/internal/check/wire"
)

var (
	programs = flag.Int("programs", 100, "how many programs the reduction is tried on")
	patience = flag.Duration("patience", 100*time.Millisecond, "how long the search without it may take for each")
	seed     = flag.Uint64("seed", 1, "from which they are made")
)

const generatedPrelude = `package generated

import ("sync"; "testing"; "time"; "` + wire.Varhandle + `")

type world struct {
	cell [2]varhandle.Int32
	mu sync.Mutex
	rw sync.RWMutex
	once sync.Once
	count int32
	channel [2]chan int32
}

func bit(b bool) int32 { if b { return 1 }; return 0 }

var _ = time.Sleep

func run(t *testing.T, work ...func(w *world, see func(int32))) {
	w := &world{channel: [2]chan int32{make(chan int32), make(chan int32, 1)}}
	seen := make([][]int32, len(work))
	var wg sync.WaitGroup
	wg.Add(len(work) - 1)
	for i := 1; i < len(work); i++ {
		go func() { work[i](w, func(v int32) { seen[i] = append(seen[i], v) }); wg.Done() }()
	}
	work[0](w, func(v int32) { seen[0] = append(seen[0], v) })
	wg.Wait()
	t.Log(seen, w.cell[0].Load(), w.cell[1].Load(), w.count)
}
`

// In a statement, I is 0 or 1 and V is a value that no other statement has. Each family has those that act on each other.
var families = [][]string{
	{"w.cell[I].StoreRelease(V)", "w.cell[I].StoreRelease(V)", "see(w.cell[I].Load())", "see(w.cell[I].Load())", "w.cell[I].Store(V)", "varhandle.FullFence()"},
	{"w.cell[I].StoreRelease(V)", "see(bit(w.cell[I].CompareAndSwap(0, V)))", "see(w.cell[I].Add(1))", "if w.cell[I].Load() != 0 { w.cell[1-I].StoreRelease(0) }"},
	{"w.cell[I].StoreRelease(V)", "w.cell[I].Store(V)", "for w.cell[I].Load() < 0 {}", "w.cell[I].StoreRelease(-1); w.cell[I].StoreRelease(V)", "see(w.cell[I].Load())"},
	{"w.mu.Lock(); w.count++; see(w.count); w.mu.Unlock()", "if w.mu.TryLock() { w.count *= 2; w.mu.Unlock() } else { see(V) }", "w.once.Do(func() { see(V) })", "w.cell[I].StoreRelease(V)", "see(w.cell[I].Load())"},
	{"w.rw.Lock(); w.count += V; w.rw.Unlock()", "w.rw.RLock(); see(w.count); w.rw.RUnlock()", "if w.rw.TryRLock() { see(w.count); w.rw.RUnlock() }", "if w.rw.TryLock() { w.count *= 2; w.rw.Unlock() }"},
	{"select { case w.channel[I] <- V: see(1); default: }", "select { case v := <-w.channel[I]: see(v); default: }", "see(int32(len(w.channel[1])))",
		"select { case v := <-w.channel[I]: see(v); case w.channel[1-I] <- V: case <-time.After(time.Hour): see(-1) }", "w.cell[0].StoreRelease(V)", "see(w.cell[0].Load())"},
	{"select { case w.channel[I] <- V: case <-time.After(time.Millisecond): see(-1) }", "select { case v := <-w.channel[I]: see(v); case <-time.After(time.Hour): }", "see(w.cell[0].Add(1))"},
}

func generate(random *rand.Rand, family []string) (body string) {
	value := 0
	for _, statements := range [][]int{{2, 2}, {3, 1}, {1, 1, 1}}[random.IntN(3)] {
		body += "func(w *world, see func(int32)) {\n"
		for range statements {
			value++
			body += strings.NewReplacer("I]", fmt.Sprint(random.IntN(2), "]"), "V", fmt.Sprint(value)).Replace(family[random.IntN(len(family))]) + "\n"
		}
		body += "},\n"
	}
	return body
}

func TestTheReductionLosesNoOutcome(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 0))
	source, bodies := generatedPrelude, make([]string, *programs)
	for i := range bodies {
		bodies[i] = generate(random, families[i%len(families)])
		source += fmt.Sprintf("func Test%d(t *testing.T) {\nrun(t,\n%s)\n}\n", i, bodies[i])
	}
	write(t, "generated/generated_test.go", source)
	var reduced, all, whole int
	for i, s := range searchAll(t, "./generated", "", wire.Request{Logs: true}) {
		s.Request.Naive, s.Request.Time = true, *patience
		naive, err := check.Options{}.Search(t.Context(), s.Binary, s.Request)
		if err != nil {
			t.Fatal(err)
		}
		reduced, all = reduced+s.Test.Runs, all+naive.Test.Runs
		got, want := logs(s.Result), logs(naive.Result)
		if naive.Test.Verdict == wire.Incomplete { // what it did reach must still be there
			want = slices.Compact(slices.Sorted(slices.Values(append(want, got...))))
		} else {
			whole++
		}
		if s.Test.Verdict != wire.Passed || naive.Test.Failure != nil || !slices.Equal(got, want) {
			t.Errorf("%s\n%s %q\nwant %s %q", bodies[i], outcome(s.Test), got, outcome(naive.Test), want)
		}
	}
	if t.Logf("%d runs stand for %d; %d programs were compared in full", reduced, all, whole); reduced >= all || whole == 0 {
		t.Error("nothing was left out, so nothing was compared")
	}
}
