package results

// KeyJMHMode is the configuration key that marks a run as Java's.
const KeyJMHMode = "jmh-mode"

// A Run is the samples of one file that share a configuration. Different runs are never pooled.
type Run struct {
	Label  string
	Facts  []Fact
	Notes  []Note
	Series []*Series // in the order of the file

	byName    map[string]*Series
	caseNotes map[noteKey]string
}

type noteKey struct {
	kind NoteKind
	name string
}

// A Series is every sample of one case.
type Series struct {
	Name   string   // without "Benchmark" and the GOMAXPROCS suffix
	Units  []string // in the order of the file
	Values map[string][]float64
}

// Times returns the case's samples in ns/op, or nil if the run has none.
func (r *Run) Times(name string) []float64 {
	if s := r.byName[name]; s != nil {
		return s.Values[TimeUnit]
	}
	return nil
}

// Case returns the case's series, or nil.
func (r *Run) Case(name string) *Series { return r.byName[name] }

// Fact returns the value of a configuration key, or "".
func (r *Run) Fact(key string) string {
	for _, f := range r.Facts {
		if f.Key == key {
			return f.Value
		}
	}
	return ""
}

// Note returns the text of a note about a case, or about the run if name is "".
func (r *Run) Note(kind NoteKind, name string) string { return r.caseNotes[noteKey{kind, name}] }

// Java reports whether the run was imported from JMH.
func (r *Run) Java() bool { return r.Fact(KeyJMHMode) != "" }

// Interleaved reports whether the run's cases took turns, round by round.
func (r *Run) Interleaved() bool { return r.Fact(KeyOrder) == Interleaved }

// Caches returns the sizes of the L1 data, L2 and L3 caches in bytes, as far as they are recorded.
func (r *Run) Caches() []int { return CacheSizes(r.Fact(KeyCaches)) }

// Add appends samples of a case in one unit, and returns the case's series.
func (r *Run) Add(name, unit string, values ...float64) *Series {
	s := r.byName[name]
	if s == nil {
		if r.byName == nil {
			r.byName = map[string]*Series{}
		}
		s = &Series{Name: name, Values: map[string][]float64{}}
		r.byName[name] = s
		r.Series = append(r.Series, s)
	}
	if s.Values[unit] == nil {
		s.Units = append(s.Units, unit)
	}
	s.Values[unit] = append(s.Values[unit], values...)
	return s
}

// SetNotes attaches the notes, each once. A case that has samples here was skipped in some other run.
func (r *Run) SetNotes(notes []Note) {
	r.Notes, r.caseNotes = nil, map[noteKey]string{}
	seen := map[Note]bool{}
	for _, n := range notes {
		if seen[n] || n.Kind == Skipped && r.byName[n.Case] != nil {
			continue
		}
		seen[n] = true
		r.Notes = append(r.Notes, n)
		r.caseNotes[noteKey{n.Kind, n.Case}] = n.Text
	}
}
