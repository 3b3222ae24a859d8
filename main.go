// Fencebench measures what memory ordering and alignment cost on x86-64,
// and checks its lessons' claims on the machine that runs it.
package main

import (
	"os"

	"github.com/fencebench/fencebench/bench"
	"github.com/fencebench/fencebench/internal/cli"
)

func main() { os.Exit(cli.Main(bench.Experiments())) }
