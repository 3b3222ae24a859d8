//go:build !linux && !windows

package queue

func systemBarrier() bool { return false }
