package store

import "github.com/fencebench/fencebench/internal/lab"

// traces runs the litmus test store-buffering without the fence and with it. The steps of the two are alike up to the loads.
func traces() []lab.Trace {
	type state = [2]string
	const zeros, half, ones = "x=0 y=0", "x=1 y=0", "x=1 y=1"
	one, both, other := state{"x=1", ""}, state{"x=1", "y=1"}, state{"", "y=1"}
	return []lab.Trace{{
		Title: "With release stores, both threads can load 0",
		Intro: "Each thread stores 1 in a cell of its own, and then loads the other thread's cell. Watch the store buffers.",
		Moral: "Each load ran while the other thread's store was still in its buffer. So the outcome is `r0=0 r1=0`.",
		Code:  [2][]string{{"x.StoreRelease(1)", "r0 = y.LoadAcquire()"}, {"y.StoreRelease(1)", "r1 = x.LoadAcquire()"}},
		Steps: []lab.Step{
			{Action: "Nothing has run yet", Memory: zeros},
			{Action: "Thread 0 puts x=1 in its store buffer", Done: [2]int{1, 0}, Buffers: one, Memory: zeros},
			{Action: "Thread 1 puts y=1 in its store buffer", Done: [2]int{1, 1}, Buffers: both, Memory: zeros},
			{Action: "Thread 0 loads y=0 from memory", Done: [2]int{2, 1}, Buffers: both, Loaded: state{"r0=0", ""}, Memory: zeros},
			{Action: "Thread 1 loads x=0 from memory", Done: [2]int{2, 2}, Buffers: both, Loaded: state{"r0=0", "r1=0"}, Memory: zeros},
			{Action: "x=1 leaves its buffer for memory, too late", Done: [2]int{2, 2}, Buffers: other, Loaded: state{"r0=0", "r1=0"}, Memory: half},
			{Action: "y=1 leaves its buffer for memory, too late", Done: [2]int{2, 2}, Loaded: state{"r0=0", "r1=0"}, Memory: ones},
		},
	}, {
		Title: "The cure: the same steps with the fence",
		Intro: "`Store` is a volatile store, so it is also a fence. The threads start as they did before.",
		Moral: "Neither thread can load until its own store is in memory. So whichever loads last must see the other's 1, " +
			"and `r0=0 r1=0` cannot happen. The wait in steps 3 and 4 is the cost that this lesson measures.",
		Code: [2][]string{{"x.Store(1)", "r0 = y.Load()"}, {"y.Store(1)", "r1 = x.Load()"}},
		Steps: []lab.Step{
			{Action: "Nothing has run yet", Memory: zeros},
			{Action: "Thread 0 puts x=1 in its store buffer", Done: [2]int{1, 0}, Buffers: one, Memory: zeros},
			{Action: "Thread 1 puts y=1 in its store buffer", Done: [2]int{1, 1}, Buffers: both, Memory: zeros},
			{Action: "Thread 0 may not load yet: its fence waits until x=1 is in memory", Done: [2]int{1, 1}, Buffers: other, Memory: half},
			{Action: "Thread 1 may not load yet: its fence waits until y=1 is in memory", Done: [2]int{1, 1}, Memory: ones},
			{Action: "Thread 0 loads y=1 from memory", Done: [2]int{2, 1}, Loaded: state{"r0=1", ""}, Memory: ones},
			{Action: "Thread 1 loads x=1 from memory", Done: [2]int{2, 2}, Loaded: state{"r0=1", "r1=1"}, Memory: ones},
		},
	}}
}
