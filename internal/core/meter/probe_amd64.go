//go:build !purego

package meter

const withoutProbe = ""

func multiplyLoop(turns int)
func addLoop(turns int)
func branchLoop(turns int)
func widthLoop(turns int)
func storeLoop(turns int)
func ticks() int64
func cpuid(leaf uint32) (eax, ebx, ecx, edx uint32)
