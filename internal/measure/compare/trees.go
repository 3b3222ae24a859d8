package compare

import (
	"bytes"
	"context"
	"errors"
	"go/scanner"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// mostCopied is the size from which a directory that git ignores is linked, and not copied.
const mostCopied = 256 << 20

// sourceFile matches what the go command compiles. Such a file is part of the change even before git add.
var sourceFile = regexp.MustCompile(`\.(go|[sS]|c|cc|cpp|cxx|h|hh|hpp|hxx)$`)

// trees are the directories in which the two sides run. After is a copy of the working tree. Before is the
// revision, with whatever else the working tree has that is no part of the change, such as ignored files.
type trees struct {
	root    string // the working tree
	copies  [2]string
	changed []string // the paths, from the root, at which the two differ
}

// fill completes the copies, of which before holds the revision already.
func (t *trees) fill(ctx context.Context, r repository) error {
	tracked, err := r.files(ctx, "--recurse-submodules")
	untracked, err2 := r.files(ctx, "--others", "--exclude-standard")
	if err := errors.Join(err, err2); err != nil {
		return err
	}
	ofChange := map[string]bool{} // with the directories that hold them
	for _, path := range append(tracked, slices.DeleteFunc(untracked, func(path string) bool { return !sourceFile.MatchString(path) })...) {
		for ; path != "." && !ofChange[path]; path = filepath.Dir(path) {
			ofChange[path] = true
		}
	}
	err = walk(ctx, t.copies[0], func(path string, entry fs.DirEntry) error {
		if ofChange[path] = true; !entry.IsDir() && !sameFile(filepath.Join(t.copies[0], path), filepath.Join(t.root, path)) {
			t.changed = append(t.changed, path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return walk(ctx, t.root, func(path string, entry fs.DirEntry) error {
		from, to := filepath.Join(t.root, path), t.copies[:]
		if entry.IsDir() && (entry.Name() == ".git" || from == filepath.Dir(t.copies[0])) {
			return fs.SkipDir
		} else if entry.IsDir() && !ofChange[path] && ofChange[filepath.Dir(path)] && isLarge(from) {
			if err := errors.Join(link(from, filepath.Join(to[0], path)), link(from, filepath.Join(to[1], path))); err != nil {
				return err
			}
			return fs.SkipDir
		}
		if ofChange[path] {
			if to = to[1:]; !entry.IsDir() && !exists(filepath.Join(t.copies[0], path)) {
				t.changed = append(t.changed, path)
			}
		}
		for _, tree := range to {
			if err := t.copyEntry(from, filepath.Join(tree, path), entry); err != nil && !errors.Is(err, fs.ErrPermission) {
				return err
			}
		}
		return nil
	})
}

// walk gives paths from the root. It passes over what it may not read, as a build would have to.
func walk(ctx context.Context, root string, visit func(path string, entry fs.DirEntry) error) error {
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil {
			return ctx.Err()
		}
		return visit(filepath.FromSlash(path), entry)
	})
}

func isLarge(dir string) bool {
	var size int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			const block = 4096
			if size += max(info.Size(), block); size > mostCopied {
				return fs.SkipAll
			}
		}
		return nil
	})
	return size > mostCopied
}

func sameFile(a, b string) bool {
	x, errX := os.Readlink(a)
	if y, errY := os.Readlink(b); errX == nil || errY == nil {
		return x == y
	}
	old, errX := os.ReadFile(a)
	now, errY := os.ReadFile(b)
	return errX == nil && errY == nil && bytes.Equal(old, now)
}

func link(target, name string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.Symlink(target, name))
}

func (t *trees) copyEntry(from, to string, entry fs.DirEntry) error {
	info, err := entry.Info()
	switch {
	case err != nil:
		return nil // it has just been removed
	case entry.IsDir():
		return os.MkdirAll(to, 0o700)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if resolved, _ := filepath.EvalSymlinks(from); resolved != "" {
			if target = resolved; within(t.root, resolved) {
				target, _ = filepath.Rel(filepath.Dir(from), resolved) // so that it stays in the copy
			}
		}
		return errors.Join(err, link(target, to))
	case info.Mode().IsRegular():
		return copyFile(from, to, info.Mode())
	}
	return nil
}

func copyFile(from, to string, mode fs.FileMode) error {
	in, err := os.Open(from)
	if err == nil {
		defer in.Close()
		err = os.MkdirAll(filepath.Dir(to), 0o700)
	}
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// sameCode reports whether a Go file differs only in comments and spaces. Such a file is built from the working
// tree on both sides, so that the line numbers in the binaries agree too.
func (t *trees) sameCode(path string) bool {
	old, errOld := os.ReadFile(filepath.Join(t.copies[0], path))
	now, errNow := os.ReadFile(filepath.Join(t.root, path))
	return filepath.Ext(path) == ".go" && errOld == nil && errNow == nil && slices.Equal(tokens(old), tokens(now))
}

var directive = regexp.MustCompile(`^//(go:|line |export |\s*\+build)|^/\*line `)

// tokens keeps the comments that a build reads: directives, and all of a file that has C in them.
func tokens(source []byte) (all []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	for cgo := bytes.Contains(source, []byte(`"C"`)); ; {
		switch _, kind, text := s.Scan(); {
		case kind == token.EOF:
			return all
		case kind == token.SEMICOLON:
			all = append(all, ";")
		case kind != token.COMMENT || cgo || directive.MatchString(text):
			all = append(all, kind.String()+text)
		}
	}
}

// reachesOut matches source that may read a file outside its own directory.
var reachesOut = regexp.MustCompile("[\"`]\\.\\.[\"`/]|os\\.Chdir|os\\.Getwd|runtime\\.Caller")

// sameData reports whether no file has changed that the package's benchmarks are likely to read.
func (t *trees) sameData(p *listed) bool {
	anywhere := p.mentions(t.root, reachesOut)
	return !slices.ContainsFunc(t.changed, func(path string) bool {
		inTestdata := strings.Contains("/"+filepath.ToSlash(path), "/testdata/")
		isData := inTestdata || !sourceFile.MatchString(path) && filepath.Ext(path) != ".md"
		return isData && (anywhere || within(p.rel, path))
	})
}
