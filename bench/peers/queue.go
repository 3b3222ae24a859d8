package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/bench/internal/queueload"
	"github.com/fencebench/fencebench/internal/lab"
)

// A way is one queue, driven in one way. A peer has a way for each back-off that its documentation
// or its own benchmarks use, and a claim is against the fastest of them.
type way struct {
	impl string
	open queueload.Opener
	skip string
}

// A queueTable gathers cases and claims.
type queueTable struct{ lab.Experiment }

func queueExperiment() lab.Experiment {
	t := queueTable{lab.Experiment{Name: "queue", Title: "queue.Queue against a channel, xsync, Workiva's ring and Rust's rtrb"}}
	t.addPolling()
	t.addPipelines()
	t.addIdle()
	return t.Experiment
}

// add adds a case for each way, unless it is there already, and returns the names.
func (t *queueTable) add(load queueload.Load, ways ...way) (names []string) {
	for _, w := range ways {
		c := load.Case(w.impl, w.open)
		c.Skip = cmp.Or(needs.TwoCPUs(), w.skip)
		if !slices.ContainsFunc(t.Cases, func(other lab.Case) bool { return other.Name == c.Name }) {
			t.Cases = append(t.Cases, c)
		}
		names = append(names, c.Name)
	}
	return names
}

// beats claims that ours is at least threshold times as good as the best of theirs.
func (t *queueTable) beats(statement string, load queueload.Load, ours way, theirs []way, threshold float64) {
	t.Claims = append(t.Claims, lab.Claim{
		Statement: statement, Fast: t.add(load, ours), Slow: t.add(load, theirs...),
		Bound: lab.AllAtLeast, Threshold: threshold, Unit: load.Unit,
	})
}

func (t *queueTable) addPolling() {
	var (
		release  = way{"release", queueload.Library, needs.NativeRelease()}
		blocking = way{"blocking", queueload.Blocking, needs.NativeRelease()}
		channels = []way{{"channel", queueload.Channel, ""}, {"select", queueload.Select, ""}}
		xsync    = []way{{"xsync", openXsync, ""}, {"xsyncyield", openXsyncYielding, ""}}
		workiva  = []way{{"workiva", openWorkiva, ""}, {"workivaput", openWorkivaBlocking, ""}}
		rtrb     = []way{
			{"rtrb", openRtrb(retryAtOnce), withoutRtrb},
			{"rtrbspin", openRtrb(spinHint), withoutRtrb},
			{"rtrbyield", openRtrb(yieldThread), withoutRtrb},
		}
		inGo  = slices.Concat(channels[:1], xsync, workiva)
		large = queueload.Throughput()
	)
	t.beats("Offer and Poll beat a channel", large, release, channels, 10)
	t.beats("Offer and Poll beat xsync", large, release, xsync, 8)
	t.beats("Offer and Poll beat Workiva's ring", large, release, workiva, lab.DefaultThreshold)
	t.beats("Put and Take beat a channel", large, blocking, channels, 5)
	batch := queueload.BatchCase(256)
	batch.Skip = cmp.Or(needs.TwoCPUs(), release.skip)
	t.Cases = append(t.Cases, batch)
	t.Claims = append(t.Claims, lab.Claim{
		Statement: "Batches of 256 beat a channel",
		Fast:      []string{batch.Name}, Slow: t.add(large, channels...), Bound: lab.AllAtLeast, Threshold: 25,
	})
	t.beats("Nearly empty, Offer and Poll beat every peer in Go", queueload.SlowProducer(), release, inGo, lab.DefaultThreshold)

	const speed = "Offer and Poll are faster than rtrb at capacity %d"
	for _, target := range queueload.Targets() {
		t.beats(fmt.Sprintf(speed, target.Capacity), target.Load, release, rtrb, target.Lead)
	}

	t.beats("A round trip is quicker than rtrb's", queueload.RoundTrip(), release, rtrb, queueload.RoundTripLead)
	t.add(queueload.RoundTrip(), inGo...)
	for _, interval := range queueload.Intervals {
		t.beats(fmt.Sprintf("With an element every %v, the 99th percentile of delay is nearly as short as rtrb's", interval),
			queueload.Delay(interval), release, rtrb, queueload.DelayLead)
	}
}

// addPipelines sets Put and Take, under a context that could be cancelled, against a channel's
// plain send and receive, which could not.
func (t *queueTable) addPipelines() {
	mean := lab.Claim{Statement: "Put and Take beat a channel in pipelines, as a geometric mean", Threshold: 2}
	for _, procs := range []int{1, 2} {
		for _, s := range shapes {
			for _, capacity := range []int{1, 16, 256, 4096} {
				t.beats(fmt.Sprintf("Put and Take keep up with a channel: %s, capacity %d, GOMAXPROCS %d", s.label, capacity, procs),
					pipelines(capacity, s, procs), way{"blocking", queueload.Blocking, ""}, []way{{"channel", queueload.Channel, ""}}, 1)
				claim := t.Claims[len(t.Claims)-1]
				mean.Fast, mean.Slow = append(mean.Fast, claim.Fast...), append(mean.Slow, claim.Slow...)
			}
		}
	}
	t.Claims = append(t.Claims, mean)
}

func (t *queueTable) addIdle() {
	names := t.add(idle(), way{"blocking", queueload.Blocking, withoutProcessCPU}, way{"channel", queueload.Channel, withoutProcessCPU})
	for _, m := range []struct{ statement, unit string }{
		{"Nearly idle queues use little more CPU time than channels", cpuTime},
		{"Nearly idle queues have little more delay than channels, at the 99th percentile", queueload.TailDelay},
	} {
		t.Claims = append(t.Claims, lab.Claim{
			Statement: m.statement, Slow: names[:1], Fast: names[1:], Unit: m.unit, Bound: lab.AtMost, Threshold: 1.5,
		})
	}
}
