package engine

import (
	"slices"
	"time"
	"unsafe"

	"github.com/fencebench/fencebench/internal/check/wire"
)

const (
	clockStart = int64(time.Second) // as package instrument has it while packages are initialised
	// A timer that is due within this time of the last idle moment may fire at any step. A later one is
	// taken for a test's own time limit, or a slow job, and waits until nothing else can happen.
	window = int64(wire.LongTimeout)
	// A loop that has watched the clock for so long is taken to be endless.
	horizon = int64(10 * 365 * 24 * time.Hour)
)

var timeAtStart = time.Now()

// A timeline is a run's clock. Only timers and sleeps move it.
type timeline struct {
	clock       *object
	now, idleAt int64
	timers      []*timer // that are armed
	idleEvent   index    // no two steps on either side of it can swap places
}

type timer struct {
	*object
	when, period int64
	actor        *actor // nil until it may fire
	key          uint64
	knows        clock
	// A timer sends on a channel, starts a goroutine or wakes a sleeper.
	sends       *channel
	synchronous bool // Stop and Reset take back a time that was not received
	action      func()
}

func (m *timer) armed() bool { return slices.Contains(r.timers, m) }

func (m *timer) arm(when int64) {
	m.when, r.timers = when, append(r.timers, m)
	if when <= r.now && m.sends != nil {
		m.fire()
	} else {
		m.offer()
	}
}

func (m *timer) disarm() {
	m.actor, r.timers = nil, slices.DeleteFunc(r.timers, func(other *timer) bool { return other == m })
}

// offer makes an actor for the timer. That takes its step even after a Stop, to no effect,
// which is how the search learns that it could have come first.
func (m *timer) offer() {
	if m.when-r.idleAt >= window {
		fix(string(wire.LongTimer))
		return
	}
	a := &actor{pending: true, cause: r.events}
	a.op = op{kind: wire.OpTimer, plan: func() {
		if m.actor != a {
			a.use(m.object, read)
			return
		}
		a.use(m.object, write)
		a.useClock(m.when)
	}, act: func() {
		if m.actor == a {
			if advance(m.when); m.actor == a {
				m.fire()
			}
		}
	}}
	m.actor, m.key = a, mix(m.key, 0)
	r.newActor(a, m.key)
}

func (m *timer) fire() {
	m.disarm()
	if r.tracing {
		r.trace = append(r.trace, entry{op: wire.OpTimer, value: time.Duration(m.when - clockStart).String()})
	}
	c := m.sends
	if c == nil {
		m.action()
	} else if len(c.queue) == 0 {
		at := timeAtStart.Add(time.Duration(m.when - clockStart))
		c.queue = append(c.queue, message{bytesAt(unsafe.Pointer(&at), unsafe.Sizeof(at)), m.knows})
		c.deliver()
		c.changed()
	}
}

// received arms a ticker again. The ticks that a full channel would have dropped need no steps.
func (m *timer) received() {
	if m.period > 0 && !m.armed() {
		m.arm(m.when + m.period*(1+(r.now-m.when)/m.period))
	}
}

// due returns the timers whose channels must be ready once the clock shows this time.
func due(when int64) (timers []*timer) {
	for _, m := range r.timers {
		if m.sends != nil && m.when <= max(when, r.now) {
			timers = append(timers, m)
		}
	}
	return timers
}

func (a *actor) useClock(when int64) {
	a.use(r.clock, write)
	for _, m := range due(when) {
		a.useChannel(m.sends)
	}
}

func advance(when int64) {
	r.now = max(r.now, when)
	for _, m := range due(when) {
		m.fire()
	}
}

// passTime moves the clock on when every goroutine waits, and reports whether that can help any.
func (r *run) passTime() bool {
	next := clockStart + horizon
	for _, m := range r.timers {
		next = min(next, m.when)
	}
	for _, t := range r.threads {
		if t.spinning() && t.spin.readClock {
			next = min(next, r.now+max(window, r.now-clockStart))
		}
	}
	if next == clockStart+horizon {
		return false
	}
	r.now, r.idleAt, r.idleEvent = next, next, r.events
	for _, m := range r.timers {
		m.offer()
	}
	for _, t := range r.threads {
		t.spin.revived = true
	}
	return true
}

//go:linkname now fencebench.now
func now() int64 {
	defer leave()
	t := enter()
	fix(string(wire.Clock))
	t.use(r.clock, read)
	t.step(op{kind: wire.OpClock})
	t.readClockAt = t.pass
	if r.probing != nil && r.model&wire.Wake == 0 {
		return r.now - t.spin.slept
	}
	return r.now
}

//go:linkname sleep fencebench.sleep
func sleep(d int64) {
	defer leave()
	if t := enter(); d > 0 && (r.probing == nil || r.model&wire.Wake != 0 && d < window) {
		t.sleep(d)
	}
}

func (t *thread) sleep(d int64) {
	short := func() bool { return d < window-(r.now-r.idleAt) }
	t.polite = true
	t.step(op{kind: wire.OpClock, plan: func() {
		if short() {
			t.useClock(r.now + d)
		} else {
			t.use(r.clock, read)
		}
	}})
	if short() {
		t.slept += d
		advance(r.now + d)
	} else {
		m := &timer{object: newObject(), key: t.childKey(), action: t.unpark}
		m.arm(r.now + min(d, horizon))
		t.changed()
		t.park()
	}
	t.note(wire.OpClock, nil)
}

//go:linkname startTimer fencebench.startTimer
func startTimer(p unsafe.Pointer, when, period int64, target any, synchronous bool) {
	t := enter()
	m := &timer{object: t.object(p), synchronous: synchronous}
	m.timer = m
	if f, ok := target.(func()); ok {
		m.action = func() { r.spawn(m.knows, mix(m.key, 1), func() { call(f) }) }
	} else {
		m.sends = t.channel(dataOf(target))
		m.object, m.sends.timer = m.sends.object, m
	}
	resetTimer(p, when, period)
}

// resetTimer stops the timer if when is 0.
//
//go:linkname resetTimer fencebench.resetTimer
func resetTimer(p unsafe.Pointer, when, period int64) (pending bool) {
	defer leave()
	t := enter()
	m := t.object(p).timer
	if m == nil {
		r.refuse("it uses a timer that was made before the test")
	}
	t.step(op{kind: wire.OpClock, fence: true, plan: func() {
		t.use(m.object, write)
		if t.use(r.clock, read); m.sends != nil {
			t.useChannel(m.sends)
		}
	}})
	t.note(wire.OpClock, m.object)
	t.changed()
	pending = m.armed()
	m.disarm()
	if c := m.sends; m.synchronous && len(c.queue) > 0 {
		pending, c.queue = true, nil
		c.changed()
	}
	if m.period, m.key, m.knows = period, t.childKey(), t.release(); when != 0 {
		m.arm(when)
	}
	return pending
}
