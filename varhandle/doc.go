// Package varhandle provides cells with the access modes of Java's VarHandle, and so gives Go
// a store that is ordered without being a fence.
//
// [Bool], [Int32], [Int64], [Uint32], [Uint64], [Uintptr] and [Pointer] each have the size, the
// alignment and all the methods of the sync/atomic type of that name. So you can change a field's
// type first, which changes nothing else, and then weaken one store at a time.
//
// # Design
//
// Every store in sync/atomic is sequentially consistent. On x86-64 that makes it an XCHG, which
// waits for the core's store buffer to drain. Most lock-free code needs less: only that a reader
// who sees a flag or an index also sees what was written before it. x86 gives that to every MOV,
// provided that the compiler leaves the MOV where it was written. This package makes it do so.
//
//	Mode      Store         Load         Promise                            Store on x86-64
//	plain     StorePlain    LoadPlain    none: an ordinary variable         MOV, or nothing
//	opaque    StoreOpaque   LoadOpaque   it happens, whole, every time      MOV
//	release   StoreRelease  LoadAcquire  and earlier accesses come first    MOV
//	volatile  Store         Load         and later volatile loads follow    XCHG
//
// Each method names its ordering, so a protocol can be read off its call sites. All of them are
// inlined, pointer stores keep their write barrier, and go vet reports a cell that is copied.
//
// Generic code has one limit, which it also has with the sync/atomic types. A generic function is
// compiled in the package that instantiates it, and the compiler inlines there only the methods
// whose bodies that package can see. If package lib uses a cell only in generic code, and package
// main calls that code without importing varhandle, each access is a call: correct, but slower.
// To prevent that, let lib reach the cell through a small function that is not generic, or add a
// blank import of varhandle to main.
//
// # What is promised, and by whom
//
// Go's memory model covers Load, Store, CompareAndSwap, Swap, Add, And and Or, and also LoadOpaque
// and LoadAcquire: they are sync/atomic operations. It covers the plain methods as it does any
// variable, so a plain access that races with a store is a data race, and on a 32-bit CPU it may
// see half of a 64-bit cell.
//
// Go's memory model does not cover StoreOpaque and StoreRelease where [NativeRelease] is true.
// There each is an ordinary assignment between two calls of [runtime.KeepAlive], and by the
// letter of the model it races with any load from another goroutine. It works because of two
// facts. x86 does not reorder a store with earlier loads or stores, which its manuals promise.
// The gc compiler does not remove, merge or move a memory access across KeepAlive, which nobody
// promises: it is observed behaviour, and this package's tests check it by disassembling call sites.
//
// So the MOV is used only on amd64, with the gc compiler, on the Go releases where those tests
// have passed: 1.26 and 1.27. On any other, under the race detector, and with the purego build
// tag, both stores are sync/atomic stores. That is slower and never weaker. To opt a newer Go in,
// run the tests in a checkout of this module, and then build with the same tag:
//
//	go test -tags fencebench_native ./varhandle/...
//
// # When to use it
//
// Use it where a profile shows the instruction after an XCHG, and one goroutine publishes to
// others: the index of a ring, a sequence lock, a counter with a single writer.
//
// Do not use a release store where a goroutine stores to one cell and then loads another to learn
// what its peer has done, as in a lock or in deciding whether to wake a sleeper. The load can
// overtake the store; that needs Store, or [FullFence] between the two. The race detector cannot
// find this mistake, since it runs the fallback. And if your program must rest on the language's
// promises alone, use sync/atomic.
//
// You need not guess. The command fencebench check runs your tests under every schedule and every order
// of the store buffers, and fencebench weaken says which stores can lose their fence, and prints the patch.
// See https://github.com/fencebench/fencebench/blob/main/docs/check.md.
package varhandle
