//go:build !linux && !windows

package spsc

func systemBarrier() bool { return false }
