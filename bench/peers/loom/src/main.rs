//! The six protocols of internal/check/testdata/protocols, for loom. It checks the one that is named.
//!
//! loom takes a sequentially consistent access for an acquire or a release, so each store that needs
//! its fence is followed by one, as loom's docs advise. Each spin yields, as loom requires.
use loom::cell::UnsafeCell;
use loom::sync::atomic::{fence, AtomicIsize, Ordering::SeqCst};
use loom::thread::{spawn, yield_now};
use std::sync::Arc;

#[derive(Default)]
struct World {
    cells: [AtomicIsize; 4],
    plain: [UnsafeCell<isize>; 3],
}

impl World {
    fn load(&self, cell: usize) -> isize { self.cells[cell].load(SeqCst) }
    fn store(&self, cell: usize, v: isize) { self.cells[cell].store(v, SeqCst) }
    fn advance(&self, cell: usize, from: isize) -> bool { self.cells[cell].compare_exchange(from, from + 1, SeqCst, SeqCst).is_ok() }
    fn read(&self, i: usize) -> isize { self.plain[i].with(|p| unsafe { *p }) }
    fn write(&self, i: usize, v: isize) { self.plain[i].with_mut(|p| unsafe { *p = v }) }
}

/// Runs side 0 and side 1 of a protocol, and returns what they gave.
fn together(w: &Arc<World>, side: fn(&World, usize) -> isize) -> isize {
    let theirs = w.clone();
    let other = spawn(move || side(&theirs, 1));
    side(w, 0) + other.join().unwrap()
}

fn peterson(w: &World, me: usize) -> isize {
    const TURN: usize = 2;
    w.store(me, 1);
    w.cells[TURN].swap(1 - me as isize, SeqCst); // C11 needs more than x86 does here
    fence(SeqCst);
    while w.load(1 - me) == 1 && w.load(TURN) != me as isize { yield_now() }
    let count = w.read(0) + 1;
    w.write(0, count);
    w.store(me, 0);
    count
}

fn ticket(w: &World, _: usize) -> isize {
    const NEXT: usize = 0;
    const SERVING: usize = 1;
    (0..2).map(|_| {
        let mine = w.cells[NEXT].fetch_add(1, SeqCst);
        while w.load(SERVING) != mine { yield_now() }
        let count = w.read(0) + 1;
        w.write(0, count);
        w.store(SERVING, w.load(SERVING) + 1);
        count
    }).sum()
}

fn seqlock(w: &World, me: usize) -> isize {
    if me == 0 {
        for value in 1..=2 {
            let version = w.load(0);
            for (cell, v) in [(0, version + 1), (1, value), (2, value), (0, version + 2)] { w.store(cell, v) }
        }
        return 0;
    }
    loop {
        let (version, a, b) = (w.load(0), w.load(1), w.load(2));
        if version % 2 == 0 && w.load(0) == version { return a - b }
        yield_now()
    }
}

fn deque(w: &World, me: usize) -> isize {
    const TOP: usize = 2;
    const BOTTOM: usize = 3;
    let pop = |_| {
        let b = w.load(BOTTOM) - 1;
        w.store(BOTTOM, b);
        fence(SeqCst);
        let t = w.load(TOP);
        if t < b { return w.load(b as usize) }
        let won = t == b && w.advance(TOP, t);
        w.store(BOTTOM, b + 1);
        if won { w.load(b as usize) } else { 0 }
    };
    let steal = |_| {
        let t = w.load(TOP);
        fence(SeqCst);
        if t >= w.load(BOTTOM) { return 0 }
        let v = w.load(t as usize);
        if w.advance(TOP, t) { v } else { 0 }
    };
    if me == 1 { return (0..2).map(steal).sum() }
    for v in [1, 10] {
        let b = w.load(BOTTOM);
        w.store(b as usize, v);
        w.store(BOTTOM, b + 1);
    }
    (0..2).map(pop).sum()
}

/// A pointer is an index in plain, and IN_USE holds one more than that. Node 0 is the first, and 0 is a live value.
fn hazard(w: &World, me: usize) -> isize {
    const CURRENT: usize = 0;
    const IN_USE: usize = 1;
    if me == 0 {
        for node in 1..=2 {
            let old = w.cells[CURRENT].swap(node, SeqCst);
            fence(SeqCst);
            if w.load(IN_USE) != old + 1 { w.write(old as usize, -1) }
        }
        return 0;
    }
    loop {
        let node = w.load(CURRENT);
        w.store(IN_USE, node + 1);
        fence(SeqCst);
        if w.load(CURRENT) == node {
            let value = w.read(node as usize);
            w.store(IN_USE, 0);
            return value;
        }
    }
}

fn ring(w: &World, me: usize) -> isize {
    const HEAD: usize = 0;
    const TAIL: usize = 1;
    for i in 0..4 {
        if me == 0 {
            while w.load(TAIL) - w.load(HEAD) == 2 { yield_now() }
            w.write(i as usize % 2, i);
            w.store(TAIL, i + 1);
        } else {
            while w.load(HEAD) == w.load(TAIL) { yield_now() }
            assert_eq!(w.read(i as usize % 2), i);
            w.store(HEAD, i + 1);
        }
    }
    0
}

fn main() {
    let name = std::env::args().nth(1).unwrap_or_default();
    let (side, want): (fn(&World, usize) -> isize, isize) = match name.as_str() {
        "peterson" => (peterson, 1 + 2),
        "ticket" => (ticket, 1 + 2 + 3 + 4),
        "seqlock" => (seqlock, 0),
        "deque" => (deque, 1 + 10),
        "hazard" => (hazard, 0),
        "ring" => (ring, 0),
        _ => panic!("name one of peterson, ticket, seqlock, deque, hazard and ring"),
    };
    let start = std::time::Instant::now();
    loom::model(move || assert_eq!(together(&Arc::default(), side), want));
    println!("{name} passed in {:.1?}", start.elapsed());
}
