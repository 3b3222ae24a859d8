package spsc

// A Mode selects the library's algorithm, or one that differs from it by a single step.
// The types differ in length because a test of length folds to a constant, where a method
// of a type parameter would be an indirect call.
type Mode interface {
	Release | Volatile | Eager | Uncached
}

type (
	// Release is the library's algorithm.
	Release [1]byte
	// Volatile is Release with a full fence in every store of an index.
	Volatile [2]byte
	// Eager is Release without pacing: a side that runs out looks at the other's index at once.
	Eager [3]byte
	// Uncached is Eager without the cached index: every call looks.
	Uncached [4]byte
)

func fences[M Mode]() bool { return len(*new(M)) == len(Volatile{}) }
func paces[M Mode]() bool  { return len(*new(M)) < len(Eager{}) }
func caches[M Mode]() bool { return len(*new(M)) != len(Uncached{}) }

// A Padding is the gap between fields that different cores write.
type Padding interface{ Padded | Unpadded }

type (
	// Padded spans two cache lines, because x86 prefetchers fetch lines in pairs.
	Padded [128]byte
	// Unpadded lets both sides' fields share cache lines.
	Unpadded [0]byte
)
