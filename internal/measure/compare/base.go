package compare

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
)

// layouts is the most orders of its functions in which a side is linked.
// With fewer, Student's interval pays dearly for the confidence that many benchmarks need.
const layouts = 16

// A Base is a git revision, beside the working tree that holds the current directory.
//
// Both sides are built in the working tree, as the user builds it. For the revision, an overlay shows the
// go command the old text of each file that has changed. So a workspace, a replace or an ignored file is
// the same for both, and no path can lead the old side to new code.
type Base struct {
	Commit string
	trees
	temp, dir string
	env       struct{ GOROOT, GOFLAGS string }
	overlay   string
	seed      int // of the first layout; a new one each time, so that no comparison is unlucky for good
}

// OpenBase copies a revision and the working tree to a temporary directory. It writes nothing in the repository.
func OpenBase(ctx context.Context, revision string) (*Base, error) {
	b := &Base{seed: 1 + rand.IntN(1<<30)}
	var err error
	if b.dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	resolved, _ := filepath.EvalSymlinks(b.dir)
	r, err := findRepository(ctx, resolved)
	if err != nil {
		return nil, fmt.Errorf("--base needs git, and a current directory inside a repository: %w", err)
	}
	if b.Commit, err = r.git(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}"); err != nil {
		return nil, fmt.Errorf("git knows no commit %q; check the name, or fetch it if the clone is shallow", revision)
	}
	out, err := command(ctx, b.dir, nil, "go", "env", "-json", "GOROOT", "GOFLAGS")
	if err := cmp.Or(err, json.Unmarshal([]byte(out), &b.env)); err != nil {
		return nil, err
	} else if strings.Contains(b.env.GOFLAGS, "-overlay") {
		return nil, errors.New("--base needs -overlay for itself; take yours out of GOFLAGS")
	}
	if b.temp, err = os.MkdirTemp("", "fencebench-"); err == nil {
		b.temp, err = filepath.EvalSymlinks(b.temp)
	}
	if err != nil {
		return nil, err
	}
	// The names are equally long, since the size of a process's environment moves its stack.
	b.trees = trees{root: r.root, copies: [2]string{filepath.Join(b.temp, "old"), filepath.Join(b.temp, "new")}}
	if err = r.export(ctx, b.Commit, filepath.Join(b.temp, "index"), b.copies[0]); err == nil {
		err = b.fill(ctx, r)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("copying %s and the working tree: %w", revision, err), b.Close())
	}
	return b, nil
}

// Close removes the copies and everything that was built.
func (b *Base) Close() error { return os.RemoveAll(b.temp) }

// goCommand runs the go command for one side.
func (b *Base) goCommand(ctx context.Context, side int, verb string, args ...string) (string, error) {
	flags := []string{verb, "-buildvcs=false"} // it would run git status, which rewrites the index
	if side == 0 {
		flags = append(flags, "-overlay="+b.overlay)
	}
	dir := b.dir
	if side == 0 && verb == "test" && b.lacksDirectory() {
		rel, _ := filepath.Rel(b.root, resolve(b.dir))
		dir = filepath.Join(b.copies[0], rel)
	}
	return command(ctx, dir, append(os.Environ(), "PWD="+dir, "GOTMPDIR="+b.temp), "go", append(flags, args...)...)
}

// lacksDirectory reports whether the change removes one with assembly or C in it. Their tools run
// in that directory, which an overlay cannot supply, so the old side is then built in its copy.
func (b *Base) lacksDirectory() bool {
	return slices.ContainsFunc(b.changed, func(path string) bool {
		return sourceFile.MatchString(path) && filepath.Ext(path) != ".go" && !exists(filepath.Join(b.root, filepath.Dir(path)))
	})
}

// writeOverlay names each changed file under every path by which a build can reach it.
func (b *Base) writeOverlay(ctx context.Context, patterns []string) error {
	modules, _ := b.goCommand(ctx, 1, "list", append([]string{"-e", "-deps", "-test", "-f={{with .Module}}{{.Dir}}{{end}}", "--"}, patterns...)...)
	aliases := map[string]string{b.root: b.root}
	for _, dir := range slices.Compact(append(strings.Split(modules, "\n"), b.dir)) {
		for resolved, _ := filepath.EvalSymlinks(dir); dir != "" && within(b.root, resolved); resolved, _ = filepath.EvalSymlinks(dir) {
			if aliases[dir] = resolved; dir == filepath.Dir(dir) {
				break
			}
			dir = filepath.Dir(dir)
		}
	}
	replace := map[string]string{}
	for i, path := range b.changed {
		if b.sameCode(path) {
			continue
		}
		old := "" // stands for no file
		if info, err := os.Stat(filepath.Join(b.copies[0], path)); err == nil && info.IsDir() {
			return fmt.Errorf("the link %s to a directory has changed, which go build -overlay cannot undo; compare two test binaries instead", path)
		} else if err == nil {
			old = filepath.Join(b.temp, "overlay", fmt.Sprint(i), filepath.Base(path)) // where no benchmark writes
			if err := copyFile(filepath.Join(b.copies[0], path), old, 0o600); err != nil {
				return err
			}
		}
		for alias, resolved := range aliases {
			if rel, _ := filepath.Rel(resolved, filepath.Join(b.root, path)); filepath.IsLocal(rel) {
				replace[filepath.Join(alias, rel)] = old
			}
		}
	}
	text, err := json.Marshal(struct{ Replace map[string]string }{replace})
	b.overlay = filepath.Join(b.temp, "overlay.json")
	return errors.Join(err, os.WriteFile(b.overlay, text, 0o600))
}

// A listed is a package as go list describes it.
type listed struct {
	ImportPath, Dir           string
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{ Err string }
	rel                       string // Dir from the root, or "" if it lies outside
}

// dirIn returns the package's directory in a copy of the tree.
func (p *listed) dirIn(tree string) string {
	if p.rel == "" {
		return p.Dir
	}
	return filepath.Join(tree, p.rel)
}

func (p *listed) mentions(tree string, text *regexp.Regexp) bool {
	return slices.ContainsFunc(slices.Concat(p.TestGoFiles, p.XTestGoFiles), func(file string) bool {
		source, _ := os.ReadFile(filepath.Join(p.dirIn(tree), file))
		return text.Match(source)
	})
}

var benchmarkFunc = regexp.MustCompile(`func\s+Benchmark`)

// Packages returns those that match the patterns on either side and have benchmarks.
// They are matched by directory, because a new major version changes every import path.
func (b *Base) Packages(ctx context.Context, patterns []string, timeout time.Duration) ([]Package, error) {
	if err := b.writeOverlay(ctx, patterns); err != nil {
		return nil, err
	}
	var order []string
	found := map[string][2]*listed{}
	for _, side := range []int{1, 0} {
		list, err := b.list(ctx, side, patterns)
		if err != nil {
			return nil, fmt.Errorf("listing the packages of %s: %w", []string{b.Commit, "the working tree"}[side], err)
		}
		for _, p := range list {
			key, has := cmp.Or(p.rel, p.ImportPath), p.mentions(b.copies[side], benchmarkFunc)
			if side == 1 && p.Error != nil && !has && slices.Contains(patterns, p.ImportPath) {
				return nil, fmt.Errorf("%s; name packages as for go test, such as ./pkg", p.Error.Err)
			}
			if both := found[key]; has {
				if both[1] == nil {
					order = append(order, key)
				}
				both[side] = p
				found[key] = both
			}
		}
	}
	packages := make([]Package, len(order))
	for i, key := range order {
		both := found[key]
		packages[i] = Package{Name: cmp.Or(both[1], both[0]).ImportPath, Layouts: layouts, temporary: true}
		packages[i].Build = func(ctx context.Context, side, layout int) (*testbin.Binary, error) {
			if both[side] == nil {
				return nil, nil
			}
			// Windows runs nothing without the suffix, and other systems ignore it.
			binary := &testbin.Binary{
				Path: filepath.Join(b.temp, fmt.Sprintf("side%d-package%d-layout%d.test.exe", side, i, layout)), Dir: both[side].dirIn(b.copies[side]), Timeout: timeout,
				Env: []string{"PATH=" + filepath.Join(b.env.GOROOT, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH")},
			}
			return binary, b.build(ctx, side, layout, both[side].ImportPath, binary)
		}
		packages[i].same = func(binaries [2]*testbin.Binary) bool {
			old, _ := os.ReadFile(binaries[0].Path)
			now, err := os.ReadFile(binaries[1].Path)
			return err == nil && bytes.Equal(old, now) && b.sameData(both[1])
		}
	}
	return packages, nil
}

func (b *Base) list(ctx context.Context, side int, patterns []string) (list []*listed, _ error) {
	out, err := b.goCommand(ctx, side, "list", append([]string{"-e", "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles,Error", "--"}, patterns...)...)
	for decoder := json.NewDecoder(strings.NewReader(out)); err == nil && decoder.More(); {
		p := new(listed)
		err = decoder.Decode(p)
		if dir := resolve(p.Dir); within(b.root, dir) {
			p.rel, _ = filepath.Rel(b.root, dir)
		}
		list = append(list, p)
	}
	return list, err
}

// resolve follows the links in a path whose end may exist only in the overlay.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

// goFlag matches an entry of GOFLAGS, which is quoted as a whole or not at all.
var goFlag = regexp.MustCompile(`'-?(-[^']*)'|"-?(-[^"]*)"|-?(-\S*)`)

// build gives both sides the same seed, so that code which did not change moves alike in both.
func (b *Base) build(ctx context.Context, side, layout int, pkg string, binary *testbin.Binary) error {
	ours := fmt.Sprintf("-s -w -buildid= -randlayout=%d", b.seed+layout)
	args := []string{"-c", "-vet=off", "-o", binary.Path, "-ldflags=" + ours}
	for _, m := range goFlag.FindAllStringSubmatch(b.env.GOFLAGS, -1) {
		switch flag := m[1] + m[2] + m[3]; strings.Split(flag, "=")[0] {
		case "-ldflags": // the last one for a package takes the place of all others
			args = append(args, flag+" "+ours)
		case "-short", "-skip": // go test hands these on, and we set the others ourselves
			binary.Flags = append(binary.Flags, "-test."+flag[1:])
		}
	}
	_, err := b.goCommand(ctx, side, "test", append(args, pkg)...)
	if f, ok := errors.AsType[*testbin.Failure](err); ok {
		f.Reason = "does not build"
	}
	return err
}
