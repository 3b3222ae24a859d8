// Figures rewrites the tables of measured figures in Markdown files, for `make figures`.
//
//	figures DIR FILE.md...
//
// DIR holds the output of `report --format json` for each saved run, as NAME.json. A table begins with a comment that
// names its kind and its run, and then gives one regular expression on each line. Those choose its rows, in order,
// and a group named label shortens a row's first cell.
//
//	<!-- figures leads peers
//	^Axpy beats
//	-->
//	the table
//	<!-- end -->
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/report"
	"github.com/fencebench/fencebench/internal/report/document"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: figures DIR FILE.md...")
	}
	for _, file := range os.Args[2:] {
		text, err := os.ReadFile(file)
		if err != nil {
			log.Fatal(err)
		}
		filled, err := fill(string(text), os.DirFS(os.Args[1]))
		if err != nil {
			log.Fatalf("%s: %v", file, err)
		}
		if err := os.WriteFile(file, []byte(filled), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

var block = regexp.MustCompile(`(?s)(<!-- figures (\w+) (\w+)\n(.*?)\n-->\n).*?<!-- end -->`)

func fill(text string, reports fs.FS) (string, error) {
	var errs []error
	filled := block.ReplaceAllStringFunc(text, func(old string) string {
		parts := block.FindStringSubmatch(old)
		markdown, err := table(reports, parts[2], parts[3], strings.Split(parts[4], "\n"))
		errs = append(errs, err)
		return parts[1] + "\n" + strings.TrimSpace(markdown) + "\n\n<!-- end -->"
	})
	return filled, errors.Join(errs...)
}

func table(reports fs.FS, kind, run string, patterns []string) (string, error) {
	data, err := fs.ReadFile(reports, run+".json")
	if err != nil {
		return "", err
	}
	var r report.Report
	if err := json.Unmarshal(data, &r); err != nil {
		return "", err
	}
	if kinds[kind] == nil {
		return "", fmt.Errorf("no kind of table is named %s", kind)
	}
	all := kinds[kind](r)
	chosen := document.Table{Columns: all.Columns}
	for _, pattern := range patterns {
		wanted, err := regexp.Compile(pattern)
		if err != nil {
			return "", err
		}
		before := len(chosen.Rows)
		for _, row := range all.Rows {
			if label := wanted.FindStringSubmatch(row[0].Text); label != nil {
				if i := wanted.SubexpIndex("label"); i > 0 {
					row = slices.Clone(row)
					row[0].Text = label[i]
				}
				chosen.Rows = append(chosen.Rows, row)
			}
		}
		if len(chosen.Rows) == before {
			return "", fmt.Errorf("%s matches no row of %s %s", pattern, kind, run)
		}
	}
	var d document.Document
	d.Table(chosen)
	return d.Markdown(), nil
}
