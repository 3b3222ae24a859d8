// Package page makes a report into a course: one HTML page of lessons that needs no network and no script.
package page

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/fencebench/fencebench/internal/inspect/evidence"
	"github.com/fencebench/fencebench/internal/plaintext"
	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/document"
)

//go:embed *.html *.css
var files embed.FS

var layout = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"line":     plaintext.Line,
	"markdown": markdown,
	"prose":    document.Prose,
	"strip":    newStrip,
	"add":      func(a, b int) int { return a + b },
}).ParseFS(files, "*"))

// markdown renders a lesson's own text. Nothing from a result file passes through it.
func markdown(source string) (template.HTML, error) {
	var out strings.Builder
	err := goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(source), &out)
	return template.HTML(out.String()), err
}

// A course is what the templates show.
type course struct {
	*report.Report
	Lessons                []section
	Cautions, MoreCautions document.Document
}

// openCautions keeps a damaged file's many warnings from burying the lessons.
const openCautions = 5

// Write writes the page. Evidence is by the label of the run that it belongs to.
func Write(w io.Writer, r *report.Report, byRun map[string]*evidence.File) error {
	if class := r.Class(); class != nil {
		return layout.ExecuteTemplate(w, "class.html", class)
	}
	c := course{Report: r}
	cautions := r.Cautions()
	open := min(len(cautions), openCautions)
	c.Cautions.List(cautions[:open]...)
	c.MoreCautions.List(cautions[open:]...)
	shown := map[string]bool{}
	for _, e := range r.Experiments {
		s, err := newSection(r, e)
		if err == nil {
			s.Sweeps, err = sweeps(r, e, byRun)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
		s.addEvidence(r, byRun)
		s.introduceTests(shown)
		c.Lessons = append(c.Lessons, s)
	}
	return layout.Execute(w, c)
}
