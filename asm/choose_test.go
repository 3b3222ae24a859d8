package asm

import (
	"os"
	"strings"
	"testing"
)

func TestOnlyZen4KeepsTo256Bits(t *testing.T) {
	for name, cpu := range map[string]struct {
		signature uint32
		halves    bool
	}{
		"Skylake-SP": {0x50654, false}, "Ice Lake": {0x606a6, false}, "Sapphire Rapids": {0x806f8, false},
		"Zen 4 Genoa": {0xa10f11, true}, "Zen 4 Raphael": {0xa60f12, true}, "Zen 5 Turin": {0xb00f21, false},
	} {
		if got := halvesAVX512(cpu.signature); got != cpu.halves {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestSignatureAgreesWithLinux(t *testing.T) {
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil || !HasAVX2 {
		t.Skip("needs Linux's /proc/cpuinfo and a build that runs the kernels")
	}
	if want := strings.Contains(string(info), "cpu family\t: 25\n"); halvesAVX512(signature()) != want {
		t.Errorf("the signature is %#x, but Linux says that family 19h is %v", signature(), want)
	}
}
