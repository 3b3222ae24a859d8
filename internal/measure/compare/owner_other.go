//go:build !unix

package compare

func sameOwner(_, _ string) bool { return false }
