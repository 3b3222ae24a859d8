// Package queue provides a bounded queue from one goroutine to another.
//
// # When to use it
//
// Use it between two stages of a pipeline that pass millions of small elements a second, and give
// it room for hundreds of them or more. Use a channel if there are several producers or consumers,
// or if you need select. Two producers or two consumers at once corrupt the queue; the race
// detector reports them.
//
// A loop that retries Offer or Poll needs a CPU for each side. Put and Take work anywhere, and
// every mix of the single, batch and blocking calls is allowed.
//
// # Design
//
// The queue is a ring with two indices, each written by one side and on a cache line of its
// own. A side publishes its index with a release store from package varhandle, which on
// x86-64 is a plain MOV where sync/atomic would add a full fence. Offer and Poll inline into
// the caller's loop.
//
// What remains is the cost of moving cache lines between cores. Each side therefore keeps a
// copy of the other's index, and reads the real one only when the copy runs out. That alone
// collapses once one side catches up, because its reads slow the other side and so keep it
// caught up. Here a side that has used up a short run of slots pauses before its next read, so
// that the next run is longer. The pause lasts some tens of nanoseconds, or a few microseconds while
// a timed trial shows that this moves elements faster. No pause follows a single slot or a failed
// call, so a lone message is not delayed.
//
// A lone message moves two lines, the index's and the slot's. A consumer that keeps polling an
// empty queue asks for both at once, so the message takes about as long as one line does.
//
// Put and Take park the goroutine, and the other side wakes it. No timer is involved, so an idle
// queue uses no CPU. A wake-up that cannot be missed needs a fence on the waking side, so that
// side fences while the other may park. After 4096 calls the fences stop. A goroutine that has to
// park after that first turns them on again, with a barrier that reaches every thread: membarrier
// on Linux, FlushProcessWriteBuffers on Windows, and otherwise a brief stop of the world.
//
// Under [testing/synctest], a goroutine that waits is durably blocked, and must be woken from its
// own bubble. A queue may outlive a bubble. But one that has waited hundreds of times outside
// bubbles, and then waits in one under the same context, is like a channel made outside the bubble.
//
// # Allocation
//
// No call allocates for an element of up to 128 KiB. Go keeps any larger variable on the heap, so
// move such elements with the batch calls, which copy from slice to slice, or queue pointers.
//
// # Memory model
//
// Adding an element happens before the call that removes it returns, as with a channel.
// Offer is no fence, though: the element may reach the consumer a moment after Offer returns.
// Where [varhandle.NativeRelease] is false, the stores are those of sync/atomic and only the
// speed changes.
//
// [varhandle.NativeRelease]: https://pkg.go.dev/github.com/fencebench/fencebench/varhandle#NativeRelease
package queue
