package refmap_test

import (
	"flag"
	"fmt"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/fencebench/fencebench/internal/testkit/gctest"
	"github.com/fencebench/fencebench/refmap"
)

var (
	soakTime  = flag.Duration("soak", 0, "how long each part of TestSoak writes; it is skipped without this")
	soakBytes = flag.Int("soak.bytes", 64, "the size of TestSoak's values")
)

// A soaking is what eight writers of unkept values did to the process.
type soaking struct {
	stores int
	peak   int64     // of the memory that counts against a limit
	live   [3]uint64 // the peak of the live heap in each third of the time
	pause  time.Duration
}

func soak(m *refmap.Map[int, byte]) (s soaking) {
	const writers = 8
	batch := max(1, min(1024, 1<<20 / *soakBytes))
	var mu sync.Mutex
	start := time.Now()
	last := start
	note := func() (more bool) {
		mu.Lock()
		defer mu.Unlock()
		now := time.Now()
		third := min(3*now.Sub(start) / *soakTime, 2)
		s.stores += batch
		s.peak = max(s.peak, inUse())
		s.live[third] = max(s.live[third], gctest.Metric("/gc/heap/live:bytes"))
		s.pause, last = max(s.pause, now.Sub(last)), now
		return now.Sub(start) < *soakTime && s.peak < 3<<30 // a map that grows must not take the machine with it
	}
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := 1; i%batch != 0 || note(); i++ {
				m.Store(i*writers+w, &make([]byte, *soakBytes)[0])
			}
		})
	}
	wg.Wait()
	return s
}

// The parts go from the least memory to the most, because the runtime never returns that of its records.
func TestSoak(t *testing.T) {
	if *soakTime <= 0 {
		t.Skip("takes minutes: run `make soak`")
	}
	for _, kind := range []string{"weak", "soft"} {
		for _, limit := range []int64{256 << 20, math.MaxInt64} {
			name := kind + " with no limit"
			if limit != math.MaxInt64 {
				name = fmt.Sprintf("%s under %d MiB", kind, limit>>20)
			}
			t.Run(name, func(t *testing.T) {
				setCollector(t, 100, limit)
				m := new(refmap.Map[int, byte])
				if kind == "soft" {
					m = newSoft[byte](t)
				}
				s := soak(m)
				t.Logf("peak %d MiB; live heap by thirds %d, %d and %d MiB; %d stores; longest pause %v",
					s.peak>>20, s.live[0]>>20, s.live[1]>>20, s.live[2]>>20, s.stores, s.pause.Round(time.Millisecond))
				if float64(s.peak) > min(1.1*float64(limit), 3<<30) {
					t.Error("memory passed its bound")
				}
				if s.live[2] > max(s.live[0], s.live[1])*5/4+8<<20 {
					t.Error("the live heap was still rising")
				}
			})
		}
	}
}
