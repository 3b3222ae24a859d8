// Package queueload is the work that every queue is timed on: one goroutine sends the
// integers in order, another checks them, and neither backs off.
package queueload

// Capacity is that of the JCTools listing.
const Capacity = 262144

// A Pipe is a queue with its two loops. Each call moves the integers from first up to but
// not including end, and returns the number of calls on the queue that failed.
type Pipe interface {
	Send(first, end int) (failed int)
	Receive(first, end int) (failed int)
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
