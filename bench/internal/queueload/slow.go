package queueload

// workSteps is the length of the chain of multiplications that a slow side works through
// for each element.
const workSteps = 8

// SlowProducer returns pipes whose producer works on each element, so that they run nearly empty.
func SlowProducer(open func(capacity int) Pipe) func(capacity int) Pipe {
	return func(capacity int) Pipe { return slowProducer{open(capacity)} }
}

// SlowConsumer returns pipes whose consumer works on each element, so that they run nearly full.
func SlowConsumer(open func(capacity int) Pipe) func(capacity int) Pipe {
	return func(capacity int) Pipe { return slowConsumer{open(capacity)} }
}

type (
	slowProducer struct{ Pipe }
	slowConsumer struct{ Pipe }
)

func (p slowProducer) Send(first, end int) int    { return slowly(first, end, p.Pipe.Send) }
func (p slowConsumer) Receive(first, end int) int { return slowly(first, end, p.Pipe.Receive) }

// slowly moves one element at a time. The indirect call is part of the work, and is the same
// for every queue.
func slowly(first, end int, move func(first, end int) int) (failed int) {
	product := 1
	for i := first; i < end; i++ {
		failed += move(i, i+1)
		for range workSteps {
			product *= product
		}
	}
	Check(product, 1)
	return failed
}
