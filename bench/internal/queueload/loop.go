// Package queueload is the work that every queue is timed on: one goroutine sends the
// integers in order, and another checks them.
package queueload

// Capacity is that of the JCTools listing.
const Capacity = 262144

// A Pipe is a queue with its two loops. Each call moves the integers from first up to but
// not including end, and returns the number of calls on the queue that failed.
type Pipe interface {
	Send(first, end int) (failed int)
	Receive(first, end int) (failed int)
}

// A Relay is a pipe whose calls block, so that it can join the stages of a pipeline.
type Relay interface {
	Pipe
	// Forward moves n elements to the next pipe, which is of the same kind.
	Forward(n int, next Pipe)
}

// An Opener makes an empty pipe.
type Opener func(capacity int) Pipe

// Send is the producer's loop. It inlines, and so does a function literal passed to it:
// the result is the loop that a user would write, with no indirect call.
func Send(first, end int, offer func(int) bool) (failed int) {
	for i := first; i < end; {
		if offer(i) {
			i++
		} else {
			failed++
		}
	}
	return failed
}

// Receive is the consumer's loop, and inlines as [Send] does.
func Receive(first, end int, poll func() (int, bool)) (failed int) {
	for i := first; i < end; {
		if v, ok := poll(); ok {
			Check(v, i)
			i++
		} else {
			failed++
		}
	}
	return failed
}

// Check panics unless the element is the one that was due.
func Check(got, want int) {
	if got != want {
		panic("queue benchmark: an element arrived out of order")
	}
}
