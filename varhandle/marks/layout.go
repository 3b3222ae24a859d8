package marks

import (
	"unsafe"

	"github.com/fencebench/fencebench/varhandle"
)

// # Memory layout
//
// A ring has two arrays of 32-byte slots. A mark goes in slots, and its tag, if it has one, goes at
// the same offset in tags. The arrays are apart so that a mark without a tag touches only half a
// cache line. This ring has a capacity of four, and six marks have been recorded:
//
//	offset    0          32         64         96
//	        +----------+----------+----------+----------+
//	slots   |  mark 4  |  mark 5  |  mark 2  |  mark 3  |
//	        +----------+----------+----------+----------+
//	tags    |          | tag of 5 |          |          |
//	        +----------+----------+----------+----------+
//	                               ^ index = 192, and 192 mod 128 = 64
//
//	          0        8       16        24
//	        +--------+-------+---------+--------+
//	a slot  | header | value | subject | length |
//	        +--------+-------+---------+--------+
//
//	          63        61..30       29..5   4..0
//	        +---------+------------+-------+----+
//	header  | enabled | generation | zeros | op |  plus the mark's position
//	        +---------+------------+-------+----+
//
// A mark's position is 32 times the number of marks before it, so mark 5 has position 160. The
// index is the position of the next mark. Positions never wrap; masking one gives its offset.
//
// # How a reader knows that a mark is whole
//
// The writer stores the header first, then the other words, and the new index last. So every mark
// before the index was whole once. But the writer may have begun to replace the oldest: above,
// it may be halfway through writing mark 6 over mark 2, and the index does not show that yet.
//
// The header shows it. The reader loads the header after the other words, and subtracts the
// position that it expects. For mark 2 that is 64. If the slot still holds mark 2, bits 29 to 5 of
// the difference are zeros. If the writer has begun mark 6, they hold 192 - 64, and the reader
// drops its copy. These bits are called the stamp. Thanks to it, a reader gets every mark of
// a ring that is not being written, where the index alone would make it give up the oldest.
//
// # Why record is one flat function
//
// The time of a mark follows its number of instructions, and each inlined call can leave a NOP
// behind. So record calls no helpers.

// maxCapacity keeps a ring to a gigabyte, and a lap within the range of a stamp.
const maxCapacity = 1 << generationShift / step / 2

// Flags that a header adds to its Op, for the fields that the mark wrote.
const (
	named  Op = 1 << 3 // the mark has a name in place of a marker
	tagged Op = 1 << 4
)

// The parts of a header, as drawn above.
const (
	step            = 32 // the size of a slot, and so the distance between positions
	opMask          = step - 1
	generationShift = 30
	stampMask       = 1<<generationShift - step
	enabled         = 1 << 63 // the sign, whose test fuses with its branch
)

// A slot holds a mark or its tag. Two fill a cache line.
type slot struct {
	header  varhandle.Uint64        // unused in a tag
	value   varhandle.Uint64        // the time, a link's id or a tag's id
	subject varhandle.Pointer[byte] // a marker, or the bytes of a name
	length  varhandle.Uint64        // of a name
}

// record's pointer arithmetic needs this to compile on every architecture.
var _ [step]byte = [unsafe.Sizeof(slot{})]byte{}

// record writes a mark: its fields, and then the index. Since op is a constant, only the stores that it needs remain.
func (r *Ring) record(op Op, name string, marker *Marker, tag Tag, value int64) {
	inline(func() {
		if generation := r.generation.Load(); int64(generation) < 0 {
			n, mask, subject := r.index.LoadPlain(), r.mask, (*byte)(unsafe.Pointer(marker))
			if op&named != 0 {
				subject = unsafe.StringData(name)
			}
			s := (*slot)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.slots)), n&mask))
			s.header.StoreRelease(generation + n + uint64(op))
			s.value.StoreRelease(uint64(value))
			s.subject.StoreRelease(subject)
			if op&named != 0 {
				s.length.StoreRelease(uint64(len(name)))
			}
			if op&tagged != 0 {
				t := (*slot)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.tags)), n&mask))
				t.value.StoreRelease(uint64(tag.ID))
				t.subject.StoreRelease(unsafe.StringData(tag.Name))
				t.length.StoreRelease(uint64(len(tag.Name)))
			}
			r.index.StoreRelease(n + step)
		}
	})
}

// inline calls body. It lets record be inlined although record is over the inliner's budget. The
// body of a function literal does not count against the function around it, and a literal that is
// called only once has ten times the usual budget. If a compiler does otherwise, it just makes a call.
func inline(body func()) { body() }
