//go:build withc

package main

// #include <unistd.h>
// int in_c(void) { return getpid() + 1; }
import "C"

func init() { extra = func() { C.in_c() } }
