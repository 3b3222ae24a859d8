package queue_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fencebench/fencebench/queue"
)

func Example() {
	q, err := queue.New[string](1024)
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()

	go func() {
		defer q.Close()
		for _, word := range []string{"one", "two", "three"} {
			if q.Put(ctx, word) != nil {
				return
			}
		}
	}()

	for word := range q.All(ctx) {
		fmt.Println(word)
	}
	// Output:
	// one
	// two
	// three
}

func ExampleQueue_Offer() {
	q, err := queue.New[int](2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(q.Offer(0), q.Offer(1), q.Offer(2))
	for range 3 {
		fmt.Println(q.Poll())
	}
	// Output:
	// true true false
	// 0 true
	// 1 true
	// 0 false
}

func ExampleQueue_TakeBatch() {
	q, err := queue.New[int](5)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(q.OfferBatch([]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}), "of 10 fit")
	q.Close()

	batch := make([]int, 3)
	for {
		n, err := q.TakeBatch(context.Background(), batch)
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(batch[:n])
	}
	// Output:
	// 8 of 10 fit
	// [1 2 3]
	// [4 5 6]
	// [7 8]
	// queue: closed
}

// A consumer that polls tells an empty queue from a finished one with Drained.
func ExampleQueue_Drained() {
	q, err := queue.New[int](4)
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		q.OfferBatch([]int{1, 2, 3})
		q.Close()
	}()

	sum := 0
	for {
		if v, ok := q.Poll(); ok {
			sum += v
		} else if q.Drained() {
			break
		}
	}
	fmt.Println(sum)
	// Output: 6
}
