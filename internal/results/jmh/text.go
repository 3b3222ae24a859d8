package jmh

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
)

// colour matches a terminal's control sequences.
var colour = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z])`)

// readText reads the formats that consist of lines, in any mixture and with any text around them.
func (f *file) readText(in io.Reader) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	lines.Split(lineSplitter())
	log := logReader{f: f}
	rows := rowSet{f: f}
	table := tableReader{rows: &rows}
	csv := csvReader{rows: &rows}

	n := 0
	for lines.Scan() {
		n++
		line := strings.TrimPrefix(lines.Text(), "\ufeff") // joined files keep their byte order marks
		if strings.Contains(line, "\x1b") {
			line = colour.ReplaceAllString(line, "")
		}
		taken, err := csv.line(n, line)
		line = strings.ReplaceAll(line, "\u00a0", " ") // as a web page keeps its columns
		switch {
		case err != nil:
			return err
		case taken || table.line(n, line):
			log.closeTrial()
		case strings.Contains(line, `\begin{tabular}`):
			f.warnf(n, "LaTeX tables are not read; save the results with -rf json")
		default:
			log.line(n, line)
		}
		if err := f.checkCounts(n); err != nil {
			return err
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return f.errorf(n+1, "%w", errLineSize)
	} else if err != nil {
		return f.errorf(0, "%w", err)
	}
	if err := csv.finish(); err != nil {
		return err
	}
	log.closeTrial()
	return rows.finish()
}

// lineSplitter also ends a line at a lone carriage return, which is how a progress bar starts afresh.
func lineSplitter() bufio.SplitFunc {
	searched := 0 // so that a long line is not searched again after each read
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if i := bytes.IndexAny(data[searched:], "\r\n"); i >= 0 {
			end = searched + i
		}
		ending := data[end:]
		if len(data) == 0 || !atEOF && (len(ending) == 0 || string(ending) == "\r") {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		if bytes.HasPrefix(ending, []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	}
}
