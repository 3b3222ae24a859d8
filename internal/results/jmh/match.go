package jmh

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/results/textfile"
)

// Ports finds the Go cases that are ports of a Java benchmark. Its zero value is empty.
//
// Ignoring case and underscores, one of these must hold:
//   - the Java method is the Go base name;
//   - the Java method is the value of the Go name's op key;
//   - the Java class, less any Benchmark or Bench suffix, and then the method make the Go base name.
//
// Each Java parameter must also be in the Go name with exactly its value. The Go name may have more keys.
type Ports struct {
	cases []port
	index map[portKey][]int
}

type port struct {
	name, base string
	keys       []param
}

// A portKey is a base name or op, alone or with one of the case's keys.
type portKey struct {
	word string
	key  param
}

func fold(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }

// Add adds a Go case. The name lacks "Benchmark", and the suffix is its "-N" for GOMAXPROCS, if that is wanted back.
func (p *Ports) Add(name, suffix string) {
	parts := strings.Split(name, "/")
	c := port{name: name + suffix, base: fold(parts[0])}
	words := []string{c.base}
	for _, part := range parts[1:] {
		if key, value, ok := strings.Cut(part, "="); ok {
			if c.keys = append(c.keys, param{fold(key), value}); fold(key) == "op" && len(words) == 1 {
				words = append(words, fold(value))
			}
		}
	}
	if p.index == nil {
		p.index = map[portKey][]int{}
	}
	for _, word := range words {
		for _, key := range append([]param{{}}, c.keys...) {
			p.index[portKey{word, key}] = append(p.index[portKey{word, key}], len(p.cases))
		}
	}
	p.cases = append(p.cases, c)
}

// Of returns the names of an imported benchmark's ports, in the order in which they were added.
func (p *Ports) Of(javaName string) []string {
	base, _, _ := strings.Cut(javaName, "/")
	keys := decodeParams(javaName[len(base):])
	for i, key := range keys {
		keys[i] = param{fold(key.key), strings.ReplaceAll(key.value, " ", "_")} // as go test spells it
	}
	_, class, method := splitName(base)
	class, method = fold(class[strings.LastIndexByte(class, '.')+1:]), fold(method)
	if short, ok := strings.CutSuffix(class, "benchmark"); ok {
		class = short
	} else {
		class = strings.TrimSuffix(class, "bench")
	}
	var found []int
	for _, word := range []string{method, class + method} {
		fewest := p.index[portKey{word: word}]
		for _, key := range keys {
			if some := p.index[portKey{word, key}]; len(some) < len(fewest) {
				fewest = some
			}
		}
		for _, i := range fewest {
			c := p.cases[i]
			if method != "" && (word == method || word == c.base) && !slices.ContainsFunc(keys, func(k param) bool { return !slices.Contains(c.keys, k) }) {
				found = append(found, i)
			}
		}
	}
	slices.Sort(found)
	var names []string
	for _, i := range slices.Compact(found) {
		names = append(names, p.cases[i].name)
	}
	return names
}

// Rename gives each benchmark the name of every Go case that it matches, so that benchstat puts the two in one row.
// One that matches none keeps its name. So do two of one run that match the same case, as they would be pooled.
// The source names the Go file in warnings.
func (im *Import) Rename(p *Ports, source string) error {
	type claim struct {
		config Config
		port   string
	}
	claimants, total := map[claim][]string{}, 0
	for _, b := range im.Benchmarks {
		for _, port := range p.Of(b.Name) {
			claimants[claim{*b.Config, port}] = append(claimants[claim{*b.Config, port}], b.Name)
			if total += len(b.Metrics[0].Values); total > maxScores {
				return fmt.Errorf("matching %s gives more than the limit of %d results; select from it with benchfilter", source, maxScores)
			}
		}
	}
	log := textfile.Log{Source: source}
	var renamed []Benchmark
	for _, b := range im.Benchmarks {
		ports, before := p.Of(b.Name), len(renamed)
		for _, port := range ports {
			if names := claimants[claim{*b.Config, port}]; len(names) == 1 {
				renamed = append(renamed, Benchmark{plaintext.Escape(port, ""), b.Config, b.Metrics})
			} else if names[0] == b.Name {
				log.Warnf(0, "%s has no Java partner, because several match it: %s", port, strings.Join(names, ", "))
			}
		}
		if len(renamed) == before {
			renamed = append(renamed, b)
		}
		if ports == nil {
			log.Warnf(0, "no case matches %s, which keeps its name", b.Name)
		}
	}
	im.Benchmarks, im.Warnings = renamed, append(im.Warnings, log.Warnings()...)
	return nil
}
