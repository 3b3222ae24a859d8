// Package refcore is the concurrent hash table of weak or soft values that package refmap wraps.
//
// # Layout
//
// The table uses lock striping: five bits of a key's hash choose one of 32 shards, and each shard
// has its own mutex and its own array of buckets. A bucket has seven slots and fills two cache
// lines. A full bucket is chained to an overflow bucket.
//
//	Map ──> Contents
//	        ┌───────────┐
//	        │ hasher    │     table         shard
//	        │ tables[0] │     ┌─────────┐   ┌───────────────────────┐
//	        │ tables[1] ├────>│ shard   ├──>│ mutex, count, flights │  writers only
//	        │ ...       │     │ buckets ├─┐ └───────────────────────┘
//	        └───────────┘     └─────────┘ │
//	   ┌──────────────────────────────────┘
//	   v
//	byte 0      8           24          40               104         120        128
//	     ┌──────┬─────┬─────┬─────┬─────┬───── ... ──────┬─────┬─────┬──────────┐
//	     │ tags │ key │ ref │ key │ ref │                │ key │ ref │ overflow │
//	     └──────┴─────┴─────┴─────┴─────┴───── ... ──────┴─────┴─────┴──────────┘
//	             slot 0      slot 1                       slot 6
//
// Byte i of tags is 0 if slot i is free, and otherwise holds seven bits of its key's hash, as in
// a Swiss table. A reader compares all seven tags in a few word operations, and so seldom looks at
// a slot that is not its own. An integer key is stored inline, in the slot itself. Any other key is
// boxed: the slot points to a copy that never changes. The ref is the value's weak pointer or, in a
// soft map, a pointer to a pin, which can hold the value strongly too.
//
// # Readers
//
// A reader takes no lock and executes no fence. It reads a slot's key and then its ref, so it must
// know that the slot was not given to another key in between.
//
//   - An inline key never leaves its slot. Deleting it clears the ref and leaves a tombstone,
//     which only the same key can use again.
//   - A boxed key is cleared with its ref, so that it can be collected. A reader loads the box's
//     address again after the ref. That is free of the ABA problem, because the collector cannot
//     reuse the address while the reader holds it.
//
// When too many slots have been claimed, a writer rehashes the shard's live entries into a new
// array, which may be larger or smaller. The old array is left as it was for readers still in it.
//
// # Dead entries
//
// The runtime clears a weak pointer when its value is collected, and tells nobody. So a shard is
// purged of such entries at two moments: by the writer that is about to rehash it, which bounds the
// table however fast the writers run, and by a [Listener] after a collection, which empties an idle map.
package refcore
