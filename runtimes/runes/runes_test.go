package runes

import (
	"testing"
	"unicode/utf8"
)

func TestDecodeAgreesWithUTF8(t *testing.T) {
	edges := []byte{0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xFF}
	for lead := range 256 {
		for k := range len(edges) * len(edges) * len(edges) {
			text := string([]byte{'x', byte(lead), edges[k%10], edges[k/10%10], edges[k/100]})
			for end := 2; end <= len(text); end++ {
				want, wantWidth := utf8.DecodeRuneInString(text[1:end])
				if r, width := Decode(text[:end], 1); r != want || width != wantWidth {
					t.Fatalf("%q gives %U of width %d, want %U of width %d", text[1:end], r, width, want, wantWidth)
				}
			}
		}
	}
}
