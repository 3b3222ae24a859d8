//go:build !linux

package litmus

// keepApart leaves the placing of threads to the operating system.
func keepApart(_, _ int) (restore func()) { return func() {} }
