package document

import (
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/plaintext"
)

// HTML renders the document as a fragment of a page.
func (d Document) HTML() template.HTML {
	var out strings.Builder
	for _, b := range d.blocks {
		out.WriteString(b.html() + "\n")
	}
	return template.HTML(out.String())
}

func escapeHTML(s string) string { return template.HTMLEscapeString(plaintext.Line(s)) }

// Prose is a sentence as HTML. A command between backticks becomes code, and all else stays text.
func Prose(s string) template.HTML {
	return template.HTML(command.ReplaceAllString(escapeHTML(s), "<code>$1</code>"))
}

func (h heading) html() string { return fmt.Sprintf("<h%d>%s</h%[1]d>", h.level, escapeHTML(h.title)) }

func (p paragraph) html() string { return "<p>" + string(Prose(string(p))) + "</p>" }

func (c code) html() string {
	lines := strings.Split(template.HTMLEscapeString(c.text(false)), "\n")
	for i, line := range lines {
		if slices.Contains(c.marked, i) {
			lines[i] = "<mark>" + line + "</mark>"
		}
	}
	return `<pre><code>` + strings.Join(lines, "\n") + "</code></pre>"
}

func (l list) html() string {
	var out strings.Builder
	for _, item := range l {
		out.WriteString("<li>" + string(Prose(item)) + "</li>")
	}
	return "<ul>" + out.String() + "</ul>"
}

var aside = regexp.MustCompile(` (\([-+\d.e]+(?:–| to )[-+\d.e]+\)|= [-+\d.e]+ ns)`)

// breakable lets a narrow column break a benchmark's name at its slashes, and keeps an interval or a time whole.
func breakable(escaped string) string {
	return aside.ReplaceAllString(strings.ReplaceAll(escaped, "/", "/<wbr>"), " <small>$1</small>")
}

// The most columns that fit across a phone, and across a sheet of paper.
const phoneColumns, paperColumns = 2, 9

// html repeats each column's title in its cells, for the page to show where it stacks them.
func (t Table) html() string {
	class := func(column int, tone Tone) string {
		if t.Columns[column].Numeric {
			return strings.TrimSpace("num " + string(tone))
		}
		return string(tone)
	}
	size := "narrow"
	if len(t.Columns) > paperColumns {
		size = "stacked"
	} else if len(t.Columns) > phoneColumns {
		size = "wide"
	}
	var out strings.Builder
	fmt.Fprintf(&out, `<div class="table %s"><table>`, size)
	if t.Caption != "" {
		out.WriteString("<caption>" + escapeHTML(t.Caption) + "</caption>")
	}
	out.WriteString("<thead><tr>")
	for i, c := range t.Columns {
		fmt.Fprintf(&out, `<th class="%s">%s</th>`, class(i, ""), escapeHTML(c.Title))
	}
	out.WriteString("</tr></thead><tbody>\n")
	for _, row := range t.Rows {
		out.WriteString("<tr>")
		for i, c := range row {
			fmt.Fprintf(&out, `<td class="%s" data-column="%s">%s</td>`, class(i, c.Tone), escapeHTML(t.Columns[i].Title), breakable(escapeHTML(c.Text)))
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("</tbody></table></div>")
	return out.String()
}
