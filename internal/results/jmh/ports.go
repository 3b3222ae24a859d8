package jmh

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// Ports holds the cases of a Go result file, indexed for the naming rule.
type Ports struct {
	source string
	index  map[portKey][]*port
}

type port struct {
	full  benchfmt.Name // with its -N suffix
	name  matchName
	order int
}

// A portKey is a base name or op, alone or with one of the case's keys.
type portKey struct {
	word string
	key  param
}

// ReadPorts reads the names of the cases in a file of Go benchmark results.
func ReadPorts(r io.Reader, source string) (*Ports, error) {
	p := &Ports{source: printable(source), index: map[portKey][]*port{}}
	seen := map[string]bool{}
	in := benchfmt.NewReader(decode(r), p.source)
	for in.Scan() {
		result, ok := in.Result().(*benchfmt.Result)
		if !ok || seen[string(result.Name)] {
			continue
		}
		full := string(result.Name)
		if seen[full] = true; len(seen) > maxPorts {
			return nil, fmt.Errorf("%s has more than the limit of %d cases; select from it with benchfilter", p.source, maxPorts)
		}
		p.add(&port{benchfmt.Name(percentEncode(full, "")), parseGoName(trimProcs(full)), len(seen)})
	}
	if err := in.Err(); err != nil {
		return nil, err
	}
	if len(seen) == 0 {
		return nil, fmt.Errorf("%s holds no Go benchmark results; give the output of `go test -bench` or the go.txt of `fencebench run --out`", p.source)
	}
	return p, nil
}

// NewPorts indexes Go cases by their names, which come without the Benchmark prefix and the -N suffix.
func NewPorts(names []string) *Ports {
	p := &Ports{index: map[portKey][]*port{}}
	for i, name := range names {
		p.add(&port{benchfmt.Name(name), parseGoName(name), i})
	}
	return p
}

func (p *Ports) add(c *port) {
	for _, word := range []string{c.name.base, c.name.other} {
		for _, key := range append([]param{{}}, c.name.keys...) {
			p.index[portKey{word, key}] = append(p.index[portKey{word, key}], c)
		}
	}
}

// Of returns the names of the cases that [Matches] pairs with a Java benchmark, without trying each.
func (p *Ports) Of(javaName string) []string {
	var names []string
	for _, c := range p.of(javaName) {
		names = append(names, string(c.full))
	}
	return names
}

// of returns the ports of a Java benchmark, in the Go file's order.
func (p *Ports) of(javaName string) []*port {
	java := parseJavaName(javaName)
	var found []*port
	for _, word := range []string{java.base, java.other} {
		fewest := p.index[portKey{word: word}]
		for _, key := range java.keys {
			if some := p.index[portKey{word, key}]; len(some) < len(fewest) {
				fewest = some
			}
		}
		for _, c := range fewest {
			if java.matches(c.name) {
				found = append(found, c)
			}
		}
	}
	slices.SortFunc(found, func(a, b *port) int { return a.order - b.order })
	return slices.Compact(found)
}

// Rename gives each result the name of every Go case that it matches, so that benchstat puts the two in one row.
// A result that matches none keeps its name. So do two benchmarks of one run that match the same case, as they would be pooled.
func (im *Import) Rename(p *Ports) error {
	type claim struct {
		config string
		port   *port
	}
	type group struct {
		results []*benchfmt.Result
		claims  []claim
	}
	var groups []group
	claimants := map[claim][]string{}
	total := 0
	for rest := im.Results; len(rest) > 0; {
		first := rest[0]
		n := slices.IndexFunc(rest, func(r *benchfmt.Result) bool {
			return !slices.Equal(r.Name, first.Name) || !sharesConfig(r, first)
		})
		if n < 0 {
			n = len(rest)
		}
		g, name, config := group{results: rest[:n]}, string(first.Name), fmt.Sprintf("%v", first.Config)
		for _, c := range p.of(name) {
			g.claims = append(g.claims, claim{config, c})
			claimants[claim{config, c}] = append(claimants[claim{config, c}], name)
		}
		if total += n * len(g.claims); total > maxScores {
			return fmt.Errorf("matching %s gives more than the limit of %d results; select from it with benchfilter", p.source, maxScores)
		}
		groups, rest = append(groups, g), rest[n:]
	}

	f := file{source: p.source}
	im.Results = nil
	renamed := 0
	for _, g := range groups {
		before := renamed
		for _, c := range g.claims {
			if names := claimants[c]; len(names) > 1 {
				if names[0] == string(g.results[0].Name) {
					f.warnf(0, "%s has no Java partner, because several match it: %s", c.port.full, strings.Join(names, ", "))
				}
				continue
			}
			renamed++
			for _, r := range g.results {
				im.Results = append(im.Results, &benchfmt.Result{Config: r.Config, Name: c.port.full, Iters: r.Iters, Values: r.Values})
			}
		}
		if renamed == before {
			im.Results = append(im.Results, g.results...)
			if len(g.claims) == 0 {
				f.warnf(0, "no case matches %s, which keeps its name", g.results[0].Name)
			}
		}
	}
	im.Warnings = append(im.Warnings, f.allWarnings()...)
	return nil
}
