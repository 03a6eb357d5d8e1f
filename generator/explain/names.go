package explain

import (
	"go/ast"
	"go/parser"
	"go/types"
	"regexp"
	"strings"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// A view is the source as one entry sees it. Its job is to keep from the user the names that they did not write:
// those of inlined libraries, and the compiler's own.
type view struct {
	*source
	entry *load.Entry
	names map[string]bool // the identifiers in all that the entry reaches
}

func newView(src *source, entry *load.Entry) *view {
	return &view{src, entry, src.namesIn(entry.Decl)}
}

func (s *source) namesIn(root ast.Node) map[string]bool {
	names := map[string]bool{}
	s.walk(root, func(n ast.Node) {
		if id, ok := n.(*ast.Ident); ok {
			names[id.Name] = true
		}
	})
	return names
}

// isOwn reports whether the user would know what a name stands for, in a note about pos.
func (v *view) isOwn(name string, pos ir.Pos) bool {
	if strings.HasPrefix(name, "a ") || strings.HasPrefix(name, "the ") { // a description
		return true
	}
	e := parse(name)
	if e == nil {
		return false
	}
	names := v.names
	if call := v.libraryCall(pos); call != nil {
		names = v.namesIn(call)
	}
	for {
		switch part := e.(type) { // down to the variable, whose fields and indices the user need not have spelt
		case *ast.Ident:
			return names[part.Name]
		case *ast.SelectorExpr:
			e = part.X
		case *ast.IndexExpr:
			e = part.X
		case *ast.SliceExpr:
			e = part.X
		case *ast.StarExpr:
			e = part.X
		case *ast.ParenExpr:
			e = part.X
		case *ast.CallExpr:
			if e = part.Fun; len(part.Args) == 1 && types.Universe.Lookup(calleeName(part)) != nil { // such as len
				e = part.Args[0]
			}
		default:
			return true
		}
	}
}

// parse returns a name as an expression, or nil if it is prose. Notes write an unnamed index as an ellipsis.
func parse(name string) ast.Expr {
	e, err := parser.ParseExpr(strings.ReplaceAll(name, "…", "_"))
	if err != nil {
		return nil
	}
	return e
}

// own returns name if it is the user's, and otherwise a description.
func (v *view) own(name string, pos ir.Pos, description string) string {
	if v.isOwn(name, pos) {
		return name
	}
	return description
}

const (
	position = `([^\s:]+:\d+:\d+)`
	clause   = `((?:[^:]|:\S)+?)` // what holds no colon and space
)

// The places where notes hold names.
var (
	patternList = regexp.MustCompile(`(loop is [a-z, ]+?) \((.*?)\)(;|$)`)
	pattern     = regexp.MustCompile(`^(?:(least|greatest)|(.+?) (?:into|in|of)) (.+)$`)
	restOfSlice = regexp.MustCompile(`^last value of (a variable|len\(|cap\()`)
	variable    = regexp.MustCompile(`(: (?:it can stop early, and )?)` + clause + `( carries a value)|(operations on )(.+?)( must be kept)`)
	rows        = regexp.MustCompile(`(rows of )(.+?)( for overlap| are used| do not overlap)`)
	subject     = regexp.MustCompile(`(: (?:[a-z ]+ how far )?)` + clause + ` at ` + position)
	object      = regexp.MustCompile(`(writes|assignment|same element) (?:to|of|through) (.+?) at ` + position)
)

// reword returns a note about pos without the names that are not the user's.
func (v *view) reword(pos ir.Pos, text string) string {
	text = replace(patternList, text, func(m []string) string {
		var patterns []string
		for _, item := range splitList(m[2]) {
			if len(patterns) == 0 || !restOfSlice.MatchString(item) {
				patterns = include(patterns, v.rewordPattern(pos, item))
			}
		}
		return m[1] + " (" + strings.Join(patterns, ", ") + ")" + m[3]
	})
	text = replace(variable, text, func(m []string) string {
		return m[1] + m[4] + v.own(m[2]+m[5], pos, "a variable") + m[3] + m[6]
	})
	text = replace(rows, text, func(m []string) string { return m[1] + v.own(m[2], pos, "a slice") + m[3] })
	text = replace(object, text, func(m []string) string { return v.rewordAccess(m, m[1]) })
	return replace(subject, text, func(m []string) string { return v.rewordAccess(m, m[1]+"an access") })
}

// rewordPattern rewords a reduction or the like, such as "sum into total" or "least best with at".
func (v *view) rewordPattern(pos ir.Pos, item string) string {
	m := pattern.FindStringSubmatch(item)
	if m == nil {
		return item
	}
	if m[1] == "" {
		if v.isOwn(m[3], pos) {
			return item
		}
		return m[2]
	}
	names := strings.Split(m[3], " with ")
	text := m[1] + " " + v.own(names[0], pos, "value")
	for _, name := range names[1:] {
		if v.isOwn(name, pos) {
			text += " with " + name
		}
	}
	return text
}

// rewordAccess rewords a match that ends as "x[i] at a.go:1:2" does. If x[i] must go, the match starts with other words.
func (v *view) rewordAccess(m []string, words string) string {
	name, pos := m[2], v.places[m[3]]
	if parse(name) == nil || strings.HasPrefix(name, "math.") {
		return m[0]
	}
	call := v.libraryCall(pos)
	if call == nil && v.isOwn(name, pos) || v.expression(pos, func(e ast.Expr) bool { return types.ExprString(e) == name }) != "" {
		return m[0]
	}
	if call != nil {
		words += " in " + calleeName(call)
	}
	return words + " at " + m[3]
}

// replace replaces each match by what f makes of its groups.
func replace(re *regexp.Regexp, text string, f func(groups []string) string) string {
	return re.ReplaceAllStringFunc(text, func(match string) string { return f(re.FindStringSubmatch(match)) })
}

// splitList splits text at the commas that are outside brackets.
func splitList(text string) (items []string) {
	depth, start := 0, 0
	for k, r := range text {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(text[start:k])), k+1
		}
	}
	return append(items, strings.TrimSpace(text[start:]))
}
