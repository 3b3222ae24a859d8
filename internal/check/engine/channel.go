package engine

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// A channel stands in for one of the runtime's, which stays as it was when the run began.
type channel struct {
	*object
	address  uintptr
	element  reflect.Type
	capacity int
	queue    []message
	freed    []clock // for each place that a receiver has emptied, what its next sender learns
	sent     int
	closed   bool
	parked   [2][]*offer // by direction
	ready    uint32      // a bit for each direction that can go on without parking
}

type direction uint8

const (
	receiving direction = iota
	sending
)

type message struct {
	data  []byte
	knows clock
}

// An offer is one case of a select. A send or a receive is a select with one case.
type offer struct {
	*channel
	direction direction
	selection *selection
	message
}

type selection struct {
	thread *thread
	offers []offer
	taken  *offer
	open   bool // false if the case was taken since its channel is closed
}

// runtimeCase is the runtime's scase.
type runtimeCase struct{ channel, element unsafe.Pointer }

func (t *thread) channel(p unsafe.Pointer) *channel {
	o := t.object(p)
	if o.channel == nil {
		length, capacity, closed, timed, ofType := describeChannel(p)
		if timed {
			r.refuse("it uses a timer that was made before the test")
		}
		c := &channel{object: o, address: uintptr(p), element: reflect.TypeOf(ofType), capacity: capacity, closed: closed, sent: length}
		for i := range uint(length) {
			c.queue = append(c.queue, message{data: bytesAt(channelElement(p, i), c.element.Size())})
		}
		o.channel, o.state = c, &c.ready
		c.update()
	}
	return o.channel
}

func (c *channel) update() {
	c.ready = 0
	if c.closed || len(c.queue) > 0 || len(c.parked[sending]) > 0 {
		c.ready |= 1 << receiving
	}
	if c.closed || len(c.queue) < c.capacity || len(c.parked[receiving]) > 0 {
		c.ready |= 1 << sending
	}
}

// changed follows each change to the channel.
func (c *channel) changed() {
	c.update()
	memory.word(c.address).writtenAt = r.era
}

func (o *offer) canGo() bool { return o.channel != nil && o.ready&(1<<o.direction) != 0 }

// useChannel describes a step that changes the channel, and so may end a select that waits on others too.
func (a *actor) useChannel(c *channel) {
	a.use(c.object, write)
	if c.timer != nil {
		a.use(r.clock, read)
	}
	for _, offers := range c.parked {
		for _, parked := range offers {
			for _, other := range parked.selection.offers {
				if other.channel != nil && other.channel != c {
					a.use(other.object, write)
				}
			}
		}
	}
}

func (s *selection) plan(block bool) {
	parks := block && !slices.ContainsFunc(s.offers, func(o offer) bool { return o.canGo() })
	for _, o := range s.offers {
		switch {
		case o.channel == nil:
		case o.closed && len(o.queue) == 0 || !o.canGo() && !parks:
			s.thread.use(o.object, read)
		case parks && o.direction == receiving && len(s.offers) > 1:
			s.thread.use(o.object, commute)
		default:
			s.thread.useChannel(o.channel)
		}
	}
}

// communicate is the runtime's selectgo. The first cases send.
//
//go:linkname communicate fencebench.communicate
func communicate(cases []runtimeCase, sends int, block bool) (taken int, received bool) {
	s := &selection{thread: r.running, offers: make([]offer, len(cases))}
	for i, c := range cases {
		o := &s.offers[i]
		if o.selection = s; c.channel == nil {
			continue
		}
		o.channel = enter().channel(pointer(uintptr(c.channel)))
		size := o.element.Size()
		if leave(); i < sends {
			report(c.element, size, false)
			o.direction, o.data = sending, append(o.data, bytesAt(c.element, size)...)
		}
	}
	enter()
	s.run(block)
	o := s.taken
	if o == nil {
		leave()
		return -1, false
	}
	for o != &s.offers[taken] {
		taken++
	}
	size := o.element.Size()
	if leave(); o.direction == sending && !s.open {
		panic(closedError("send on closed channel"))
	}
	if to := cases[taken].element; o.direction == receiving && to != nil {
		report(to, size, true)
		clear(bytesAt(to, size))
		copy(bytesAt(to, size), o.data)
	}
	return taken, s.open
}

type closedError string

func (e closedError) Error() string { return string(e) }
func (closedError) RuntimeError()   {}

// step waits for the select's turn. A lone case waits until it can go on, where nothing can tell
// that from parking: the two orders of a sender and a receiver are then one schedule.
func (s *selection) step(block bool) {
	t, plan := s.thread, func() { s.plan(block) }
	if !block {
		if slices.ContainsFunc(s.offers, func(o offer) bool { return o.direction == sending && o.capacity == 0 }) {
			r.need(wire.Parks)
		}
		t.attempt(wire.OpChannel, plan)
		return
	}
	step := op{kind: wire.OpChannel, fence: true, plan: plan}
	if len(s.offers) == 1 && s.offers[0].channel != nil {
		if o := s.offers[0]; o.capacity > 0 || o.direction == receiving && r.model&wire.Parks == 0 {
			step.await = func(ready uint32) bool { return ready&(1<<o.direction) != 0 }
		}
	}
	t.step(step)
}

func (s *selection) run(block bool) {
	t := s.thread
	s.step(block)
	var ready []*offer
	for i := range s.offers {
		if s.offers[i].canGo() {
			ready = append(ready, &s.offers[i])
		}
	}
	switch {
	case len(ready) > 0:
		s.taken = ready[r.choose(len(ready))]
		if s.taken.proceed(); s.open || len(ready) > 1 {
			t.changed()
		}
	case !block:
		t.note(wire.OpChannel, s.offers[0].objectOrNil()).outcome(wire.Default)
		return
	default:
		t.changed()
		for i := range s.offers {
			if o := &s.offers[i]; o.channel != nil {
				o.parked[o.direction] = append(o.parked[o.direction], o)
				o.changed()
			}
		}
		t.park()
	}
	switch o, e := s.taken, t.note(wire.OpChannel, s.taken.object); {
	case !s.open:
		e.outcome(wire.Closed)
	case o.direction == sending:
		e.outcome(wire.Sent).element(o.element, o.data)
	default:
		e.outcome(wire.Received).element(o.element, o.data)
	}
}

func (o *offer) objectOrNil() *object {
	if o.channel == nil {
		return nil
	}
	return o.object
}

// proceed does a case that can go on.
func (o *offer) proceed() {
	c, t := o.channel, o.selection.thread
	if c.closed && (o.direction == sending || len(c.queue) == 0) {
		t.knows.join(c.released)
		return
	}
	o.selection.open = true
	switch {
	case c.capacity == 0:
		peer := c.unpark(1 - o.direction)
		other := peer.selection.thread
		if o.direction == sending {
			peer.data = o.data
		} else {
			o.data = peer.data
		}
		knows := t.release()
		t.knows.join(other.release())
		other.knows.join(knows)
	case o.direction == sending:
		o.enqueue()
		c.deliver()
	default:
		if o.dequeue(); len(c.parked[sending]) > 0 {
			c.unpark(sending).enqueue()
		}
	}
	c.changed()
}

func (o *offer) enqueue() {
	t := o.selection.thread
	o.queue = append(o.queue, message{o.data, t.release()})
	if o.sent++; o.sent > o.capacity && len(o.freed) > 0 {
		t.knows.join(o.freed[0])
		o.freed = o.freed[1:]
	}
}

func (o *offer) dequeue() {
	t := o.selection.thread
	o.message, o.queue = o.queue[0], o.queue[1:]
	t.knows.join(o.knows)
	o.freed = append(o.freed, t.release())
	if o.timer != nil {
		o.timer.received()
	}
}

// deliver gives a message that was just queued to a receiver that is parked.
func (c *channel) deliver() {
	if len(c.parked[receiving]) > 0 {
		c.unpark(receiving).dequeue()
	}
}

// unpark ends the wait of any one goroutine in this direction, since Go promises no order.
func (c *channel) unpark(d direction) *offer {
	o := c.parked[d][r.choose(len(c.parked[d]))]
	o.complete(true)
	return o
}

func (o *offer) complete(open bool) {
	s := o.selection
	s.taken, s.open = o, open
	for _, other := range s.offers {
		if c := other.channel; c != nil {
			c.parked[other.direction] = slices.DeleteFunc(c.parked[other.direction], func(o *offer) bool { return o.selection == s })
			c.changed()
		}
	}
	s.thread.unpark()
}

//go:linkname closeChannel fencebench.closeChannel
func closeChannel(p unsafe.Pointer) {
	defer leave()
	t := enter()
	c := t.channel(p)
	t.step(op{kind: wire.OpChannel, fence: true, plan: func() { t.useChannel(c) }})
	if c.closed {
		panic(closedError("close of closed channel"))
	}
	t.note(wire.OpChannel, c.object)
	t.changed()
	c.closed, c.released = true, t.release()
	for d := range c.parked {
		for len(c.parked[d]) > 0 {
			o := c.parked[d][0]
			o.selection.thread.knows.join(c.released)
			o.complete(false)
		}
	}
	c.changed()
}

//go:linkname channelLength fencebench.channelLength
func channelLength(p unsafe.Pointer) int {
	defer leave()
	t := enter()
	c := t.channel(p)
	if c.timer != nil && c.timer.synchronous {
		return 0
	}
	t.use(c.object, read)
	t.step(op{kind: wire.OpChannel})
	t.note(wire.OpLoad, c.object).number(uint64(len(c.queue)))
	return len(c.queue)
}
