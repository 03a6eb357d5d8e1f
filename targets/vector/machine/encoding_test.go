package machine_test

import (
	"encoding/binary"
	"regexp"
	"strconv"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

var wordPattern = regexp.MustCompile(`WORD +\$(\w+) // (.*)`)

// checkWords disassembles each instruction that futgen encoded, and compares that with the comment beside it.
func checkWords(t *testing.T, assembly []byte) {
	t.Helper()
	for _, m := range wordPattern.FindAllStringSubmatch(string(assembly), -1) {
		word, err := strconv.ParseUint(m[1], 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		inst, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(word)))
		if got := arm64asm.GNUSyntax(inst); err != nil || got != m[2] {
			t.Fatalf("%s is %q (%v), not %q", m[1], got, err, m[2])
		}
	}
}
