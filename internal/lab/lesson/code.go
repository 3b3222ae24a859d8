package lesson

import (
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// Code is what a lesson quotes from one file.
type Code struct {
	File   string `json:"file"`
	Source string `json:"source"`
}

// Quoted reads an experiment's quoted.txt.
func Quoted(archive string) []Code {
	var quoted []Code
	for _, f := range txtar.Parse([]byte(archive)).Files {
		quoted = append(quoted, Code{f.Name, strings.TrimSpace(string(f.Data))})
	}
	return quoted
}
