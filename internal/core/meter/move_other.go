//go:build !linux

package meter

func moveThread() {}
