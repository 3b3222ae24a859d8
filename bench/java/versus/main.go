// Versus measures the Go cases and their Java originals in alternating rounds, for `make java`.
//
// It writes go.txt and java.txt, and reports them side by side. The queue has claims of its own, and its
// results go to queue.txt, which `versus report` reads. A Java sample is the median of one fork's
// iterations, since those share a JVM and are no more independent than one process's are in Go.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/cli"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/measure/host"
	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/jmh"
	"github.com/fencebench/fencebench/internal/results/resultfile"
)

// A workload selects the same work on both sides, by regular expressions.
type workload struct{ java, goCases string }

var (
	headline = []workload{
		{`DaxpyBenchmark\.`, `^Daxpy/impl=auto/`},
		{`MarksBenchmark\.link$`, `^Marks/op=link/mode=release$`},
		{`RefmapBenchmark\.refmapNew$`, `^RefmapNew/impl=lazy$`},
	}
	everything = []workload{
		headline[0], {`StoreBenchmark\.`, `^Store/`}, {`MarksBenchmark\.`, `^Marks/.*/mode=release$`}, headline[2],
		{`QueueBenchmark\.queue$`, `^Queue/impl=release$`},
	}
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "report" {
		os.Exit(cli.Main([]lab.Experiment{queueExperiment()}))
	}
	log.SetFlags(0)
	all := flag.Bool("all", false, "measure every case, and not only the headline ones")
	queueOnly := flag.Bool("queue", false, "measure only the queue")
	rounds := flag.Int("rounds", 10, "forks of each Java benchmark, and processes of each Go case")
	fencebench := flag.String("fencebench", "build/fencebench", "the command that measures the Go side")
	out := flag.String("out", "build/java-"+time.Now().Format("20060102-150405"), "a new directory for the results")
	flag.Parse()
	if flag.NArg() == 0 || *rounds < 1 {
		log.Fatal("usage: versus [flags] JAR..., with at least one round; `make java` builds the jar and runs this")
	}
	m := match{fencebench: *fencebench, jars: flag.Args(), dir: *out, workloads: headline}
	if *all {
		m.workloads = everything
	}
	if *queueOnly {
		m.workloads = nil
	}
	if err := m.play(*rounds); err != nil {
		log.Fatal(err)
	}
}

type match struct {
	fencebench, dir string
	jars            []string
	workloads       []workload
}

func (m match) play(rounds int) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(m.dir), 0o777), os.Mkdir(m.dir, 0o777)); err != nil {
		return fmt.Errorf("%w; name a directory that does not exist yet", err)
	}
	goPath, javaPath, queuePath := filepath.Join(m.dir, "go.txt"), filepath.Join(m.dir, "java.txt"), filepath.Join(m.dir, "queue.txt")
	goFile, goErr := os.Create(goPath)
	javaFile, javaErr := os.Create(javaPath)
	queueFile, queueErr := os.Create(queuePath)
	self, selfErr := os.Executable()
	if err := errors.Join(goErr, javaErr, queueErr, selfErr); err != nil {
		return err
	}
	if err := results.WriteHeader(queueFile, append(host.Facts(nil), results.Fact{Key: results.KeyOrder, Value: results.Interleaved},
		results.Fact{Key: results.KeyRatios, Value: results.Paired})); err != nil {
		return err
	}
	for round := 1; round <= rounds; round++ {
		for _, w := range m.workloads {
			log.Printf("round %d of %d: %s", round, rounds, w.goCases)
			for _, jar := range m.jars {
				if err := javaRound(javaFile, jar, w); err != nil {
					return err
				}
			}
			if err := m.goRound(goFile, w); err != nil {
				return err
			}
		}
		for _, l := range queueLoads() {
			log.Printf("round %d of %d: %s", round, rounds, l.ours().Name)
			if err := m.queueFork(queueFile, l); err != nil {
				return err
			}
		}
	}
	err := errors.Join(goFile.Close(), javaFile.Close(), queueFile.Close())
	if err == nil && m.workloads != nil {
		err = show(m.fencebench, "report", goPath, javaPath)
	}
	return errors.Join(err, show(self, "report", queuePath))
}

func show(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// measure runs a command that is given a scratch path to write to, and returns the file that it leaves.
func measure(command func(scratch string) *exec.Cmd, file string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "versus")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	cmd := command(scratch)
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s\n%s: %w", output, cmd, err)
	}
	return os.ReadFile(filepath.Join(scratch, file))
}

// runGo returns the result file of one round of these cases.
func (m match) runGo(cases string) ([]byte, error) {
	return measure(func(scratch string) *exec.Cmd {
		cmd := exec.Command(m.fencebench, "run", "--rounds=1", "--benchtime=500ms", "--full", "--evidence=false", "--filter", cases, "--out", scratch)
		cmd.Env = append(os.Environ(), "FENCEBENCH_CYCLES=0") // JMH cannot wait for a free core, so Go must not either
		return cmd
	}, "go.txt")
}

// runJava returns the results of one fork of each benchmark that args select.
func runJava(jar string, args ...string) ([]*results.Run, error) {
	const file = "jmh.json"
	data, err := measure(func(scratch string) *exec.Cmd {
		return exec.Command("java", append([]string{"-jar", jar, "-f", "1", "-foe", "true", "-rf", "json", "-rff", filepath.Join(scratch, file)}, args...)...)
	}, file)
	if err != nil {
		return nil, err
	}
	return resultfile.Read(bytes.NewReader(data), filepath.Base(jar))
}

func (m match) goRound(w io.Writer, load workload) error {
	data, err := m.runGo(load.goCases)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func javaRound(w io.Writer, jar string, load workload) error {
	runs, err := runJava(jar, load.java)
	if err != nil {
		return err
	}
	for _, run := range runs {
		// JMH does not record the CPU, and here it is known to be this one.
		facts := slices.DeleteFunc(host.Facts(nil), func(f results.Fact) bool { return !strings.HasPrefix(f.Key, results.KeyCPU) })
		for _, key := range []string{jmh.KeySource, jmh.KeyJVM, jmh.KeyMode} {
			facts = append(facts, results.Fact{Key: key, Value: run.Fact(key)})
		}
		var samples []results.Sample
		for _, s := range run.Series {
			median := results.Median(run.Times(s.Name)).Value
			samples = append(samples, results.Sample{Case: s.Name, Iters: 1, Metrics: map[string]float64{results.TimeUnit: median}})
		}
		if err := errors.Join(results.WriteHeader(w, facts), results.WriteSamples(w, samples...)); err != nil {
			return err
		}
	}
	return nil
}
