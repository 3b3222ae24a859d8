// Command small stores a value from the heap and then read-only data. It is a program of its own because on
// WebAssembly the two lie in neighbouring arenas only if the binary is small.
package main

import (
	"reflect"
	"runtime"

	"github.com/fencebench/fencebench/refmap"
)

func main() {
	new(refmap.Map[int, [64]byte]).Store(1, new([64]byte))
	new(refmap.Map[int, runtime.Func]).Store(1, runtime.FuncForPC(reflect.ValueOf(main).Pointer()))
}
