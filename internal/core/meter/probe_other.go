//go:build !amd64 || purego

package meter

const withoutProbe = "counting them needs an x86-64 build without the purego tag"

func multiplyLoop(int)                         {}
func addLoop(int)                              {}
func branchLoop(int)                           {}
func widthLoop(int)                            {}
func storeLoop(int)                            {}
func ticks() int64                             { return 0 }
func cpuid(uint32) (eax, ebx, ecx, edx uint32) { return }
