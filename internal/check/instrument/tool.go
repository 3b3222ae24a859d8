// Package instrument stands between the go command and its tools, as -toolexec, and makes a test
// binary report to the engine. It only inserts text, so lines keep their numbers, and it works on
// copies in the go command's own temporary directory.
package instrument

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// sources holds the files that are added to packages. The rest is here for the key of the build cache.
//
//go:embed _added assembly.go atomics.go calls.go loops.go patches.go source.go tool.go
var sources embed.FS

// Tool runs one of the go command's tools, such as the compiler, on instrumented input.
func Tool(args []string) error {
	tool, args := args[0], slices.Clone(args[1:])
	var err error
	switch name := filepath.Base(tool); {
	case slices.Equal(args, []string{"-V=full"}):
		return version(tool)
	case name == "compile":
		args, err = compile(args)
	case name == "asm":
		err = assemble(args)
	case name == "link":
		args = slices.Insert(args, 0, "-checklinkname=0", "-w")
	}
	if err != nil {
		return err
	}
	cmd := exec.Command(tool, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// version keeps instrumented packages apart from ordinary ones in the build cache.
func version(tool string) error {
	out, err := exec.Command(tool, "-V=full").Output()
	if err != nil {
		return err
	}
	sum := sha256.New()
	sum.Write(out)
	err = fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = sources.ReadFile(path)
			sum.Write(text)
		}
		return err
	})
	fmt.Printf("%s fencebench buildID=%x\n", bytes.TrimSpace(out), sum.Sum(nil)[:12])
	return err
}

func flagValue(args []string, name string) string {
	if i := slices.Index(args, name); i >= 0 && i+1 < len(args) {
		return args[i+1]
	}
	return ""
}

// compile returns the compiler's arguments for an instrumented package.
func compile(args []string) ([]string, error) {
	p := &pkg{path: flagValue(args, "-p"), std: slices.Contains(args, "-std"), dir: filepath.Dir(flagValue(args, "-o"))}
	first := len(args)
	for first > 0 && strings.HasSuffix(args[first-1], ".go") {
		first--
	}
	if p.path == "" || first == len(args) || strings.Contains(p.path, "/"+wire.EngineDir) {
		return args, nil
	}
	files, err := p.rewrite(args[first:])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.path, err)
	}
	flags := slices.DeleteFunc(args[:first], func(flag string) bool { return flag == "-complete" })
	if p.watched() {
		// Without inlining and intrinsics, each atomic operation is a call with a frame of its own.
		flags = append(flags, "-msan", "-l")
		if p.path != "crypto/internal/constanttime" { // which has no bodies but intrinsics
			flags = append(flags, "-d=ssa/intrinsics/off")
		}
	}
	return slices.Concat(flags, files), nil
}

// watched reports whether the package's accesses to memory are reported: those of all but the runtime's own.
func (p *pkg) watched() bool {
	return !p.std || !strings.HasPrefix(p.path, "internal/runtime/") && !slices.Contains([]string{
		"runtime", "internal/abi", "internal/bytealg", "internal/byteorder", "internal/chacha8rand", "internal/cpu",
		"internal/strconv", "internal/stringslite", "math/bits", "runtime/cgo",
	}, p.path)
}

// save writes a changed file, under a line directive that names the original.
func save(dir, original string, text []byte) (string, error) {
	path := filepath.Join(dir, "fencebench_"+filepath.Base(original))
	original, err := filepath.Abs(original)
	if err != nil {
		return "", err
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if strings.HasSuffix(path, ".go") {
		text = append([]byte("//line "+original+":1:1\n"), text...)
	}
	return path, os.WriteFile(path, text, 0o644)
}
