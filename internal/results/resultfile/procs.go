package resultfile

import (
	"strings"

	"github.com/fencebench/fencebench/internal/results"
)

// A procsRule tells which of a part's names end in GOMAXPROCS.
//
// go test adds "-4" to a name for GOMAXPROCS 4, and nothing for 1. So Fill/len-10 may be
// Fill/len at 10, or a whole name at 1. The other names decide, since go test runs
// every benchmark at every value of -cpu.
type procsRule struct {
	names  map[string]bool
	values map[string]bool // of GOMAXPROCS, other than 1
	doubt  string          // a name that may as well be read the other way
}

func findProcs(names []string, conf config) procsRule {
	rule := procsRule{names: map[string]bool{}, values: map[string]bool{}}
	plain := 0
	for _, name := range names {
		if _, n := results.CutProcs(name); !rule.names[name] && n == "" {
			plain++
		}
		rule.names[name] = true
	}
	stated := conf[results.KeyGOMAXPROCS]
	atOne := plain > 0 || stated == "1"
	stems, votes, certain := map[string]bool{}, map[string]int{}, stated != ""
	for name := range rule.names {
		stem, n := results.CutProcs(name)
		if n == "" {
			continue
		}
		if stems[stem] = true; !atOne || rule.names[stem] {
			votes[n]++
		}
		// A function's name has no hyphen. Without a header, the names need not come from one go test.
		if !strings.Contains(stem, "/") || n == stated || !atOne && conf[results.KeyOS] == "" || conf[results.KeyJMHMode] != "" && !atOne {
			rule.values[n] = true
		}
		certain = certain || !strings.Contains(stem, "/")
	}
	voters := len(stems)
	if atOne {
		voters = plain
	}
	for n, count := range votes {
		if 2*count > voters {
			rule.values[n] = true
		}
	}
	if !certain && !atOne && len(rule.values) > 1 && !strings.Contains(names[0][strings.LastIndexByte(names[0], '/')+1:], "=") {
		rule.doubt = names[0]
	}
	return rule
}

// split returns a name without its suffix, and its GOMAXPROCS.
func (r procsRule) split(name string) (stem, procs string) {
	stem, n := results.CutProcs(name)
	certain := len(r.names) == 0 || !strings.Contains(name, "/") // only a failure can be unknown to the rule
	if n == "" || !certain && (!r.values[n] || r.names[name+"-"+n]) {
		return name, "1"
	}
	return stem, n
}
