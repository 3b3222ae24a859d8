// Package refcore is the concurrent hash table of weak or soft values that package refmap wraps.
//
// # Layout
//
// The table uses lock striping: a key's hash chooses one of 32 shards, and each shard has its own
// mutex and its own array of slots. The array uses open addressing with linear probing, so a bucket
// is one slot: a search starts at the key's home slot, and walks right until it meets the key or a free slot.
//
//	Map ──> Contents
//	        ┌────────────┐
//	        │ hasher     │     table            shard
//	        │ tables[0]  │     ┌────────────┐   ┌───────────────────────┐
//	        │ tables[1]  ├────>│ shard      ├──>│ mutex, count, flights │  writers only
//	        │ ...        │     │ multiplier │   └───────────────────────┘
//	        │ tables[31] │     │ slots      ├─┐
//	        └────────────┘     └────────────┘ │
//	   ┌──────────────────────────────────────┘
//	   v
//	   ┌──────┬───────┬───────────┬───────┬──────┬──────┬─────
//	   │ free │ entry │ tombstone │ entry │ free │ free │ ...     at most half are in use
//	   └──────┴───────┴───────────┴───────┴──────┴──────┴─────
//
// An integer key can be worked out from its hash, so its slot takes 16 bytes: four to a cache line.
// Any other key is boxed: the slot has a third word, which points to a copy of the key.
//
//	byte 0        8        16       24
//	     ┌────────┬────────┬╌╌╌╌╌╌╌╌┐
//	     │ hash   │ ref    │ box    ├╌╌> key
//	     └────────┴───┬────┴╌╌╌╌╌╌╌╌┘
//	                  ├──> the runtime's handle ╌╌> value    in a weak map
//	                  └──> pin ──> value                     in a soft map
//
// The ref is the value's weak pointer or, in a soft map, a pointer to a pin, which can hold the
// value strongly too. Removing an entry leaves a tombstone, so that searches still walk past it.
//
// # Readers
//
// A reader takes no lock and executes no fence. It reads a slot's key and then its ref, so it must
// know that the slot was not given to another key in between.
//
//   - A tombstone is reused only for the same hash. For an integer, that means the same key.
//   - Two boxed keys may have one hash, so a reader loads the box's address again after the ref. That
//     is free of the ABA problem, because the collector cannot reuse the address while the reader holds it.
//
// When half of the slots are in use, a writer rehashes the shard's live entries into a new
// array, which may be larger or smaller. The old array is left as it was for readers still in it.
//
// # Dead entries
//
// The runtime clears a weak pointer when its value is collected, and tells nobody. So a shard is
// purged of such entries at two moments: by the writer that is about to rehash it, which bounds the
// table however fast the writers run, and by a [Listener] after a collection, which empties an idle map.
package refcore
