//! The loops of bench/internal/queueload on rtrb. They run here whole, so that no call from Go
//! is charged to an element.

use rtrb::{Consumer, Producer, RingBuffer};
use std::cell::UnsafeCell;
use std::time::Instant;

/// Keeps each thread's end of the queue on cache lines of its own.
#[repr(align(128))]
struct Padded<T>(UnsafeCell<T>);

/// One thread at a time uses the producer, and one the consumer. Go's side sees to that.
pub struct Pipe {
    producer: Padded<Producer<u64>>,
    consumer: Padded<Consumer<u64>>,
    /// When the schedule of `emit` began. It reaches the consumer with the first element.
    start: Padded<Instant>,
    back_off: u8,
}

/// Runs `$body` with `$wait` as the pipe's way to back off, compiled into a copy of its own.
macro_rules! backing_off {
    ($pipe:expr, $wait:ident => $body:expr) => {
        match $pipe.back_off {
            0 => { let $wait = || {}; $body }
            1 => { let $wait = std::hint::spin_loop; $body }
            _ => { let $wait = std::thread::yield_now; $body }
        }
    };
}

impl Pipe {
    #[inline(always)]
    fn send(&self, first: u64, end: u64, wait: impl Fn()) -> u64 {
        let producer = unsafe { &mut *self.producer.0.get() };
        let mut failed = 0;
        for i in first..end {
            while producer.push(i).is_err() {
                failed += 1;
                wait();
            }
        }
        failed
    }

    #[inline(always)]
    fn receive(&self, first: u64, end: u64, wait: impl Fn()) -> u64 {
        let consumer = unsafe { &mut *self.consumer.0.get() };
        let mut failed = 0;
        for i in first..end {
            loop {
                if let Ok(element) = consumer.pop() {
                    assert!(element == i, "queue benchmark: an element arrived out of order");
                    break;
                }
                failed += 1;
                wait();
            }
        }
        failed
    }
}

#[no_mangle]
pub extern "C" fn rtrb_open(capacity: usize, back_off: u8) -> Box<Pipe> {
    let (producer, consumer) = RingBuffer::new(capacity);
    Box::new(Pipe {
        producer: Padded(producer.into()),
        consumer: Padded(consumer.into()),
        start: Padded(Instant::now().into()),
        back_off,
    })
}

#[no_mangle]
pub extern "C" fn rtrb_free(_: Box<Pipe>) {}

#[no_mangle]
pub extern "C" fn rtrb_send(pipe: &Pipe, first: u64, end: u64) -> u64 {
    backing_off!(pipe, wait => pipe.send(first, end, wait))
}

#[no_mangle]
pub extern "C" fn rtrb_receive(pipe: &Pipe, first: u64, end: u64) -> u64 {
    backing_off!(pipe, wait => pipe.receive(first, end, wait))
}

#[no_mangle]
pub extern "C" fn rtrb_ping(out: &Pipe, back: &Pipe, first: u64, end: u64) {
    backing_off!(out, wait => for i in first..end {
        out.send(i, i + 1, wait);
        back.receive(i, i + 1, wait);
    })
}

#[no_mangle]
pub extern "C" fn rtrb_echo(out: &Pipe, back: &Pipe, first: u64, end: u64) {
    backing_off!(out, wait => for i in first..end {
        out.receive(i, i + 1, wait);
        back.send(i, i + 1, wait);
    })
}

#[no_mangle]
pub extern "C" fn rtrb_emit(pipe: &Pipe, n: u64, interval_ns: u64) {
    let start = Instant::now();
    unsafe { *pipe.start.0.get() = start };
    let mut sent = 0;
    backing_off!(pipe, wait => while sent < n {
        let due = n.min(start.elapsed().as_nanos() as u64 / interval_ns + 1);
        pipe.send(sent, due, wait);
        sent = due;
    })
}

/// # Safety
/// `delays_ns` has room for `n / stride` values, rounded up.
#[no_mangle]
pub unsafe extern "C" fn rtrb_collect(pipe: &Pipe, n: u64, interval_ns: u64, stride: usize, delays_ns: *mut u64) {
    let mut next = 0;
    backing_off!(pipe, wait => {
        for (sample, i) in (0..n).step_by(stride).enumerate() {
            pipe.receive(next, i + 1, wait);
            *delays_ns.add(sample) = (*pipe.start.0.get()).elapsed().as_nanos() as u64 - i * interval_ns;
            next = i + 1;
        }
        pipe.receive(next, n, wait);
    })
}
