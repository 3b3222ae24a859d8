// Package locks is the experiment "locks": its cases, claims and lesson.
package locks

import (
	_ "embed"

	"github.com/fencebench/fencebench/bench/internal/needs"
	"github.com/fencebench/fencebench/internal/lab"
)

//go:embed lesson.md
var lesson string

//go:embed quoted.txt
var quoted string

// Experiment returns the lesson with its cases and claims.
func Experiment() lab.Experiment {
	return lab.Experiment{
		Name:   "locks",
		Title:  "What Go's own primitives pay",
		Lesson: lesson, Quoted: quoted,
		Code:   []lab.Excerpt{{File: "bench/locks/counters.go", Names: []string{"countByMutex", "countByAdd", "countByRelease"}}},
		Cases:  cases(needs.UsableCPUs()),
		Claims: claims(),
		Plots: []lab.Plot{
			{Title: "Adding 1 on one thread", Cases: `^Counter/.*/threads=1$`},
			{Title: "Adding 1 on each of two threads", Cases: `^Counter/.*/threads=2$`},
			{Title: "Adding 1 on every CPU", Cases: `^Counter/.*/threads=all$`},
			{Title: "As threads are added", Cases: `^Counter/.*/threads=\d+$`, X: "threads", XLabel: "threads", LogX: true, LogY: true},
			{Title: "Reading the counter", Cases: `^CounterRead/`},
		},
		Choices: lab.Choices{Title: "Which to use", By: "threads", Rows: []lab.Choice{
			{Label: "Release store", Case: "Counter/by=release", When: "Only one goroutine ever writes the value. Any number may read it."},
			{Label: "Atomic add", Case: "Counter/by=add", When: "Several goroutines add to one number. Start here for a counter."},
			{Label: "Compare-and-swap", Case: "Counter/by=cas", When: "The new value is one word that an add cannot compute, such as a maximum."},
			{Label: "sync.Mutex", Case: "Counter/by=mutex", When: "Several values must change together. Start here for anything but a counter."},
			{Label: "sync.RWMutex", Case: "Counter/by=rwmutex", When: "Writes are rare, and each reader holds the lock for a long time."},
			{Label: "Channel", Case: "Counter/by=channel", When: "You are handing work to another goroutine, or need to wait with select."},
			{Label: "Shards", Case: "Counter/by=shards", When: "Many goroutines add all the time, and the total is seldom read."},
		}},
		Profile: counting("mutex", 1), ProfileFences: 2,
	}
}

func claims() []lab.Claim {
	return []lab.Claim{{
		Statement: "A mutex that nobody else wants still costs more than an atomic add",
		Slow:      []string{counting("mutex", 1)},
		Fast:      []string{counting("add", 1)},
		Threshold: 1.5,
		Because:   "An atomic add has one locked instruction, and a mutex has two: one to lock and one to unlock. Each is a fence, though not all cost the same.",
		Otherwise: "This CPU overlaps one locked instruction with the next.",
	}, {
		Statement: "An atomic add is slower than a single writer's release store",
		Slow:      []string{counting("add", 1)},
		Fast:      []string{counting("release", 1)},
		Threshold: 1.5,
		Because:   "A single writer needs no locked instruction, because nobody can write between its load and its store.",
		Otherwise: "Each load waits for the store before it, and on this CPU that takes about as long as a locked instruction.",
	}, {
		Statement: "Writing under an RWMutex is slower than under a Mutex",
		Slow:      []string{counting("rwmutex", 1)},
		Fast:      []string{counting("mutex", 1)},
		Threshold: 1.5,
		Because:   "The writer takes a Mutex and also changes the count of readers twice, which makes four locked instructions.",
		Otherwise: "This CPU overlaps one locked instruction with the next.",
	}, {
		Statement: "A channel is slower than a mutex",
		Slow:      []string{counting("channel", 1)},
		Fast:      []string{counting("mutex", 1)},
		Threshold: 1.5,
		Because:   "A channel has a lock inside. The receive and the send each take it and release it, in a call to the runtime.",
		Otherwise: "Locked instructions are so cheap on this CPU that two more add little.",
	}, {
		Statement: "Two threads are slower on one counter than on a shard each",
		Slow:      []string{counting("add", 2)},
		Fast:      []string{counting("shards", 2)},
		Threshold: 1.5,
		Because:   "Only the core that owns a cache line can write to it, so the threads take turns, and wait while the line moves.",
		Otherwise: "The threads may be two hardware threads of one core, which share a cache, or may not have run at the same time.",
	}}
}
