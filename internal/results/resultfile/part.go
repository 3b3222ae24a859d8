package resultfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/results"
	"github.com/fencebench/fencebench/internal/results/jmh"
)

// toolKeys are the keys that go test, run and import write. Any other may be a user's label or a benchmark's output.
var toolKeys = map[string]bool{
	results.KeyOS: true, results.KeyArch: true, results.KeyPackage: true, results.KeyCPU: true, results.KeyFormat: true,
	jmh.KeyJVM: true, jmh.KeyMode: true, jmh.KeyThreads: true, jmh.KeyBatch: true, jmh.KeyRun: true,
}

// A part is the output of one test binary, run or import. It is held until it ends, because its
// last line names its package, and only all its names together tell which suffixes are GOMAXPROCS.
type part struct {
	config config
	fresh  config // the keys since the last result, which are the next part's if a header follows
	labels config // the user's keys above go test's header, which hold for all its packages
	pkg    string // for want of a pkg key

	groups   []*group
	current  *group // nil once the configuration has changed
	notes    []results.Note
	failures []string

	printed, changed map[string]int // the first line on which a benchmark printed a key, or one changed between results
	blank, source    int            // the latest blank line, and source key with none before it
	verbose, ended   bool
}

// A group holds a part's samples under one configuration. Their names still have their suffixes.
type group struct {
	results.Run
	config config
	id     string
}

func (p *part) used() bool { return p.groups != nil || p.notes != nil || p.failures != nil }
func (p *part) java() bool { return p.config[jmh.KeyMode] != "" }
func (p *part) headed() bool {
	return p.config[results.KeyOS] != "" || p.config[results.KeyFormat] != "" || p.java()
}

// put sets a key of a map that may be nil, up to the limit on keys. It reports whether it did.
func put[M ~map[string]V, V any](m *M, key string, value V) bool {
	if *m == nil {
		*m = M{}
	}
	_, known := (*m)[key]
	if known = known || len(*m) < maxKeys || toolKeys[key]; known {
		(*m)[key] = value
	}
	return known
}

func (p *part) print(key string, line int) {
	if p.printed[key] == 0 {
		put(&p.printed, key, line)
	}
}

// configure reads the line "key: value".
func (g *goParser) configure(s *stream, line int, key, value string) {
	// The suite's own header comes after go test -v has announced the first benchmark.
	inHeader := s.fresh[results.KeyFormat] != ""
	// Of go test's own keys, a benchmark is apt to print only cpu, which in a header follows goos.
	ordinary := !toolKeys[key] || key == results.KeyCPU && s.fresh[results.KeyOS] == ""
	if running := s.open.name != "" || s.verbose && !s.ended; running && ordinary && !inHeader {
		if s.print(key, line); key == jmh.KeySource { // which may yet turn out to start an import
			put(&s.fresh, key, value)
		}
		return
	}
	if key == jmh.KeyMode {
		delete(s.printed, jmh.KeySource)
	}
	if g.abandon(s); s.startsAnother(key, value) {
		if !s.ended {
			put(&s.unended, s.config[results.KeyPackage], true)
		}
		g.restart(s)
	}
	switch old := s.config[key]; {
	case key == results.KeyOS && s.config[results.KeyFormat] == "":
		for k, v := range s.fresh {
			if !toolKeys[k] {
				put(&s.labels, k, v)
			}
		}
		for k, v := range s.labels {
			put(&s.config, k, v)
		}
	case key == jmh.KeySource && s.blank != line-1:
		s.source = line
	case old != "" && old != value && !toolKeys[key] && s.groups != nil && s.current != nil && s.changed[key] == 0:
		put(&s.changed, key, line)
	}
	if !put(&s.config, key, value) && s.used() {
		g.Warnf(line, "left out the key %s, since a configuration may have only %d", key, maxKeys)
	}
	put(&s.fresh, key, value)
	s.current = nil
}

// startsAnother reports whether the key belongs to the header of another part, as after cat.
func (p *part) startsAnother(key, value string) bool {
	switch {
	case p.ended:
		return true
	case key == results.KeyOS || key == results.KeyFormat:
		if p.groups == nil && p.config[key] != "" {
			p.fresh = nil // they are the header of a part that had no results
		}
		return p.groups != nil || p.config[key] != ""
	case key == jmh.KeyMode && p.fresh[jmh.KeySource] != "" && p.used():
		// Within one import, a blank line leads to the keys that change, and the others stay in force.
		return !p.java() || p.source > 0 || p.config[key] == value
	}
	return key == results.KeyPackage && p.java() && p.groups != nil
}

// group returns the group for the next sample.
func (g *goParser) group(s *stream) *group {
	if s.fresh, s.source = nil, 0; s.current == nil {
		id := s.config.id()
		at := slices.IndexFunc(s.groups, func(other *group) bool { return other.id == id })
		if at < 0 {
			at, s.groups = len(s.groups), append(s.groups, &group{config: maps.Clone(s.config), id: id})
			g.limit(len(s.groups), maxRuns, `configurations, each made by a line "key: value"`, "")
		}
		s.current = s.groups[at]
	}
	return s.current
}

// restart ends the stream's part, and hands its results to the collector.
func (g *goParser) restart(s *stream) {
	g.abandon(s)
	if len(s.groups) > 0 || s.failures != nil || s.config[results.KeyFormat] != "" {
		g.collect(s)
	}
	s.part = part{config: maps.Clone(s.fresh), fresh: s.fresh}
}

func (g *goParser) collect(s *stream) {
	var names []string
	for _, group := range s.groups {
		for _, series := range group.Series {
			names = append(names, series.Name)
		}
	}
	g.held -= len(names)
	procs := findProcs(names, s.config)
	if procs.doubt != "" {
		g.Warnf(0, "the number at the end of Benchmark%s is read as GOMAXPROCS; if it is part of the name, as under -cpu 1, "+
			"write = in place of the hyphen", procs.doubt)
	}
	var runs []*run
	for _, group := range s.groups {
		byProcs := map[string]*run{}
		for _, series := range group.Series {
			if g.err != nil {
				return
			}
			name, n := procs.split(series.Name)
			if byProcs[n] == nil {
				if byProcs[n] = g.runOf(s.settled(group.config, n)); !slices.Contains(runs, byProcs[n]) {
					runs = append(runs, byProcs[n])
				}
			}
			g.pool(s, byProcs[n], name, series)
		}
	}
	if runs == nil { // every case was skipped or failed, which is worth reporting too
		runs = append(runs, g.runOf(s.settled(s.config, "")))
	}
	for _, r := range runs {
		g.annotate(s, r, procs, names)
	}
	for _, key := range slices.Sorted(maps.Keys(s.printed)) {
		g.Warnf(s.printed[key], "%q is read as a benchmark's own output, and not as configuration", key+":")
		delete(s.labels, key)
	}
	for _, key := range slices.Sorted(maps.Keys(s.changed)) {
		if s.printed[key] == 0 && s.config[results.KeyOS] != "" && len(runs) > 1 {
			g.Warnf(s.changed[key], "%q changes the configuration, so the samples before and after it are kept apart; "+
				"if a benchmark printed it, remove those lines or print with b.Log", key+":")
		}
	}
}

// settled completes a configuration with what the end of the part has told.
// A name's suffix overrides the header's GOMAXPROCS, because go test -cpu 1,2 puts both in one part.
func (p *part) settled(conf config, procs string) config {
	settled := config{results.KeyPackage: p.pkg}
	for key, value := range conf {
		if value != "" && p.printed[key] == 0 {
			settled[key] = value
		}
	}
	if p.printed[results.KeyCPU] > 0 && p.groups != nil {
		settled[results.KeyCPU] = p.groups[0].config[results.KeyCPU]
	}
	if settled[jmh.KeyMode] != "" {
		delete(settled, results.KeyGOMAXPROCS)
	} else if procs != "" {
		settled[results.KeyGOMAXPROCS] = procs
	}
	return settled
}

func (g *goParser) pool(s *stream, r *run, name string, series *results.Series) {
	if first, known := r.streams[name]; known && first != s.id {
		g.Warnf(0, "Benchmark%s has samples under different prefixes, which are pooled because their configuration is the same; "+
			"if they measure different things, save them in separate files", name)
	}
	r.streams[name] = s.id
	for _, unit := range series.Units {
		g.add(&r.Run, &g.cases, name, unit, series.Values[unit]...)
	}
}

// annotate gives one of the part's runs the part's notes.
func (g *goParser) annotate(s *stream, r *run, procs procsRule, names []string) {
	has := func(kind results.NoteKind) bool {
		return slices.ContainsFunc(s.notes, func(n results.Note) bool { return n.Kind == kind })
	}
	r.Notes = append(r.Notes, s.notes...)
	r.cutShort = r.cutShort || has(results.Planned) && !has(results.Finished)
	for _, failed := range s.failures {
		// A failure in the first call has no suffix. One with a suffix concerns only that GOMAXPROCS, if the part has it.
		name, n := procs.split(failed)
		if name == failed || n == r.Fact(results.KeyGOMAXPROCS) || !procs.values[n] {
			r.Notes = append(r.Notes, results.Note{Kind: results.Failed, Case: name, Text: "go test reported a failure"})
		}
	}
	if r.Interleaved() && has(results.Version) && names != nil {
		roster := strings.Join(slices.Sorted(slices.Values(names)), " ")
		if r.roster = cmp.Or(r.roster, roster); r.roster != roster {
			r.warn([]string{"This file joins runs with different cases. Cases of different runs did not take turns, " +
				"so drift of the machine can pass for a difference between them."})
		}
	}
}
