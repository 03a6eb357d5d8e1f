package load

import (
	"bytes"
	"go/scanner"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"
)

// plainText returns the text of a source file without a byte order mark or CRLF, and with its line directives disarmed:
// they would mislead the placing of comments, and renumber a copy. Every token keeps its line.
func plainText(text []byte) []byte {
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		if tok == token.COMMENT && strings.HasPrefix(literal[2:], "line ") {
			text[file.Offset(pos)+len("//line")] = '\t'
		}
	}
	return text
}

// shownName returns the name of a file as messages and generated comments give it: quoted, unless it is all printable.
func shownName(path string) string {
	name := filepath.Base(path)
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
