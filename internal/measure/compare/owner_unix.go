//go:build unix

package compare

import "golang.org/x/sys/unix"

func sameOwner(a, b string) bool {
	var x, y unix.Stat_t
	return unix.Stat(a, &x) == nil && unix.Stat(b, &y) == nil && x.Uid == y.Uid
}
