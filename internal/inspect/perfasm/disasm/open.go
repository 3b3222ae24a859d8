package disasm

import (
	"debug/buildinfo"
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"strings"
)

const (
	oldestGo = "go1.18"
	maxSize  = 2 << 30
)

// Open reads the binary at path. An error says what the file is instead, and what to do.
func Open(path string) (*Binary, error) {
	// Opening a named pipe would block.
	stat, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; check the path", err)
	case !stat.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; name the executable itself", path)
	case stat.Size() > maxSize:
		return nil, fmt.Errorf("%s is larger than %d GiB; strip it", path, maxSize>>30)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b, err := read(file, stat.Size())
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%s is truncated; copy or build it again", path)
	} else if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	b.Path = path
	return b, nil
}

// Self reads the running program.
func Self() (*Binary, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return Open(path)
}

var errNotGo = errors.New("is not a Go binary; name the Go program or test binary that wrote the profile")

// read's errors continue a sentence that begins with the file's name.
func read(file io.ReaderAt, size int64) (*Binary, error) {
	info, infoErr := buildinfo.Read(file)
	if infoErr == nil {
		if err := checkTarget(info); err != nil {
			return nil, err
		}
	}
	var magic [len(elf.ELFMAG)]byte
	if _, _ = file.ReadAt(magic[:], 0); size > 0 && string(magic[:]) != elf.ELFMAG {
		return nil, errNotGo
	}
	f, err := elf.NewFile(file)
	if err != nil {
		return nil, fmt.Errorf("is truncated or damaged (%w); copy or build it again", err)
	}
	for _, s := range f.Sections {
		if s.Type != elf.SHT_NOBITS && s.Offset+s.FileSize > uint64(size) {
			return nil, io.ErrUnexpectedEOF
		}
	}
	b := &Binary{BuildID: buildID(f), PIE: f.Type == elf.ET_DYN}
	if b.image, err = loadImage(f, size); err != nil {
		return nil, fmt.Errorf("is damaged (%w); copy or build it again", err)
	}
	if infoErr != nil {
		return nil, errNotGo
	}
	if f.Machine != elf.EM_X86_64 {
		return nil, fmt.Errorf("is for %v, and only linux/amd64 can be disassembled", f.Machine)
	}
	b.GoVersion, b.symbols = info.GoVersion, readSymbols(f)
	if b.pclntab = findPclntab(b.image); b.pclntab == nil {
		return nil, fmt.Errorf("was built by %s and has no function table that this version reads; "+
			"it may be packed, damaged or from a newer Go", info.GoVersion)
	}
	return b, nil
}

func checkTarget(info *buildinfo.BuildInfo) error {
	if v, _, _ := strings.Cut(info.GoVersion, " "); version.IsValid(v) && version.Compare(v, oldestGo) < 0 {
		return fmt.Errorf("was built by %s; rebuild it with %s or later", v, oldestGo)
	}
	target := map[string]string{"GOOS": "linux", "GOARCH": "amd64"}
	for _, s := range info.Settings {
		target[s.Key] = s.Value
	}
	if t := target["GOOS"] + "/" + target["GOARCH"]; t != "linux/amd64" {
		return fmt.Errorf("is a Go binary for %s, and only linux/amd64 can be disassembled", t)
	}
	return nil
}

func buildID(f *elf.File) string {
	const headerSize = 16 // three words and "GNU\x00"
	s := f.Section(".note.gnu.build-id")
	if s == nil {
		return ""
	}
	data, _ := s.Data()
	note := table(data)
	id := note.from(headerSize)
	return hex.EncodeToString(id[:min(uint64(len(id)), uint64(note.u32(4)))])
}
