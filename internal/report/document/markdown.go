package document

import (
	"regexp"
	"strings"

	"github.com/fencebench/fencebench/internal/plaintext"
)

// Markdown renders the document as GitHub-flavoured Markdown.
func (d Document) Markdown() string {
	parts := make([]string, len(d.blocks))
	for i, b := range d.blocks {
		parts[i] = b.markdown() + "\n"
	}
	return strings.Join(parts, "\n")
}

var (
	inlineMarkup = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
		"|", `\|`, "&", `\&`, "~", `\~`, "#", `\#`, "$", `\$`, "://", `\://`, "www.", `www\.`,
		"@", "@&#8288;") // an unseen joiner, since a backslash would not keep GitHub from calling up a user of that name
	listMarker = regexp.MustCompile(`^(\d*)([-+.)](?:[- ]|$))`)
	backticks  = regexp.MustCompile("`+")
)

func escapeMarkdown(s string) string {
	return inlineMarkup.Replace(strings.TrimSpace(plaintext.Line(s)))
}

func (h heading) markdown() string {
	return strings.Repeat("#", h.level) + " " + escapeMarkdown(h.title)
}

func (p paragraph) markdown() string {
	text, out := strings.TrimSpace(plaintext.Line(string(p))), ""
	for at := command.FindStringIndex(text); at != nil; at = command.FindStringIndex(text) {
		out, text = out+inlineMarkup.Replace(text[:at[0]])+text[at[0]:at[1]], text[at[1]:]
	}
	return listMarker.ReplaceAllString(out+inlineMarkup.Replace(text), `$1\$2`)
}

func (l list) markdown() string {
	items := make([]string, len(l))
	for i, item := range l {
		items[i] = "- " + paragraph(item).markdown()
	}
	return strings.Join(items, "\n")
}

func (c code) markdown() string {
	fence := "```"
	for _, run := range backticks.FindAllString(c.lines, -1) {
		fence = max(fence, run+"`")
	}
	return fence + "\n" + c.text(false) + "\n" + fence
}

func (t Table) markdown() string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	titles, rules := make([]string, len(t.Columns)), make([]string, len(t.Columns))
	for i, c := range t.Columns {
		titles[i], rules[i] = escapeMarkdown(c.Title), "---"
		if c.Numeric {
			rules[i] = "--:"
		}
	}
	lines := []string{line(titles), line(rules)}
	if t.Caption != "" {
		lines = append([]string{paragraph(t.Caption).markdown(), ""}, lines...)
	}
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, c := range row {
			cells[i] = escapeMarkdown(c.Text)
		}
		lines = append(lines, line(cells))
	}
	return strings.Join(lines, "\n")
}
