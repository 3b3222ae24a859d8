package page

import (
	"errors"
	"fmt"
	"html/template"
	"slices"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/lab"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/chart"
	"github.com/fencebench/fencebench/internal/report/disassembly"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/report/litmusdoc"
	"github.com/fencebench/fencebench/internal/results"
)

// A section is one lesson.
type section struct {
	report.Experiment
	lesson.Text
	Lead                                 *finding
	Causes, Others                       []finding
	Figures                              []figure
	Sweeps                               []sweep
	Code, MoreCode, Instructions, Litmus document.Document
	OtherMachines                        document.Document // their instructions and litmus counts
	Missing                              []string
	Repeats                              bool // whether earlier lessons have shown all its litmus tests
	Traces                               []trace
}

type trace struct {
	lab.Trace
	ID string
}

type finding struct {
	report.Finding
	Verdicts []verdict
	Reasons  []string // what the verdicts mean, each said once
	Sides    document.Document
	Java     string
	Dearer   string // which machine pays more
}

type verdict struct {
	report.Judgement
	Machine string // empty if there is only one
}

type figure struct {
	report.Figure
	Drawings []drawing
}

// A drawing comes in two sizes, since one that merely shrank to a phone could not be read.
type drawing struct {
	Machine     string
	Phone, Wide template.HTML
}

func newSection(r *report.Report, e report.Experiment) (s section, err error) {
	s.Experiment = e
	if e.Definition.Lesson != "" {
		if s.Text, err = lesson.Parse(e.Definition.Lesson); err != nil {
			return s, err
		}
	}
	for i := range e.Findings {
		if f := newFinding(r, e, i); i == e.Main() {
			s.Lead, f.Dearer = &f, r.Dearer(e)
		} else if e.IsCause(i) {
			s.Causes = append(s.Causes, f)
		} else if f.Verdicts != nil {
			s.Others = append(s.Others, f)
		}
	}
	for i, t := range e.Definition.Traces {
		s.Traces = append(s.Traces, trace{t, fmt.Sprintf("%s-trace%d", e.Name, i)})
	}
	figures := r.Figures(e)
	styles := chart.NewStyles(figures)
	for _, f := range figures {
		drawings, err := draw(f, styles)
		if err != nil {
			return s, err
		}
		if len(f.Panels) == 1 && len(r.Runs) > 1 {
			drawings[0].Machine = f.Panels[0].Machine
		}
		s.Figures = append(s.Figures, figure{f, drawings})
	}
	return s, nil
}

func newFinding(r *report.Report, e report.Experiment, i int) finding {
	f := finding{Finding: e.Findings[i], Sides: r.Sides(e, i), Java: e.JavaFigure(i)}
	differ := slices.ContainsFunc(f.Runs, func(j report.Judgement) bool { return f.Explain(j) != f.Explain(f.Runs[0]) })
	for n, j := range f.Runs {
		v := verdict{Judgement: j}
		if len(r.Runs) > 1 {
			v.Machine = r.Name(j.Run)
		}
		f.Verdicts = append(f.Verdicts, v)
		if differ {
			f.Reasons = append(f.Reasons, v.Machine+": "+f.Explain(j))
		} else if n == 0 {
			f.Reasons = append(f.Reasons, f.Explain(j))
		}
	}
	return f
}

// draw puts all the machines' bars together, and their lines in one each, to stand side by side.
func draw(f report.Figure, styles chart.Styles) (drawings []drawing, _ error) {
	if f.HasBars() {
		for _, labels := range chart.Screenfuls(f) {
			d, err := newDrawing(func(size chart.Size) (template.HTML, error) { return chart.Bars(f, labels, size, styles) })
			if drawings = append(drawings, d); err != nil {
				return nil, err
			}
		}
		return drawings, nil
	}
	if len(f.Panels) == 1 {
		d, err := newDrawing(func(size chart.Size) (template.HTML, error) { return chart.Lines(f, f.Panels[0], size, styles) })
		return []drawing{d}, err
	}
	drawings, errs := make([]drawing, len(f.Panels)), make([]error, len(f.Panels))
	for i, p := range f.Panels {
		drawings[i].Machine = p.Machine
		drawings[i].Phone, errs[i] = chart.Lines(f, p, chart.Phone, styles)
	}
	return drawings, errors.Join(errs...)
}

func newDrawing(draw func(chart.Size) (template.HTML, error)) (d drawing, err error) {
	if d.Phone, err = draw(chart.Phone); err == nil {
		d.Wide, err = draw(chart.Wide)
	}
	return d, err
}

// addEvidence quotes the code that was saved with the results where there is any, since that is what ran.
func (s *section) addEvidence(r *report.Report, byRun map[string]*evidence.File) {
	var code []lesson.Code
	level := min(5, 3+len(r.Runs)) // below the heading that names the machine, if there are several
	for _, run := range r.Runs {
		saved := byRun[run.Label].Lesson(s.Name)
		if !run.Java && s.wantsEvidence() && (saved == nil || saved.Profile == nil && saved.Litmus == nil && saved.Sweeps == nil && saved.Missing == nil) {
			s.Missing = append(s.Missing, run.Name+" has no evidence for this lesson: no hot instructions, litmus counts or heat maps. "+
				"`fencebench run --out DIR` saves them beside the timings, in evidence.json.")
		}
		if saved == nil {
			continue
		}
		if code == nil {
			code = saved.Code
		}
		add := func(to *document.Document, d document.Document) {
			if !to.Empty() {
				to = &s.OtherMachines
			}
			if len(r.Runs) > 1 {
				to.Heading(4, "On "+run.Name)
			}
			to.Append(d)
		}
		if p := saved.Profile; p != nil {
			cost, unit := r.Cost(run.Label, p.Subject)
			add(&s.Instructions, disassembly.Brief(p, disassembly.Cost{PerOp: cost, Unit: costWords[unit], Fences: s.Definition.ProfileFences}))
		}
		if saved.Litmus != nil {
			add(&s.Litmus, litmusdoc.Document(saved.Litmus, level))
		}
		for _, text := range saved.Missing {
			s.Missing = append(s.Missing, run.Name+": "+text)
		}
	}
	if code == nil && s.Definition.Code != nil {
		code = lesson.Quoted(s.Definition.Quoted)
		s.Code.Paragraphf("No code was saved with these results, so this is from the release that made the page.")
	}
	to := &s.Code
	for _, c := range code {
		to.Code("// " + c.File + "\n\n" + c.Source)
		to = &s.MoreCode
	}
}

func (s *section) wantsEvidence() bool {
	return s.Definition.Profile != "" || s.Definition.Litmus != nil || s.Definition.Sweeps != nil
}

// introduceTests adds the lesson's litmus tests to those shown.
func (s *section) introduceTests(shown map[string]bool) {
	s.Repeats = true
	for _, name := range s.Definition.Litmus {
		s.Repeats, shown[name] = s.Repeats && shown[name], true
	}
}

var costWords = map[string]string{results.CyclesUnit: "cycles", results.SharedCyclesUnit: "cycles", results.TimeUnit: "ns"}
