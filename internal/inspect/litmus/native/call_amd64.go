//go:build unix && gc && !purego

package native

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// load copies code to memory that is never writable and executable at once.
func load(code []byte) (mapped []byte, release func(), err error) {
	if mapped, err = unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE); err != nil {
		return nil, nil, fmt.Errorf("there is no memory for the test's code (%w)", err)
	}
	release = func() { _ = unix.Munmap(mapped) }
	copy(mapped, code)
	if err := unix.Mprotect(mapped, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		release()
		return nil, nil, fmt.Errorf("this system does not let a program run code that it has made (%w); use another, or --model", err)
	}
	return mapped, release, nil
}

//go:noescape
func call(code *byte, trial *Line)
