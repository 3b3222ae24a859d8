package queue

import "golang.org/x/sys/windows"

var flushProcessWriteBuffers = windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushProcessWriteBuffers")

// systemBarrier has the kernel interrupt the process's running threads, which cannot fail.
func systemBarrier() bool {
	_, _, _ = flushProcessWriteBuffers.Call()
	return true
}
