//go:build !unix

package main

import "time"

const withoutProcessCPU = "needs getrusage, which this system lacks"

func processCPU() time.Duration { panic(withoutProcessCPU) }
