package main

import (
	"math"
	"strings"
	"testing"
)

func TestBenchstatRaisesTheAlarmForASignificantChangeOverTheLimit(t *testing.T) {
	const head = "goos: linux\n,before.txt,,after.txt,,,\n,sec/op,CI,sec/op,CI,vs base,P\n"
	for _, c := range []struct {
		row   string
		alarm bool
		ratio float64
	}{
		{"A-2,1e-07,1%,1.05e-07,1%,+5.00%,p=0.000 n=10", true, 1.05},
		{"A-2,1e-07,1%,1.02e-07,1%,+2.00%,p=0.000 n=10", false, 1.02},
		{"A-2,1e-07,9%,1.05e-07,9%,~,p=0.400 n=10", false, 1.05},
	} {
		if alarm, ratio, err := readBenchstat(head+c.row+"\n", 3); err != nil || alarm != c.alarm || math.Abs(ratio-c.ratio) > 1e-9 {
			t.Errorf("%s: got %v, %v, %v", c.row, alarm, ratio, err)
		}
	}
	if _, _, err := readBenchstat(head, 3); err == nil {
		t.Error("a table without rows was read")
	}
}

func TestTheTableKeepsConditionsApart(t *testing.T) {
	c := cell{5, "Latency"}
	of := func(conditions string, o outcome) trial {
		return trial{c, conditions, map[string]outcome{"compare": o, "benchstat": {Ratio: 1}}}
	}
	got := table(map[cell][]trial{c: {of("B", outcome{true, 1.06, 1, false}), of("A", outcome{true, 1.05, 2, true}), of("B", outcome{false, 1.04, 9, false})}})
	for _, want := range []string{"| compare | 1 of 1 | 1 of 2 | 1.040–1.060 | 2.0 s |", "| benchstat | 0 of 1 | 0 of 2 |"} {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
