package main

import (
	"strings"
	"testing"
	"testing/fstest"
)

var reports = fstest.MapFS{"peers.json": {Data: []byte(`{"experiments": [{"findings": [
	{"claim": "wins",  "threshold": 1.25, "runs": [{"ratio": {"value": 1.5, "interval": {"low": 1.4, "high": 1.6}}}]},
	{"claim": "loses", "threshold": 2, "runs": [{"ratio": {"value": 0.8, "interval": {"low": 0.7, "high": 0.9}}}]},
	{"claim": "close", "threshold": 2, "runs": [{"ratio": {"value": 1.1, "interval": {"low": 0.9, "high": 1.2}}}]}]}]}`)}}

func TestATableShowsLossesBesideWins(t *testing.T) {
	got, err := fill("before\n<!-- figures leads peers\nloses\nwins|close\n-->\nstale\n<!-- end -->\nafter", reports)
	if err != nil {
		t.Fatal(err)
	}
	const rows = "| loses | ≥ 2× | 0.800× (0.700–0.900) | missed, behind | | wins | ≥ 1.25× | 1.50× (1.40–1.60) | met | " +
		"| close | ≥ 2× | 1.10× (0.900–1.20) | missed | <!-- end --> after"
	if flat := strings.Join(strings.Fields(got), " "); !strings.HasSuffix(flat, rows) || strings.Contains(flat, "stale") {
		t.Error(got)
	}
	if again, _ := fill(got, reports); again != got {
		t.Error("a second pass changed it to", again)
	}
}

func TestAPatternThatMatchesNothingIsAnError(t *testing.T) {
	if _, err := fill("<!-- figures leads peers\nrenamed\n-->\n<!-- end -->", reports); err == nil {
		t.Error("no error")
	}
}
