package main

import (
	"math"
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
