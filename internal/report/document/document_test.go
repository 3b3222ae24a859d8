package document

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var hostile = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"<script>", "</td>", "*a*", "_b_", "`", "```", "[a](b)", "![a](b)", "|", "\n", "\r", "# ", "- ", "1. ", "---", "> ", "    ",
		"\x1b[2J", "\u202e", "\xff", "&amp;", `\`, "~~c~~", "http://a.example", "word", "漢字", strings.Repeat("long", 40),
	}), 0, 8).Draw(t, "pieces"), "")
})

func everyBlock(s string) Document {
	var d Document
	d.Heading(2, "h"+s)
	d.Paragraphf("%s.", s+"p")
	d.List(s + "l")
	d.Code(s + "c")
	t := NewTable(s, s)
	t.Add(s, s)
	d.Table(t)
	return d
}

var tag = regexp.MustCompile(`</?\w+`)

func tags(page string) string {
	return strings.Join(tag.FindAllString(strings.NewReplacer("<wbr>", "", "<code>", "", "</code>", "").Replace(page), -1), " ")
}

func TestTextStaysText(t *testing.T) {
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	rendered := func(d Document) string {
		var out strings.Builder
		if err := gfm.Convert([]byte(d.Markdown()), &out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	plain := everyBlock("x")
	rapid.Check(t, func(t *rapid.T) {
		d := everyBlock(hostile.Draw(t, "text"))
		if got := tags(rendered(d)); got != tags(rendered(plain)) {
			t.Errorf("Markdown became %s\n%s", got, d.Markdown())
		}
		if got := tags(string(d.HTML())); got != tags(string(plain.HTML())) {
			t.Errorf("HTML became %s", got)
		}
		if strings.ContainsAny(d.Text(false)+d.Markdown(), "\x1b\r\u202e") {
			t.Errorf("a control character got through: %q", d.Text(false))
		}
	})
}

func TestTablesFitTheWidthAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(rapid.StringMatching(`(x{1,60} ){0,3}x{1,120}`), 2, 9).Draw(t, "cells")
		table := NewTable(strings.ReplaceAll(cells[0], "x", "n"), cells[1:]...)
		table.Add(append([]string{"name"}, cells[1:]...)...)
		var d Document
		d.Table(table)
		out := d.Text(false)
		if text.LongestLineLen(out) > Width || strings.Count(out, "x") != 2*strings.Count(strings.Join(cells[1:], ""), "x") {
			t.Fatalf("\n%s", out)
		}
	})
}

func TestColourOnlyOnRequest(t *testing.T) {
	var d Document
	d.Table(Table{Columns: []Column{{Title: "a"}}, Rows: [][]Cell{{{"yes", Good}}}})
	if !strings.Contains(d.Text(true), "\x1b[32myes") || text.StripEscape(d.Text(true)) != d.Text(false) {
		t.Errorf("%q against %q", d.Text(true), d.Text(false))
	}
}

func TestACommandIsCodeAndNothingElseIs(t *testing.T) {
	var d Document
	d.List("Use `go test -count 6`, not `<b>`.")
	if html, md := string(d.HTML()), d.Markdown(); !strings.Contains(html, "Use <code>go test -count 6</code>, not `&lt;b&gt;`.") ||
		md != "- Use `go test -count 6`, not \\`\\<b\\>\\`.\n" {
		t.Error(html, md)
	}
}
