// Package testbin runs the benchmarks of someone else's test binary, as go test -c builds it.
package testbin

import (
	"context"
	"debug/buildinfo"
	"debug/elf"
	"debug/gosym"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Binary is a test binary, ready to run.
type Binary struct {
	Path string // absolute
	Dir  string // where it runs; the current directory if empty
	// Timeout is how long a benchmark may take over one result.
	Timeout time.Duration
	// Flags and Env are what go test would add.
	Flags, Env []string
}

// IsProgram reports whether the file is an executable that Go built.
func IsProgram(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // opening a pipe would use it up
	}
	_, err := buildinfo.ReadFile(path)
	return err == nil
}

// Open checks that the file is a test binary, and finds its package's directory.
func Open(ctx context.Context, path string, timeout time.Duration) (Binary, error) {
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return Binary{}, fmt.Errorf("%w; name a test binary, which `go test -c` builds", err)
	}
	// Older releases of Go record no path in a test binary.
	pkg, isTest := strings.CutSuffix(info.Path, ".test")
	if !isTest && info.Path != "" {
		return Binary{}, fmt.Errorf("%s is a program and not a test binary; build one with `go test -c`", path)
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return Binary{}, err
	}
	dir := sourceDir(abs)
	if dir == "" && isTest {
		out, _ := exec.CommandContext(ctx, "go", "list", "-find", "-buildvcs=false", "-f", "{{.Dir}}", "--", pkg).Output()
		dir = strings.TrimSpace(string(out))
	}
	return Binary{Path: abs, Dir: dir, Timeout: timeout}, nil
}

// sourceDir returns the directory in which an ELF binary's tests were compiled, if it still exists.
func sourceDir(path string) string {
	f, err := elf.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	section := f.Section(".gopclntab")
	if section == nil {
		return ""
	}
	data, err := section.Data()
	if err != nil {
		return ""
	}
	table, err := gosym.NewTable(nil, gosym.NewLineTable(data, 0))
	if err != nil {
		return ""
	}
	for file := range table.Files {
		if strings.HasSuffix(file, "_test.go") && filepath.IsAbs(file) {
			if _, err := os.Stat(filepath.Dir(file)); err == nil {
				return filepath.Dir(file)
			}
		}
	}
	return ""
}
