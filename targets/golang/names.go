package golang

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"
)

// names holds the identifiers that are taken in one function, each with the last number that has been put after it,
// or 1.
type names map[string]int

func newNames() names {
	return names{"rt": 1, "unsafe": 1, "math": 1, "bits": 1, "ran": 1}
}

// fresh makes an identifier from a source expression: len(m.Rows) gives lenMRows.
func (taken names) fresh(source string) string {
	stem := ""
	for _, word := range strings.FieldsFunc(source, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if letters := []rune(word); stem != "" {
			letters[0] = unicode.ToUpper(letters[0])
			word = string(letters)
		}
		stem += word
	}
	if !token.IsIdentifier(stem) && !token.IsKeyword(stem) || len(stem) > 40 {
		stem = "t"
	}
	return taken.unique(stem)
}

// unique takes an identifier, however long, with a number after it if need be. A name at package level must come from
// here, since only its function's name within it keeps it apart from those of other functions.
func (taken names) unique(stem string) string {
	name := stem
	for taken[name] > 0 || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		taken[stem] = max(taken[stem], 1) + 1
		name = stem + strconv.Itoa(taken[stem])
	}
	taken[name] = 1
	return name
}

// Comment makes text safe to stand in a line comment.
func Comment(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
