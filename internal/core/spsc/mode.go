package spsc

import (
	"unsafe"

	"github.com/fencebench/fencebench/internal/core/access"
)

// fences folds to a constant. It stands in for access.Store, which would not inline into a
// package that does not import access.
func fences[M access.Mode]() bool { return unsafe.Sizeof(*new(M)) == unsafe.Sizeof(access.Volatile{}) }

// A Refresh says when a side reads the other side's index. The types differ in length because
// a test of length folds to a constant, where a method of a type parameter would be an indirect call.
type Refresh interface{ Paced | Eager | Uncached }

type (
	// Paced is the library's way: a side reads the index when its cached copy runs out,
	// and first pauses if that copy gave it only a few slots.
	Paced [1]byte
	// Eager is Paced without the pause.
	Eager [2]byte
	// Uncached keeps no copy: every call reads the index.
	Uncached [3]byte
)

func paces[R Refresh]() bool  { return len(*new(R)) == len(Paced{}) }
func caches[R Refresh]() bool { return len(*new(R)) != len(Uncached{}) }

// A Padding is the gap between fields that different cores write.
type Padding interface{ Padded | Unpadded }

type (
	// Padded spans two cache lines, because x86 prefetchers fetch lines in pairs.
	Padded [128]byte
	// Unpadded lets both sides' fields share cache lines.
	Unpadded [0]byte
)
