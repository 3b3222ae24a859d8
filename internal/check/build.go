package check

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/fencebench/fencebench/internal/check/wire"
	"github.com/fencebench/fencebench/internal/measure/child"
)

// ToolCommand is the subcommand under which this program must call instrument.Tool.
const ToolCommand = "instrument"

//go:embed engine wire
var engineSource embed.FS

// A Package is one of the user's, as go list describes it.
type Package struct {
	ImportPath, Name, Dir     string
	TestGoFiles, XTestGoFiles []string
	Module                    *struct{ Path, Dir string }
	Error                     *struct{ Err string }
}

// HasTests reports whether the package has a test file.
func (p Package) HasTests() bool { return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0 }

// A Builder makes instrumented test binaries in a temporary directory.
type Builder struct {
	dir string
	env struct{ GOROOT, GOMODCACHE, GOOS, GOARCH, GOFLAGS string }
}

// NewBuilder returns a builder, which must be closed.
func NewBuilder(ctx context.Context) (*Builder, error) {
	b := new(Builder)
	out, err := goCommand(ctx, "env", "-json")
	if err == nil {
		err = json.Unmarshal(out, &b.env)
	}
	switch {
	case err != nil:
		return nil, err
	case b.env.GOOS != "linux" || b.env.GOARCH != "amd64":
		return nil, fmt.Errorf("the checker runs on linux/amd64, and Go builds for %s/%s here; use a container or a virtual machine", b.env.GOOS, b.env.GOARCH)
	case strings.Contains(b.env.GOFLAGS, "-overlay") || strings.Contains(b.env.GOFLAGS, "-toolexec"):
		return nil, errors.New("the checker needs -overlay and -toolexec for itself; take yours out of GOFLAGS")
	}
	b.dir, err = os.MkdirTemp("", "fencebench-check-")
	return b, err
}

// Close removes all that was built.
func (b *Builder) Close() error { return os.RemoveAll(b.dir) }

func goCommand(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := child.Command(ctx, 0, "go", args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.Bytes(), nil
}

// List returns the packages that the patterns name, or the one in the current directory.
func (b *Builder) List(ctx context.Context, patterns []string) (packages []Package, _ error) {
	out, err := goCommand(ctx, append([]string{"list", "-e", "-race=false", "-json=ImportPath,Name,Dir,TestGoFiles,XTestGoFiles,Module,Error", "--"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p Package
		switch err := decoder.Decode(&p); {
		case err != nil:
			return nil, err
		case p.Error != nil:
			return nil, fmt.Errorf("%s: %s", p.ImportPath, p.Error.Err)
		case p.Module == nil:
			return nil, fmt.Errorf("%s is not a package in a module; name one of your own, after go mod init if need be", p.ImportPath)
		case strings.HasPrefix(p.Dir, b.env.GOMODCACHE+"/"):
			return nil, fmt.Errorf("%s lies in the module cache; check a clone of it, or a test of your own that imports it", p.ImportPath)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// An InstrumentError says that a package builds, but not with the checker in it.
type InstrumentError struct{ error }

// Build returns the package's instrumented test binary.
func (b *Builder) Build(ctx context.Context, p Package) (*Binary, error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	overlay, err := writeOverlay(dir, p)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	binary := &Binary{Package: p, path: filepath.Join(dir, p.Name+".test"), goRoot: b.env.GOROOT}
	build := func(flags ...string) error {
		// The model is of the plain build, whatever GOFLAGS asks for, and it finds source files by their paths.
		flags = append([]string{"test", "-c", "-o", binary.path, "-vet=off", "-race=false", "-msan=false", "-asan=false",
			"-cover=false", "-pgo=off", "-trimpath=false"}, flags...)
		cmd := child.Command(ctx, 0, "go", append(flags, p.ImportPath)...)
		cmd.Env = append(os.Environ(), "GOTMPDIR="+dir) // so that Close tidies up after a go command that was killed
		var output bytes.Buffer
		cmd.Stdout, cmd.Stderr = &output, &output
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s does not build: %w\n%s", p.ImportPath, err, bytes.TrimSpace(output.Bytes()))
		}
		return nil
	}
	instrumented := build("-overlay", overlay, "-toolexec", fmt.Sprintf(`"%s" %s`, self, ToolCommand))
	if instrumented == nil {
		return binary, nil
	}
	if err := build(); err != nil {
		return nil, err
	}
	return nil, InstrumentError{instrumented}
}

// writeOverlay shows the go command the engine as a part of the user's module, and a test file that imports it.
func writeOverlay(dir string, p Package) (string, error) {
	const home = `"github.com/fencebench/fencebench/internal/check/`
	there := path.Join(p.Module.Path, wire.EngineDir) + "/"
	files := map[string]string{
		filepath.Join(p.Dir, wire.EngineDir+"_test.go"): fmt.Sprintf("package %s_test\n\nimport _ %q\n", p.Name, there+"engine"),
	}
	names, _ := fs.Glob(engineSource, "*/*.go")
	for _, name := range names {
		text, err := engineSource.ReadFile(name)
		if err != nil {
			return "", err
		}
		// The constraint sets the language's version, which the user's go line may hold lower.
		files[filepath.Join(p.Module.Dir, wire.EngineDir, name)] = "//go:build go1.26\n\n" + strings.ReplaceAll(string(text), home, `"`+there)
	}
	replace := map[string]string{}
	for name, text := range files {
		replace[name] = filepath.Join(dir, fmt.Sprint(len(replace), ".go"))
		if err := os.WriteFile(replace[name], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	overlay := filepath.Join(dir, "overlay.json")
	return overlay, errors.Join(err, os.WriteFile(overlay, text, 0o600))
}
