package main

import (
	"bufio"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/fencebench/fencebench/bench/internal/queueload"
	"github.com/fencebench/fencebench/bench/internal/team"
	"github.com/fencebench/fencebench/internal/results"
)

func TestGoGivesWhatEachClaimCompares(t *testing.T) {
	if runtime.GOMAXPROCS(0) < 2 {
		t.Skip("needs two CPUs")
	}
	for _, l := range queueLoads() {
		if s, _ := goPlayer(l)(); s.Metrics[results.TimeUnit] <= 0 || l.Unit != "" && s.Metrics[l.Unit] <= 0 {
			t.Errorf("%+v", s)
		}
	}
}

func TestJavasAnswerBecomesASample(t *testing.T) {
	turn := javaPlayer("Queue", io.Discard, bufio.NewReader(strings.NewReader("2000 20000 81.5 500\n")))
	got, err := turn()
	if err != nil || got.Metrics[queueload.TailDelay] != 500 || got.Metrics[results.TimeUnit] != 10 || got.Metrics[team.LineTrip] != 81.5 {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := turn(); err == nil {
		t.Error("a JVM that had ended gave a sample")
	}
}
