package check

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/fencebench/fencebench/internal/check/wire"
)

// ErrToken is the error for a token that no named package could have given.
var ErrToken = errors.New("the token is not whole, or is for another package; copy the command that the failure gave")

// writeToken spells one run of a test as TestName.BASE64. That holds a checksum and varints: the model, the pattern
// of subtests and the choices after their lengths, and then pairs of an actor and its steps in a row.
func writeToken(pkg string, request wire.Request, s wire.Schedule) string {
	numbers := []int{int(s.Model), 0}
	if strings.Contains(request.Pattern, "/") {
		numbers[1] = len(request.Pattern)
		for _, b := range []byte(request.Pattern) {
			numbers = append(numbers, int(b))
		}
	}
	numbers = append(append(numbers, len(s.Choices)), s.Choices...)
	for i, actor := range s.Actors {
		if i == 0 || actor != s.Actors[i-1] {
			numbers = append(numbers, actor, 0)
		}
		numbers[len(numbers)-1]++
	}
	var data []byte
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return request.Test + "." + base64.RawURLEncoding.EncodeToString(append(checksum(pkg, request.Test, data), data...))
}

const checksumSize = 3

func checksum(pkg, test string, data []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(append([]byte(pkg+"."+test), data...)))[:checksumSize]
}

// readToken returns the request for a token's run, if it is for this package.
func readToken(pkg, token string) (wire.Request, bool) {
	test, encoded, _ := strings.Cut(strings.TrimSpace(token), ".")
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || len(data) < checksumSize || !slices.Equal(data[:checksumSize], checksum(pkg, test, data[checksumSize:])) {
		return wire.Request{}, false
	}
	data, whole := data[checksumSize:], true
	next := func() int {
		n, size := binary.Uvarint(data)
		if size <= 0 || n > wire.MaxEvents {
			data, whole = nil, false
			return 0
		}
		data = data[size:]
		return int(n)
	}
	s := &wire.Schedule{Model: wire.Model(next())}
	var pattern []byte
	for range next() {
		pattern = append(pattern, byte(next()))
	}
	for range next() {
		s.Choices = append(s.Choices, next())
	}
	for len(data) > 0 && len(s.Actors) <= wire.MaxEvents {
		s.Actors = append(s.Actors, slices.Repeat([]int{next()}, next())...)
	}
	return wire.Request{Test: test, Pattern: string(pattern), Replay: s}, whole && len(data) == 0
}
