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
	"slices"
	"strings"
	"time"

	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
)

// layouts is how many orders of its functions each side is linked in.
const layouts = 10

// A Base is a copy of a git revision, beside the working tree that holds the current directory.
type Base struct {
	Commit string
	temp   string
	roots  [2]string
	prefix string // the current directory, from the root
	seed   int    // of the first layout; a new one each time, so that no comparison is unlucky for good
}

// OpenBase copies a revision to a temporary directory. It writes nothing in the repository.
func OpenBase(ctx context.Context, revision string) (*Base, error) {
	b := &Base{seed: 1 + rand.IntN(1<<30)}
	where, err := b.command(ctx, "", nil, "git", "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("--base needs git, and a current directory inside a repository: %w", err)
	}
	b.roots[1], b.prefix, _ = strings.Cut(where, "\n")
	if b.Commit, err = b.command(ctx, "", nil, "git", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}"); err != nil {
		return nil, fmt.Errorf("git knows no commit %q; check the name, or fetch it if the clone is shallow", revision)
	}
	if b.temp, err = os.MkdirTemp("", "fencebench-"); err == nil {
		b.temp, err = filepath.EvalSymlinks(b.temp) // as the go command will report it
	}
	if err != nil {
		return nil, err
	}
	b.roots[0] = filepath.Join(b.temp, "tree")
	// The current directory may be new in the working tree.
	if err := errors.Join(b.export(ctx, b.roots[1], b.Commit, b.roots[0]), os.MkdirAll(b.dir(0), 0o700)); err != nil {
		return nil, errors.Join(fmt.Errorf("copying %s: %w", revision, err), b.Close())
	}
	return b, nil
}

// Close removes the copy and everything that was built.
func (b *Base) Close() error { return os.RemoveAll(b.temp) }

func (b *Base) dir(side int) string { return filepath.Join(b.roots[side], b.prefix) }

// export checks a commit out through an index of its own, and with it any submodule that is cloned.
// git worktree would leave a record in the repository, and git archive would leave out export-ignore files.
func (b *Base) export(ctx context.Context, repo, commit, to string) (err error) {
	var entries string
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all", "--prefix=" + to + "/"}, {"ls-files", "--stage", "-z"}} {
		args = append([]string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "submodule.recurse=false"}, args...)
		if entries, err = b.command(ctx, repo, []string{"GIT_INDEX_FILE=" + filepath.Join(b.temp, "index")}, "git", args...); err != nil {
			return err
		}
	}
	for entry := range strings.SplitSeq(entries, "\x00") {
		rest, isSubmodule := strings.CutPrefix(entry, "160000 ")
		commit, path, _ := strings.Cut(rest, " 0\t")
		if !isSubmodule {
			continue
		}
		if _, err := os.Stat(filepath.Join(repo, path, ".git")); err == nil {
			if err := b.export(ctx, filepath.Join(repo, path), commit, filepath.Join(to, path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// command returns the standard output. If the command fails, the error is a *testbin.Failure.
func (b *Base) command(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	cmd := child.Command(ctx, 0, name, args...)
	var out, stderr strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &stderr
	cmd.Env = slices.Concat(cmd.Environ(), env, []string{"GOTMPDIR=" + b.temp})
	err := cmd.Run()
	if err != nil {
		return "", &testbin.Failure{Reason: fmt.Sprintf("%s failed (%v)", name, err), Output: strings.TrimSpace(stderr.String() + out.String())}
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

// A listed is a package as go list describes it.
type listed struct {
	ImportPath, Dir           string
	TestGoFiles, XTestGoFiles []string
	Error                     *struct{ Err string }
}

func (p listed) hasBenchmarks() bool {
	return slices.ContainsFunc(slices.Concat(p.TestGoFiles, p.XTestGoFiles), func(file string) bool {
		source, _ := os.ReadFile(filepath.Join(p.Dir, file))
		return bytes.Contains(source, []byte("func Benchmark"))
	})
}

// Packages returns those that match the patterns on either side and have benchmarks.
// They are matched by directory, because a new major version changes every import path.
func (b *Base) Packages(ctx context.Context, patterns []string, timeout time.Duration) ([]Package, error) {
	var order []string
	found := map[string][2]*listed{}
	for _, side := range []int{1, 0} {
		list, err := b.list(ctx, side, patterns)
		if err != nil {
			return nil, fmt.Errorf("listing the packages of %s: %w", []string{b.Commit, "the working tree"}[side], err)
		}
		for _, p := range list {
			key := p.ImportPath
			if rel, err := filepath.Rel(b.roots[side], p.Dir); err == nil && filepath.IsLocal(rel) {
				key = "./" + rel
			}
			if side == 1 && p.Error != nil && !p.hasBenchmarks() && slices.Contains(patterns, p.ImportPath) {
				return nil, fmt.Errorf("%s; name packages as for go test, such as ./pkg", p.Error.Err)
			}
			if both := found[key]; p.hasBenchmarks() {
				if both[1] == nil {
					order = append(order, key)
				}
				both[side] = &p
				found[key] = both
			}
		}
	}
	packages := make([]Package, len(order))
	for i, key := range order {
		both := found[key]
		packages[i] = Package{cmp.Or(both[1], both[0]).ImportPath, layouts, func(ctx context.Context, side, layout int) (*testbin.Binary, error) {
			if both[side] == nil {
				return nil, nil
			}
			// Windows runs nothing without the suffix, and other systems ignore it.
			name := fmt.Sprintf("side%d-layout%d.test.exe", side, layout)
			if layout == 0 {
				name = fmt.Sprintf("side%d-package%d.test.exe", side, i)
			}
			binary := &testbin.Binary{Path: filepath.Join(b.temp, name), Dir: both[side].Dir, Timeout: timeout}
			return binary, b.build(ctx, side, layout, both[side].ImportPath, binary.Path)
		}}
	}
	return packages, nil
}

func (b *Base) list(ctx context.Context, side int, patterns []string) (list []listed, err error) {
	// Without -buildvcs=false the go command may run git status, which rewrites the index.
	args := []string{"list", "-e", "-buildvcs=false", "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles,Error", "--"}
	for _, pattern := range patterns {
		if rel, err := filepath.Rel(b.roots[1], pattern); err == nil && filepath.IsAbs(pattern) && filepath.IsLocal(rel) {
			pattern = filepath.Join(b.roots[side], rel)
		}
		args = append(args, pattern)
	}
	out, err := b.command(ctx, b.dir(side), nil, "go", args...)
	for decoder := json.NewDecoder(strings.NewReader(out)); err == nil && decoder.More(); {
		list = append(list, listed{})
		err = decoder.Decode(&list[len(list)-1])
	}
	return list, err
}

// build gives both sides the same seed, so that code which did not change moves alike in both.
func (b *Base) build(ctx context.Context, side, layout int, pkg, to string) error {
	_, err := b.command(ctx, b.dir(side), nil, "go", "test", "-c", "-vet=off", "-buildvcs=false", "-o", to,
		fmt.Sprintf("-ldflags=-s -w -randlayout=%d", b.seed+layout), pkg)
	if f, ok := errors.AsType[*testbin.Failure](err); ok {
		f.Reason = "does not build"
	}
	return err
}
