package main

import (
	"slices"

	workiva "github.com/Workiva/go-datastructures/queue"
	"github.com/puzpuzpuz/xsync/v4"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/bench/internal/queueload"
	"github.com/fencebench/fencebench/internal/lab"
)

func queueExperiment() lab.Experiment {
	var (
		release  = []string{"Queue/impl=release"}
		blocking = []string{"Queue/impl=blocking"}
		batches  = []string{"QueueBatch/size=256"}
		channels = []string{"Queue/impl=channel", "Queue/impl=select"}
		slow     = "QueueSlow/side=producer/impl="
		trip     = "QueueRoundTrip/impl="
	)
	e := lab.Experiment{Name: "queue", Title: "queue.Queue against a channel, xsync and Workiva's ring"}

	ours := slices.Concat(release, blocking, batches, channels,
		[]string{slow + "release", slow + "channel", trip + "release", trip + "channel"})
	var needsTwoCPUs string
	for _, c := range lab.AllCases(bench.Experiments()) {
		if slices.Contains(ours, c.Name) {
			c.Full = false
			e.Cases = append(e.Cases, c)
		}
		if c.Name == channels[0] {
			needsTwoCPUs = c.Skip
		}
	}
	for _, peer := range []struct {
		name string
		open queueload.Opener
	}{{"xsync", openXsync}, {"workiva", openWorkiva}} {
		e.Cases = append(e.Cases,
			lab.Case{Name: "Queue/impl=" + peer.name, Skip: needsTwoCPUs,
				Timing: lab.Turns, Open: queueload.Throughput(peer.open, queueload.Capacity)},
			lab.Case{Name: slow + peer.name, Skip: needsTwoCPUs,
				Timing: lab.Turns, Open: queueload.Throughput(queueload.SlowProducer(peer.open), queueload.Capacity)},
			lab.Case{Name: trip + peer.name, Skip: needsTwoCPUs,
				Timing: lab.Turns, Open: queueload.RoundTrip(peer.open, queueload.Capacity)})
	}

	// Each claim is against the fastest of its peers.
	beats := func(statement string, fast, peers []string, threshold float64) lab.Claim {
		return lab.Claim{Statement: statement, Fast: fast, Slow: peers, Bound: lab.AllAtLeast, Threshold: threshold}
	}
	e.Claims = []lab.Claim{
		beats("Offer and Poll beat a channel", release, channels, 10),
		beats("Offer and Poll beat xsync", release, []string{"Queue/impl=xsync"}, 8),
		beats("Offer and Poll beat Workiva's ring", release, []string{"Queue/impl=workiva"}, lab.DefaultThreshold),
		beats("Batches of 256 beat a channel", batches, channels, 25),
		beats("Put and Take beat a channel", blocking, channels, 5),
		beats("Nearly empty, Offer and Poll beat every peer", []string{slow + "release"},
			[]string{slow + "channel", slow + "xsync", slow + "workiva"}, lab.DefaultThreshold),
	}
	return e
}

func openXsync(capacity int) queueload.Pipe { return xsyncPipe{xsync.NewSPSCQueue[int](capacity)} }

type xsyncPipe struct{ q *xsync.SPSCQueue[int] }

func (p xsyncPipe) Send(first, end int) int {
	return queueload.Send(first, end, func(v int) bool { return p.q.TryEnqueue(v) })
}

func (p xsyncPipe) Receive(first, end int) int {
	return queueload.Receive(first, end, func() (int, bool) { return p.q.TryDequeue() })
}

func openWorkiva(capacity int) queueload.Pipe {
	return workivaPipe{workiva.NewRingBuffer(uint64(capacity))}
}

// A workivaPipe carries only the low byte of each integer. The ring holds interface values,
// and a larger one would be allocated.
type workivaPipe struct{ q *workiva.RingBuffer }

func (p workivaPipe) Send(first, end int) int {
	return queueload.Send(first, end, func(v int) bool {
		ok, _ := p.q.Offer(uint8(v))
		return ok
	})
}

// Receive waits inside Get, because the ring has no call that fails at once when it is empty.
func (p workivaPipe) Receive(first, end int) int {
	for i := first; i < end; i++ {
		v, _ := p.q.Get()
		queueload.Check(int(v.(uint8)), int(uint8(i)))
	}
	return 0
}
