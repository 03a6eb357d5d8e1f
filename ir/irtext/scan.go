package irtext

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/futgen/futgen/ir"
)

const (
	wordPattern   = `[\pL_][\pL\pN_.]*`
	namePattern   = `(?:` + wordPattern + "|`[^`]*`" + `)(?:'\d+)?|%\d+`
	numberPattern = `0x[[:xdigit:]]+|-?\d+(?:\.\d*)?(?:e[-+]?\d+)?|-?inf\b|nan\b`
)

var (
	tokenPattern = regexp.MustCompile(`//.*|"(?:[^"\\]|\\.)*"|` + namePattern + `|` + numberPattern + `|\S`)
	nameToken    = regexp.MustCompile(`^(?:` + namePattern + `)$`)
	numberToken  = regexp.MustCompile(`^(?:` + numberPattern + `)$`)
)

// Tokens that stand for no text.
const (
	endOfLine = "end of line"
	endOfText = "end of text"
)

type token struct {
	text string
	line int
}

// A scanner is a cursor over tokens. It reports an error by panicking with a syntaxError, which Parse recovers.
type scanner struct {
	tokens []token
	at     int
}

type syntaxError struct{ error }

func scan(text string) scanner {
	var tokens []token
	line := 0
	for source := range strings.Lines(text) {
		line++
		for _, word := range tokenPattern.FindAllString(source, -1) {
			if word == ";" {
				word = endOfLine
			}
			if !strings.HasPrefix(word, "//") {
				tokens = append(tokens, token{word, line})
			}
		}
		tokens = append(tokens, token{endOfLine, line})
	}
	return scanner{tokens: append(tokens, token{endOfText, line})}
}

// fail reports an error on the line of the last token read.
func (s *scanner) fail(format string, args ...any) {
	panic(syntaxError{fmt.Errorf("line %d: %s", s.tokens[max(s.at-1, 0)].line, fmt.Sprintf(format, args...))})
}

func (s *scanner) peek(ahead int) string { return s.tokens[min(s.at+ahead, len(s.tokens)-1)].text }

func (s *scanner) next() string {
	text := s.peek(0)
	s.at = min(s.at+1, len(s.tokens))
	return text
}

func (s *scanner) accept(text string) bool {
	if s.peek(0) != text {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(text string) {
	if got := s.next(); got != text {
		s.fail("expected %s, found %s", text, got)
	}
}

func (s *scanner) skipLines() {
	for s.accept(endOfLine) {
	}
}

func (s *scanner) name() string {
	text := s.next()
	if !nameToken.MatchString(text) || reservedWord.MatchString(text) {
		s.fail("expected a name, found %s", text)
	}
	return text
}

// quoted reads a string if there is one.
func (s *scanner) quoted() string {
	if s.peek(0)[0] != '"' {
		return ""
	}
	text, err := strconv.Unquote(s.next())
	if err != nil {
		s.fail("malformed string")
	}
	return text
}

func (s *scanner) integer() int { return int(s.number(s.next(), ir.I64).Int()) }

func (s *scanner) number(text string, t ir.Type) *ir.Value {
	var bits uint64
	var err error
	switch {
	case t.Size() == 0 || t == ir.Bool:
		err = strconv.ErrSyntax
	case strings.HasPrefix(text, "0x"):
		bits, err = strconv.ParseUint(text, 0, t.Bits())
	case t.IsFloat():
		x := math.NaN()
		if text != "nan" {
			x, err = strconv.ParseFloat(text, t.Bits())
		}
		bits = t.BitsOf(x)
	case t.IsSigned():
		var n int64
		n, err = strconv.ParseInt(text, 10, t.Bits())
		bits = uint64(n)
	default:
		bits, err = strconv.ParseUint(text, 10, t.Bits())
	}
	if err != nil {
		s.fail("%s is not a value of type %s", text, t)
	}
	return ir.Const(t, bits)
}

// spelledType is the type of a number on which nothing makes a demand.
func spelledType(number string) ir.Type {
	if !strings.HasPrefix(number, "0x") && strings.ContainsAny(number, ".en") {
		return ir.F64
	}
	return ir.I64
}

// ownName undoes what a namer did.
func ownName(name string) string {
	switch name[0] {
	case '%':
		return ""
	case '`':
		return name[1:strings.LastIndex(name, "`")]
	}
	own, _, _ := strings.Cut(name, "'")
	return own
}
