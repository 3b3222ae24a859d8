package perfasm

import (
	"bytes"
	"compress/gzip"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

const (
	maxProfileSize = 256 << 20
	howToProfile   = "write one with -test.cpuprofile or pprof.StartCPUProfile"
)

// ReadProfile reads a CPU profile. An error says what the named file is instead, and what to do.
func ReadProfile(r io.Reader, name string) (*profile.Profile, error) {
	p, err := readProfile(r)
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return p, nil
}

// readProfile's errors continue a sentence that begins with the file's name.
func readProfile(r io.Reader) (*profile.Profile, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxProfileSize+1))
	if err == nil && len(data) <= maxProfileSize && bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		// The profile package would decompress without a limit.
		if r, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(io.LimitReader(r, maxProfileSize+1))
		}
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("is truncated; copy it again, or let the program finish writing it")
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w", err)
	case len(data) == 0:
		return nil, errors.New("is empty or truncated; a CPU profile is written only when the program calls pprof.StopCPUProfile")
	case bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		return nil, errors.New("is an executable, not a CPU profile; are --binary and --profile swapped?")
	case len(data) > maxProfileSize:
		return nil, fmt.Errorf("holds more than %d MiB; profile a shorter run", maxProfileSize>>20)
	case bytes.HasPrefix(data, []byte("go 1.")):
		return nil, errors.New("is an execution trace, not a CPU profile; " + howToProfile)
	}
	p, err := profile.ParseData(data)
	if err != nil || len(p.SampleType) == 0 {
		return nil, errors.New("is truncated or not a pprof profile; " + howToProfile)
	}
	return p, checkCPU(p)
}

var otherKinds = map[string]string{
	"alloc_objects": "heap", "objects": "heap", "contentions": "block or mutex",
}

func checkCPU(p *profile.Profile) error {
	if first := p.SampleType[0].Type; first != "samples" || p.PeriodType == nil || p.PeriodType.Type != "cpu" {
		kind, ok := otherKinds[first]
		if !ok {
			kind = strings.ToValidUTF8(first[:min(len(first), 40)], "")
		}
		return fmt.Errorf("is a %s profile, not a CPU profile; %s", kind, howToProfile)
	}
	if slices.ContainsFunc(p.Sample, func(s *profile.Sample) bool { return s.Value[0] < 0 }) {
		return errors.New("is a difference between profiles; name one of the two")
	}
	if len(p.Location) > 0 && !slices.ContainsFunc(p.Location, func(l *profile.Location) bool { return l.Address != 0 }) {
		return errors.New("has had its addresses removed; name the profile as the program wrote it")
	}
	return nil
}
