// Package page makes a report into one self-contained HTML page of lessons.
package page

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/yuin/goldmark"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/lab/lesson"
	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/chart"
	"github.com/fencebench/fencebench/internal/report/disassembly"
	"github.com/fencebench/fencebench/internal/report/document"
	"github.com/fencebench/fencebench/internal/report/litmusdoc"
)

//go:embed page.html page.css
var files embed.FS

var layout = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"line":     plaintext.Line,
	"markdown": markdown,
	"svg": func(f report.Figure) (template.HTML, error) {
		svg, err := chart.SVG(f)
		return template.HTML(svg), err
	},
}).ParseFS(files, "page.html", "page.css"))

// markdown renders a lesson's own text. Nothing from a result file passes through it.
func markdown(source string) (template.HTML, error) {
	var out strings.Builder
	err := goldmark.Convert([]byte(source), &out)
	return template.HTML(out.String()), err
}

type section struct {
	report.Experiment
	lesson.Text
	Code, Evidence document.Document
	Figures        []report.Figure
}

// Write writes the page. Evidence is by the label of the run that it belongs to.
func Write(w io.Writer, r *report.Report, byRun map[string]*evidence.File) error {
	var sections []section
	for _, e := range r.Experiments {
		s := section{Experiment: e, Figures: r.Figures(e)}
		if e.Definition.Lesson != "" {
			var err error
			if s.Text, err = lesson.Parse(e.Definition.Lesson); err != nil {
				return fmt.Errorf("%s: %w", e.Name, err)
			}
		}
		s.addEvidence(r, byRun)
		sections = append(sections, s)
	}
	return layout.Execute(w, struct {
		*report.Report
		Sections []section
		Several  bool
	}{r, sections, len(r.Runs) > 1})
}

// addEvidence quotes the code that was saved with the results where there is any, since that is what ran.
func (s *section) addEvidence(r *report.Report, byRun map[string]*evidence.File) {
	var code []lesson.Code
	for _, run := range r.Runs {
		saved := byRun[run.Label].Lesson(s.Name)
		if saved == nil {
			continue
		}
		if code == nil {
			code = saved.Code
		}
		if len(r.Runs) > 1 {
			s.Evidence.Heading(4, run.Label)
		}
		s.Evidence.Append(evidenceDocument(saved))
	}
	if code == nil && s.Definition.Code != nil {
		code = lesson.Quoted(s.Definition.Quoted)
		s.Code.Paragraphf("No code was saved with these results, so this is from the release that made the page.")
	}
	for _, c := range code {
		s.Code.Code("// " + c.File + "\n\n" + c.Source)
	}
}

// evidenceDocument lays out the hot instructions and the litmus counts.
func evidenceDocument(l *evidence.Lesson) document.Document {
	var d document.Document
	if p := l.Profile; p != nil {
		d.Paragraphf("The hottest instructions of %s. A sample lands on the instruction after the one that pays. %s", p.Subject, disassembly.Summary(p))
		d.Code(disassembly.Compact(p))
		d.List(p.Warnings...)
	}
	if l.Litmus != nil {
		d.Paragraphf("And what the cost buys: two threads ran against each other, and each outcome was counted.")
		d.Append(litmusdoc.Document(l.Litmus, 4))
	}
	d.List(l.Missing...)
	return d
}
