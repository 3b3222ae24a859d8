//go:build rtrb

package main

/*
#cgo LDFLAGS: ${SRCDIR}/../../build/rtrb/release/librtrb_peer.a
#include <stddef.h>
#include <stdint.h>
typedef struct Pipe Pipe;
Pipe *rtrb_open(size_t capacity, uint8_t back_off);
void rtrb_free(Pipe *);
uint64_t rtrb_send(Pipe *, uint64_t first, uint64_t end);
uint64_t rtrb_receive(Pipe *, uint64_t first, uint64_t end);
void rtrb_ping(Pipe *out, Pipe *back, uint64_t first, uint64_t end);
void rtrb_echo(Pipe *out, Pipe *back, uint64_t first, uint64_t end);
void rtrb_emit(Pipe *, uint64_t n, uint64_t interval_ns);
void rtrb_collect(Pipe *, uint64_t n, uint64_t interval_ns, size_t stride, void *delays_ns);
*/
import "C"

import (
	"runtime"
	"time"
	"unsafe"

	"github.com/fencebench/fencebench/bench/internal/queueload"
)

const withoutRtrb = ""

func openRtrb(way backOff) queueload.Opener {
	return func(capacity int) queueload.Pipe {
		p := &rtrbPipe{C.rtrb_open(C.size_t(capacity), C.uint8_t(way))}
		runtime.AddCleanup(p, func(c *C.Pipe) { C.rtrb_free(c) }, p.c)
		return p
	}
}

// An rtrbPipe has every loop in Rust. Its workload keeps it alive for as long as a call runs.
type rtrbPipe struct{ c *C.Pipe }

func (p *rtrbPipe) Send(first, end int) int {
	return int(C.rtrb_send(p.c, C.uint64_t(first), C.uint64_t(end)))
}

func (p *rtrbPipe) Receive(first, end int) int {
	return int(C.rtrb_receive(p.c, C.uint64_t(first), C.uint64_t(end)))
}

func (p *rtrbPipe) Ping(back queueload.Pipe, first, end int) {
	C.rtrb_ping(p.c, back.(*rtrbPipe).c, C.uint64_t(first), C.uint64_t(end))
}

func (p *rtrbPipe) Echo(back queueload.Pipe, first, end int) {
	C.rtrb_echo(p.c, back.(*rtrbPipe).c, C.uint64_t(first), C.uint64_t(end))
}

func (p *rtrbPipe) Emit(n int, interval time.Duration) {
	C.rtrb_emit(p.c, C.uint64_t(n), C.uint64_t(interval))
}

func (p *rtrbPipe) Collect(n, stride int, interval time.Duration, delays []time.Duration) {
	C.rtrb_collect(p.c, C.uint64_t(n), C.uint64_t(interval), C.size_t(stride), unsafe.Pointer(&delays[0]))
}
