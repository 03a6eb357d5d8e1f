// Package runes decodes UTF-8 as the language does, in Go that futgen can lower: with no table and no import.
package runes

const invalid = '\uFFFD'

// Decode returns the rune that starts at s[i], and its width in bytes.
func Decode(s string, i int) (r rune, width int) {
	if r, width = rune(s[i]), 1; r >= 0x80 { // so that ASCII takes a single branch
		r, width = decodeWide(s, i, r)
	}
	return r, width
}

func decodeWide(s string, i int, lead rune) (r rune, width int) {
	var least rune // of those that need this width
	switch {
	case lead&0xE0 == 0xC0:
		r, width, least = lead&0x1F, 2, 0x80
	case lead&0xF0 == 0xE0:
		r, width, least = lead&0x0F, 3, 0x800
	case lead&0xF8 == 0xF0:
		r, width, least = lead&0x07, 4, 0x10000
	default:
		return invalid, 1
	}
	if width > len(s)-i {
		return invalid, 1
	}
	continued := true
	for k := 1; k < 4; k++ {
		if k < width {
			b := rune(s[i+k])
			r, continued = r<<6|b&0x3F, continued && b&0xC0 == 0x80
		}
	}
	if !continued || r < least || r > 0x10FFFF || r&^0x7FF == 0xD800 {
		return invalid, 1
	}
	return r, width
}

// Of returns []rune(s).
func Of(s string) []rune {
	all, n := make([]rune, len(s)), 0
	for _, r := range s {
		all[n] = r
		n++
	}
	return all[:n]
}
