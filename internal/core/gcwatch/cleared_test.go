package gcwatch

import (
	"runtime"
	"testing"
	"weak"
)

func TestClearedReadsTheRuntimesHandle(t *testing.T) {
	if !handlesAreAddresses {
		t.Fatal("this Go has changed weak.Pointer, so a purge now keeps values alive through a collection")
	}
	v := new([8]uint64)
	p := weak.Make(v)
	if runtime.GC(); Cleared(p) {
		t.Error("cleared while the value is in use")
	}
	runtime.KeepAlive(v)
	if runtime.GC(); !Cleared(p) {
		t.Error("not cleared after a collection")
	}
}
