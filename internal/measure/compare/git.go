package compare

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/measure/child"
	"github.com/fencebench/fencebench/internal/measure/compare/testbin"
)

// command returns the standard output. If the command fails, the error is a *testbin.Failure.
func command(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	cmd := child.Command(ctx, 0, name, args...)
	var out, stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, &out, &stderr
	if err := cmd.Run(); err != nil {
		return "", &testbin.Failure{Reason: fmt.Sprintf("%s failed (%v)", name, err), Output: strings.TrimSpace(stderr.String() + out.String())}
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

// A repository is a working tree, and what it takes to run git in it.
type repository struct {
	root  string
	flags []string
}

// findRepository returns the one that holds dir, or else the one that GIT_DIR names.
func findRepository(ctx context.Context, dir string) (repository, error) {
	var r repository
	for r.root = dir; !exists(filepath.Join(r.root, ".git")) && r.root != filepath.Dir(r.root); {
		r.root = filepath.Dir(r.root)
	}
	// Git distrusts another user's repository, as a container's job has. We are about to run the code
	// in dir, so a repository that has the same owner can do no more harm than that.
	if sameOwner(dir, filepath.Join(r.root, ".git")) {
		r.flags = []string{"-c", "safe.directory=*"}
	}
	_, err := r.git(ctx, nil, "rev-parse", "--show-toplevel")
	if err == nil || os.Getenv("GIT_DIR") == "" {
		return r, err
	}
	out, err := command(ctx, dir, nil, "git", "rev-parse", "--absolute-git-dir", "--show-toplevel")
	gitDir, root, _ := strings.Cut(out, "\n")
	return repository{root, []string{"--git-dir", gitDir, "--work-tree", root}}, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// git leaves out the variables with which a hook or a job points git at one repository, since submodules are others.
func (r repository) git(ctx context.Context, env []string, args ...string) (string, error) {
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	return command(ctx, r.root, append(inherited, env...), "git", slices.Concat(r.flags, args)...)
}

// files returns the paths that git ls-files lists.
func (r repository) files(ctx context.Context, flags ...string) ([]string, error) {
	out, err := r.git(ctx, nil, append([]string{"ls-files", "-z"}, flags...)...)
	return strings.Split(filepath.FromSlash(out), "\x00"), err
}

// export checks a commit out through an index of its own, and with it any submodule that is cloned.
// git worktree would leave a record in the repository, and git archive would leave out export-ignore files.
func (r repository) export(ctx context.Context, commit, index, to string) (err error) {
	var entries string
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all", "--prefix=" + to + "/"}, {"ls-files", "--stage", "-z"}} {
		args = append([]string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "submodule.recurse=false"}, args...)
		if entries, err = r.git(ctx, []string{"GIT_INDEX_FILE=" + index}, args...); err != nil {
			return err
		}
	}
	for entry := range strings.SplitSeq(entries, "\x00") {
		rest, isSubmodule := strings.CutPrefix(entry, "160000 ")
		commit, path, _ := strings.Cut(rest, " 0\t")
		if !isSubmodule || !exists(filepath.Join(r.root, path, ".git")) {
			continue
		}
		sub, err := findRepository(ctx, filepath.Join(r.root, path))
		if err == nil {
			err = sub.export(ctx, commit, index, filepath.Join(to, path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
