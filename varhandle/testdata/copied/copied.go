// Package copied holds the mistakes that go vet must report.
package copied

import "github.com/fencebench/fencebench/varhandle"

var (
	flag    varhandle.Bool
	int32s  varhandle.Int32
	int64s  varhandle.Int64
	uint32s varhandle.Uint32
	uint64s varhandle.Uint64
	address varhandle.Uintptr
	pointer varhandle.Pointer[int]
)

func copyEach() {
	flag, int32s, int64s, uint32s, uint64s, address, pointer := flag, int32s, int64s, uint32s, uint64s, address, pointer
	println(&flag, &int32s, &int64s, &uint32s, &uint64s, &address, &pointer)
}
