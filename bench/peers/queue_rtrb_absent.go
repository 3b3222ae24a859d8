//go:build !rtrb

package main

import "github.com/fencebench/fencebench/bench/internal/queueload"

const withoutRtrb = "rtrb is not linked in; put Rust's cargo on PATH and run make peers"

func openRtrb(backOff) queueload.Opener { return nil }
