// Package refmap is a concurrent map whose values the garbage collector may take.
//
// # Design
//
// A [Map] starts as one word. Its first write builds a hash table of up to 32 shards, each with a
// lock for its writers. A reader takes no lock. In a weak map it executes no fence either. In a soft
// one it may, to record the use: for each value, once after a collection or a batch of stores. A shard is an array of slots,
// each with a key or its hash and the value's [weak.Pointer]. contents.go draws the layout.
//
// When a value is collected its entry is dead: no call finds it, but it still takes up a slot.
// The map purges dead entries at two moments. A writer purges a shard before it lets the shard
// grow, so dead entries cannot pile up however fast the writers run. And after a collection,
// one finalizer ([runtime.SetFinalizer]) purges every map, so an idle map shrinks too. That visits
// each entry, live or dead, and may leave a few dead ones until the next collection.
// A map that is dropped is collected with its keys. The package starts no goroutine.
//
// # When to use it
//
// Use a weak map, the default, to share one copy of something for as long as anyone is
// using it: interned values, open files, parsed templates. Use a [Soft] map for results
// that are costly to compute and worth keeping while there is room.
//
// Do not use it for values that must stay, or where you need a bound in bytes or an expiry
// time. Nor does it suit very small values. The runtime keeps a record for each value that has a
// weak pointer, and making it is most of the cost of a store. With it, an entry takes 90 to 150 bytes.
//
// # Soft values
//
// A soft map also holds each value strongly from its last use: a store, or a hit by Load,
// LoadOrStore or LoadOrCompute. A value that it has let go of is weak. It can still be loaded
// until it is collected, and that is a use. The map lets go in two ways.
//
// By age: a value goes when the map has seen more than [MaxAge] collections since its last use.
// Collections that follow hard on one another may count as one.
//
// By pressure: when a collection finds the live heap above a mark, the map sets a quota on the
// number of values it holds, in proportion to the excess, and lets go of the least recently used.
// Stores then displace older values. The quota keeps falling, down to nothing, while the heap
// stays above the mark; it rises when the heap is below, and is lifted once there is ample room.
// Every soft map in the process answers to the same mark:
//
//   - With GOMEMLIMIT or [runtime/debug.SetMemoryLimit], it is 70% of the limit,
//     after taking off the memory that the runtime uses outside the heap.
//   - With no limit, it is 200 MiB more than twice the program's own live heap, which is taken
//     to be the least that has been seen, or what remains when letting go no longer helps.
//     A program that outgrows the mark therefore empties its soft maps once before the mark
//     catches up. Set a limit to avoid that, or if soft values should use more, or less.
//
// The map learns of pressure only when a collection ends, so fast writers can outrun the quotas. A store that
// finds that they have calls [runtime.GC], up to four times in a row, and the writers of all soft maps wait for that:
//
//   - With a limit, this happens once the process is past it, since Go's limit is itself soft.
//     After four collections, no more are forced until the process is back under its limit.
//   - With no limit, it keeps the live heap within 512 MiB more than four times the program's own, as long
//     as the values being stored at one moment total under 48 MiB. A GOGC above 100 multiplies that bound by (100+GOGC)/200.
//
// With GOGC=off, collections happen only at the limit or on request. With no limit either,
// nothing ages and nothing is freed. The figures of this policy may be tuned in later releases.
//
// # Particular keys and values
//
//   - A nil value means absence: storing it deletes the key, and Load never returns nil and true.
//   - A key that is not equal to itself, such as NaN, could never be found, so it is never stored.
//   - An unhashable key in an interface panics, as in a built-in map, and leaves the map usable.
//   - A key that reaches its value keeps the value alive until it is deleted or the map is dropped.
//   - Values outside the heap are never collected, so their entries stay until they are deleted.
//     Those are globals, read-only data such as the result of [runtime.FuncForPC], and memory from C or mmap.
//   - A value of no size, such as new(struct{}), cannot be collected either, and stays in a weak map.
//     A soft map treats it as a value that nobody else holds, so a soft Map[K, struct{}] is a set that forgets.
//   - A pointer to a field or an element lives as long as any part of its allocation. Avoid
//     thousands of pointers into one slice: the runtime searches an allocation's weak pointers one by one.
//   - A pointer-free value under 16 bytes may share an allocation with others, and live as long as they do.
//     The map copies the small parts of a key so that they are not among those, except what a pointer in the key points to.
//   - A value with a finalizer counts as collected once the finalizer is queued.
//   - Loading or visiting a value during a collection keeps it alive until the next one,
//     so a loop that polls for a value's death can put it off. Len touches no value.
//
// # Differences from Spring
//
// Spring's ConcurrentReferenceHashMap holds each entry softly or weakly. Nothing else refers to
// an entry, so a weak one can vanish at any collection even while its key and value are in use.
// This map holds values: an entry stays as long as its value does. Spring's map is soft by default,
// allows null values, builds its segments in the constructor, and purges dead entries only
// during later calls. This one is weak by default, has no segments to size, and is purged when idle too.
package refmap
