package jmh

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var unitNanos = map[string]float64{"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "min": 6e10}

// drawRun draws benchmarks that differ in name, parameters or mode.
func drawRun(t *rapid.T, value *rapid.Generator[string]) []made {
	score := rapid.Map(rapid.OneOf(rapid.IntRange(10, 999_999), rapid.IntRange(10, math.MaxInt32)), func(n int) float64 { return float64(n) / 1000 })
	return rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) made {
		m := made{
			class:  rapid.SampledFrom([]string{"Benchmark", "Map", "Outer.Inner", "Größe"}).Draw(t, "class"),
			method: rapid.SampledFrom([]string{"get", "Get", "sample", "put_2", "$plus"}).Draw(t, "method"),
			mode:   rapid.SampledFrom(slices.Sorted(maps.Keys(modes))).Draw(t, "mode"),
			unit:   rapid.SampledFrom(slices.Sorted(maps.Keys(unitNanos))).Draw(t, "unit") + "/op",
			params: rapid.MapOf(rapid.SampledFrom([]string{"size", "Size", "mode"}), value).Draw(t, "params"),
			score:  score.Draw(t, "score"),
			err:    score.Draw(t, "error"),
			bytes:  rapid.OneOf(rapid.Just(0.0), score).Draw(t, "bytes"),
		}
		if m.mode == "thrpt" {
			m.unit = "ops/" + strings.TrimSuffix(m.unit, "/op")
		}
		n := rapid.IntRange(1, 3).Draw(t, "iterations")
		m.forks = rapid.SliceOfN(rapid.SliceOfN(score, n, n), 1, 2).Draw(t, "forks")
		return m
	}), 1, 5, func(m made) string { return fmt.Sprintf("%q %q %q", m.name(), m.mode, m.params) }).Draw(t, "run")
}

// A wanted result is what must come back through benchfmt's reader.
type wanted struct {
	made
	values map[string]float64
}

func wantedResults(run []made, iterations bool) []wanted {
	var all []wanted
	for _, m := range run {
		scores := []float64{m.score}
		if iterations {
			scores = slices.Concat(m.forks...)
		}
		for _, v := range scores {
			seconds := v * unitNanos[strings.TrimSuffix(m.unit, "/op")] / 1e9
			if m.mode == "thrpt" {
				seconds = unitNanos[strings.TrimPrefix(m.unit, "ops/")] / v / 1e9
			}
			values := map[string]float64{"sec/op": seconds}
			if !iterations {
				values["error-sec/op"] = seconds * m.err / v
			}
			if m.bytes > 0 {
				values["B/op"] = m.bytes
			}
			all = append(all, wanted{m, values})
		}
	}
	return all
}

func checkRoundTrip(t *rapid.T, text string, want []wanted) {
	im, err := read(strings.NewReader(text), "in")
	if err != nil || len(im.Warnings) > 0 || len(reread(im)) != len(want) {
		t.Fatalf("got %+v, %v; want %d results from\n%s", im, err, len(want), text)
	}
	for i, r := range reread(im) {
		base, parts := r.Name.Parts()
		var keys []string
		params := map[string]string{}
		for _, part := range parts {
			key, value, _ := strings.Cut(string(part[1:]), "=")
			keys = append(keys, key)
			params[key], _ = url.PathUnescape(value)
		}
		values := map[string]float64{}
		for _, v := range r.Values {
			values[v.Unit] = v.Value
		}
		w := want[i]
		if string(base) != w.class+"."+w.method || !maps.Equal(params, w.params) || !slices.IsSorted(keys) ||
			r.GetConfig(KeyMode) != w.mode || r.GetConfig(KeyRun) != "1" || r.Values[0].Unit != "sec/op" ||
			!maps.EqualFunc(values, w.values, func(a, b float64) bool { return math.Abs(a/b-1) < 1e-10 }) {
			t.Fatalf("result %d is %s %v, want %+v from\n%s", i, r.Name, values, w, text)
		}
	}
}

var spaces = regexp.MustCompile(` +`)

// drawConsole does to console output what build tools, pasting and code pages do.
func drawConsole(t *rapid.T, text string, collapse bool) string {
	text = strings.ReplaceAll(text, "±", rapid.SampledFrom([]string{"±", "?", "\xb1", "Â±", "+-", ""}).Draw(t, "sign"))
	prefix := rapid.SampledFrom([]string{"", "[info] ", "     [java] ", " * ", "2024-05-01T10:00:00.123Z ", "\x1b[0m[\x1b[32minfo\x1b[0m] "}).Draw(t, "prefix")
	text = prefix + strings.ReplaceAll(text, "\n", "\n"+prefix)
	if collapse {
		text = spaces.ReplaceAllString(text, " ")
	}
	return text
}

// drawSaved does to any file what an editor or PowerShell does.
func drawSaved(t *rapid.T, text string) string {
	text = rapid.SampledFrom([]string{"", "\n\n", "Benchmark results, 3 May\n"}).Draw(t, "title") + text
	text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
	var err error
	switch rapid.IntRange(0, 3).Draw(t, "encoding") {
	case 1:
		text = "\ufeff" + text
	case 2:
		text, err = utf.UTF16(utf.LittleEndian, utf.UseBOM).NewEncoder().String(text)
	case 3:
		text, err = utf.UTF16(utf.BigEndian, utf.UseBOM).NewEncoder().String(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestRoundTrip(t *testing.T) {
	word := rapid.OneOf(rapid.StringMatching(`[a-cA-C0-9é%/=,;"().-]{1,5}`), rapid.SampledFrom([]string{"avgt", "x-4", "1.000", "ns/op"}))
	phrase := rapid.Map(rapid.SliceOfN(word, 1, 3), func(words []string) string { return strings.Join(words, " ") })
	drawLocale := func(t *rapid.T) locale { return rapid.SampledFrom([]locale{".", ","}).Draw(t, "locale") }
	console := func(format func([]made, locale) string, iterations bool) func(*rapid.T) {
		return func(t *rapid.T) {
			// A collapsed table cannot place a value that is empty or has a space, unless its log does.
			value, collapse := rapid.OneOf(phrase, rapid.Just("")), rapid.Bool().Draw(t, "collapse")
			if collapse && !iterations {
				value = word
			}
			run := drawRun(t, value)
			checkRoundTrip(t, drawSaved(t, drawConsole(t, format(run, drawLocale(t)), collapse)), wantedResults(run, iterations))
		}
	}
	delimited := func(comma rune) func(*rapid.T) {
		return func(t *rapid.T) {
			run := drawRun(t, rapid.OneOf(phrase, rapid.Just("two\nlines"), rapid.Just(" spaced ")))
			checkRoundTrip(t, drawSaved(t, printCSV(run, drawLocale(t), comma)), wantedResults(run, false))
		}
	}
	t.Run("log", rapid.MakeCheck(console(printLog, true)))
	t.Run("table", rapid.MakeCheck(console(printTable, false)))
	t.Run("csv", rapid.MakeCheck(delimited(',')))
	t.Run("scsv", rapid.MakeCheck(delimited(';')))
	t.Run("json", rapid.MakeCheck(func(t *rapid.T) {
		// Every format loses the no-break spaces of a web page and the byte order marks of joined files.
		text := rapid.StringN(0, 8, -1).Filter(func(s string) bool { return !strings.ContainsAny(s, "\u00a0\ufeff") })
		run := drawRun(t, rapid.OneOf(phrase, text))
		checkRoundTrip(t, drawSaved(t, printJSON(run)), wantedResults(run, true))
	}))
}

// FuzzJMH checks that any input gives an error, or results that benchstat reads and that are safe to print.
func FuzzJMH(f *testing.F) {
	run := []made{{"A", "b", "sample", "us/op", map[string]string{"k": "x y", "n": "-4"}, [][]float64{{1, 2}}, 1.5, 0.5, 16}}
	for _, seed := range []string{printLog(run, "."), printTable(run, ","), printCSV(run, ",", ','), printCSV(run, ",", ';'), printJSON(run)} {
		f.Add([]byte(seed))
	}
	unsafe := func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' }
	f.Fuzz(func(t *testing.T, data []byte) {
		im, err := read(bytes.NewReader(data), "in")
		if err != nil {
			if strings.ContainsFunc(err.Error(), unsafe) {
				t.Fatalf("unprintable error %q", err)
			}
			return
		}
		if text := brief(im) + strings.Join(im.Warnings, ""); strings.ContainsFunc(text, unsafe) {
			t.Fatalf("unprintable output %q", text)
		}
		want, got := 0, 0
		for _, b := range im.Benchmarks {
			for _, m := range b.Metrics {
				want += len(slices.DeleteFunc(slices.Clone(m.Values), math.IsNaN))
			}
		}
		for _, r := range reread(im) {
			got += len(r.Values)
			if _, parts := r.Name.Parts(); len(parts) > 0 && parts[len(parts)-1][0] == '-' {
				t.Fatalf("benchstat takes the end of %s for GOMAXPROCS", r.Name)
			}
		}
		if got != want {
			t.Fatalf("wrote %d values and read %d", want, got)
		}
	})
}

// The files in testdata are one run of bench/java under a German locale, with a warm-up fork and -prof gc.
func TestOneRunInEveryFormat(t *testing.T) {
	exact := times(mustReadPath(t, filepath.Join("testdata", "run.json")))
	if len(exact) != 2 {
		t.Fatalf("got %d benchmarks from the JSON, want 2", len(exact))
	}
	for file, samples := range map[string]int{"run.log": 4, "run.txt": 1, "run.csv": 1, "run.scsv": 1, "run.json": 4} {
		im := mustReadPath(t, filepath.Join("testdata", file))
		got := times(im)
		for s, want := range exact {
			if len(got) != 2 || len(got[s]) != samples || math.Abs(jmhMean(s.mode, got[s])/jmhMean(s.mode, want)-1) > 1e-3 {
				t.Errorf("%s: got %v, want %d samples like %v of %v", file, got, samples, want, s)
			}
		}
		if bytes, _ := reread(im)[0].Value("B/op"); bytes < 1000 {
			t.Errorf("%s: a map takes %v B/op", file, bytes)
		}
	}
	latex, err := os.ReadFile(filepath.Join("testdata", "run.tex"))
	if _, readErr := read(bytes.NewReader(latex), "run.tex"); err != nil || !errors.Is(readErr, errNoScores) {
		t.Errorf("LaTeX: got %v, %v", err, readErr)
	}
}
