// Peers measures fencebench's libraries against other people's, on the suite's own
// runner and report. It is a module of its own so that the suite does not depend on them.
// Run it with `make peers`, which finds OpenBLAS.
package main

import (
	"os"

	"github.com/fencebench/fencebench/internal/cli"
	"github.com/fencebench/fencebench/internal/lab"
)

func main() {
	os.Exit(cli.Main([]lab.Experiment{daxpyExperiment(), queueExperiment(), refmapExperiment()}))
}
