//go:build !purego

package meter

const withoutProbe = ""

func latencyLoop(turns int)
func widthLoop(turns int)
func storeLoop(turns int)
func ticks() int64
func cpuid(leaf uint32) (eax, ebx uint32)
