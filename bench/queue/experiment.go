// Package queue is the experiment "queue": its cases, claims and lesson.
package queue

import (
	"cmp"
	_ "embed" // for the lesson
	"fmt"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/bench/internal/queueload"
	"github.com/fencebench/fencebench/internal/core/access"
	"github.com/fencebench/fencebench/internal/lab"
)

//go:embed lesson.md
var lesson string

//go:embed quoted.txt
var quoted string

// Experiment returns the lesson with its cases and claims.
func Experiment() lab.Experiment {
	return lab.Experiment{
		Name:   "queue",
		Title:  "A needless fence in a single-producer, single-consumer queue",
		Lesson: lesson, Quoted: quoted,
		Code: []lab.Excerpt{
			{File: "bench/internal/queueload/lookahead.go", Names: []string{"lookahead.Offer", "lookahead.Poll"}},
			{File: "bench/internal/queueload/variants.go", Names: []string{"publish"}},
			{File: "queue/side.go", Names: []string{"side.refresh"}},
		},
		Cases:  cases(),
		Claims: claims(),
		Parts: []lab.Part{
			{Label: "the queue", Case: caseName("release")},
			{Label: "the fences", Case: caseName("volatile"), Minus: caseName("release")},
		},
		Plots: []lab.Plot{
			{Title: "JCTools' algorithm with and without its fences", Cases: `^Queue/impl=lookahead`},
			{Title: "Throughput: time for each delivered element", Cases: `^Queue(Batch)?/`},
			{Title: "As the capacity grows", Cases: `^QueueCapacity/`, X: "capacity", XLabel: "capacity", LogX: true, LogY: true},
			{Title: "Round trip through two queues", Cases: `^QueueRoundTrip/`},
			{Title: "Nearly empty and nearly full: one side is slower", Cases: `^QueueSlow/`},
		},
		Java: lab.Listing{
			Title:    "JCTools 2.1.1 SpscArrayQueue.offer, with a full fence after each release store",
			Source:   "nitsanw, gist.github.com/nitsanw/db29b0193ac92136e0ce01e727bc6c1a",
			Machine:  "Graal; the listing names neither the JDK nor the CPU",
			Headline: "33.4% of samples follow the two fences",
			Shares: []lab.Share{
				{After: "the element's store", Percent: 22.58},
				{After: "the index's store", Percent: 10.80},
			},
		},
		Profile: caseName("lookaheadvolatile"), ProfileFences: 2,
		Litmus: []string{"message-passing"},
	}
}

func caseName(impl string) string { return "Queue/impl=" + impl }

func slowName(side, impl string) string {
	return fmt.Sprintf("QueueSlow/side=%s/impl=%s", side, impl)
}

func claims() []lab.Claim {
	impl := func(name string) []string { return []string{caseName(name)} }
	bothRegimes := func(name string) []string { return append(impl(name), slowName("producer", name)) }
	const cheapLock = "A channel's lock is cheap when its two goroutines share a core or take turns."
	return []lab.Claim{
		{
			Statement: "Volatile stores slow a port of JCTools' queue",
			Slow:      impl("lookaheadvolatile"), Fast: impl("lookahead"), Threshold: 1.5,
			Because:   "Each call has two fences, and one waits for a line that the other core also writes.",
			Otherwise: "The two CPUs may be threads of one core, which share their caches.",
		},
		{
			Statement: "Volatile stores slow the queue",
			Slow:      impl("volatile"), Fast: impl("release"),
			Because:   "Every call waits for its stores to leave the store buffer.",
			Otherwise: "Pacing keeps the cache lines local, and a fence on local lines is cheap on some CPUs.",
		},
		{
			Statement: "Without pacing the queue is slower",
			Slow:      bothRegimes("eager"), Fast: bothRegimes("release"),
			Because:   "Without a pause, the consumer reads the producer's index after every few elements, and each read takes a cache line from the producer.",
			Otherwise: "A line moves between these CPUs in less time than the producer spends on an element.",
		},
		{
			Statement: "Without padding the queue is slower",
			Slow:      impl("unpadded"), Fast: impl("release"),
			Because:   "Each call loads its index from a cache line that the other side keeps writing, and must wait for the line to come back.",
			Otherwise: "The two CPUs may be threads of one core, or each keeps the line for many calls.",
		},
		{
			Statement: "Without pacing or a cached index the queue is slower",
			Slow:      impl("uncached"), Fast: impl("release"), Threshold: 2,
			Because:   "Every call reads a line that the other core is writing.",
			Otherwise: "The two CPUs may be threads of one core, which share their caches.",
		},
		{
			Statement: "Offer and Poll beat a channel",
			Slow:      impl("channel"), Fast: impl("release"), Threshold: 10,
			Because:   "A channel takes a lock that both sides share for every element.",
			Otherwise: cheapLock,
		},
		{
			Statement: "Put and Take beat a channel",
			Slow:      impl("channel"), Fast: impl("blocking"), Threshold: 5,
			Because:   "A side pays for a fence only while the other side may be asleep.",
			Otherwise: cheapLock,
		},
		{
			Statement: "Batches of 256 beat a channel",
			Slow:      impl("channel"), Fast: []string{"QueueBatch/size=256"}, Threshold: 25,
			Because:   "A batch is one copy and one release store.",
			Otherwise: cheapLock,
		},
	}
}

// A variant is one value of the key impl.
type variant struct {
	name string
	open queueload.Opener
	skip string
}

func (q variant) newCase(load queueload.Load, byDefault bool) lab.Case {
	return q.gate(load.Case(q.name, q.open), byDefault)
}

// gate says when a case of the variant runs.
func (q variant) gate(c lab.Case, byDefault bool) lab.Case {
	c.Full, c.Skip = !byDefault, cmp.Or(needs.TwoCPUs(), q.skip)
	return c
}

func cases() []lab.Case {
	native := needs.NativeRelease()
	var (
		release   = variant{"release", queueload.Library, native}
		volatile  = variant{"volatile", queueload.Ring[access.Volatile, queueload.Paced, queueload.Padded], ""}
		channel   = variant{"channel", queueload.Channel, ""}
		selecting = variant{"select", queueload.Select, ""}
		blocking  = variant{"blocking", queueload.Blocking, native}
		unpadded  = variant{"unpadded", queueload.Ring[access.Release, queueload.Paced, queueload.Unpadded], native}
		eager     = variant{"eager", queueload.Ring[access.Release, queueload.Eager, queueload.Padded], native}
		uncached  = variant{"uncached", queueload.Ring[access.Release, queueload.Uncached, queueload.Padded], native}
		lookahead = variant{"lookahead", queueload.Lookahead[access.Release], native}
		fenced    = variant{"lookaheadvolatile", queueload.Lookahead[access.Volatile], ""}
	)

	var all []lab.Case
	for _, q := range []variant{release, volatile, channel, selecting, blocking, unpadded, eager, uncached, lookahead, fenced} {
		all = append(all, q.newCase(queueload.Throughput(), q.name != "select"))
	}
	for _, size := range []int{4, 16, 64, 256, 4096} {
		all = append(all, release.gate(queueload.BatchCase(size), size == 256))
	}
	for i, q := range []variant{release, blocking, channel, selecting, volatile, eager, lookahead} {
		all = append(all, q.newCase(queueload.RoundTrip(), i < 3))
	}
	for i, q := range []variant{release, channel, eager, lookahead, blocking} {
		for _, capacity := range []int{4, 64, 1024, 16384, 1 << 22} {
			all = append(all, q.newCase(queueload.AtCapacity(capacity), i < 2 && capacity == 64))
		}
	}
	for i, q := range []variant{release, eager, lookahead, channel, blocking} {
		all = append(all, q.newCase(queueload.SlowProducer(), i < 2), q.newCase(queueload.SlowConsumer(), i < 1))
	}
	for _, q := range []variant{release, eager, lookahead} {
		for _, interval := range queueload.Intervals {
			all = append(all, q.newCase(queueload.Delay(interval), false))
		}
	}
	return all
}
