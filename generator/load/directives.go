package load

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/dave/dst"
)

// Directives are those written above one statement.
type Directives struct {
	Exact, Parallel, Independent, Sequential, SequentialOuter bool
}

var (
	statementDirectives  = []string{"exact", "parallel", "independent", "sequential", "sequential_outer"}
	derivativeDirectives = []string{"grad", "vjp", "jvp", "hvp"}
	allDirectives        = slices.Concat([]string{"entry"}, statementDirectives, derivativeDirectives)

	// directiveShape matches a directive and the ways to get its first word wrong.
	directiveShape = regexp.MustCompile(`^(/[/*]\s*(\w+)\s*:\s*)(\w*)(.*)`)
)

// A directive is a comment of the form //futgen:name args.
type directive struct {
	*ast.Comment
	name string
	args []string
}

// IsDirective reports whether a comment of a loaded package is a futgen directive.
func IsDirective(comment string) bool { return strings.HasPrefix(comment, "//futgen:") }

// readDirectives records the entries and statement directives of f.
func (l *loader) readDirectives(f *file) {
	above := l.attach(f)
	for _, group := range f.Comments {
		for _, c := range group.List {
			d, ok := l.parseDirective(c)
			if !ok {
				continue
			}
			decl, onFunc := above[c].(*ast.FuncDecl)
			stmt, onStmt := above[c].(ast.Stmt)
			switch {
			case slices.Contains(derivativeDirectives, d.name):
				l.requests = append(l.requests, request{d, decl})
			case d.name == "entry" && onFunc:
				l.addEntry(decl, d)
			case d.name == "entry":
				l.errorf(c.Pos(), "//futgen:entry must be directly above a function declaration")
			case onStmt:
				l.addDirective(Unlabel(stmt), d)
			case d.name == "exact" && onFunc:
				l.errorf(c.Pos(), "//futgen:exact must be above a statement; for a whole entry, write //futgen:entry exact")
			default:
				l.errorf(c.Pos(), "//futgen:%s must be on a line of its own above a statement", d.name)
			}
		}
	}
}

// attach maps the comments of f to the function or statement that they stand above.
func (l *loader) attach(f *file) map[*ast.Comment]ast.Node {
	var written []*ast.Comment
	for _, group := range f.Comments {
		for _, c := range group.List {
			if IsDirective(c.Text) {
				written = append(written, c)
			}
		}
	}
	above := map[*ast.Comment]ast.Node{}
	for _, n := range preorder(f.decorated) {
		switch origin := l.decorator.Ast.Nodes[n].(type) {
		case *ast.FuncDecl:
			if origin.Doc != nil {
				for _, c := range origin.Doc.List {
					above[c] = origin
				}
			}
		case *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			// Decorations have no positions, but they are the last comments before their node.
			next, _ := slices.BinarySearchFunc(written, origin, func(c *ast.Comment, s ast.Stmt) int { return int(c.Pos() - s.Pos()) })
			for _, c := range written[next-countDirectives(n.Decorations().Start) : next] {
				above[c] = origin
			}
		}
	}
	return above
}

func countDirectives(comments dst.Decorations) (count int) {
	for _, c := range comments {
		if IsDirective(c) {
			count++
		}
	}
	return count
}

// parseDirective returns the directive in c. It reports a comment that was meant as one and is not.
func (l *loader) parseDirective(c *ast.Comment) (directive, bool) {
	match := directiveShape.FindStringSubmatch(c.Text)
	if match == nil {
		return directive{}, false
	}
	prefix, tool, name, rest := match[1], match[2], match[3], match[4]
	known := slices.Contains(allDirectives, name)
	switch {
	case prefix != "//futgen:":
		// Prose may start with "futgen:" too, but does not go on with the name of a directive.
		if known && editDistance(strings.ToLower(tool), "futgen") <= 2 {
			l.errorf(c.Pos(), "%s%s is not a directive; write //futgen:%[2]s, with no spaces", prefix, name)
		} else if tool == "futgen" && (rest == "" || strings.HasSuffix(prefix, ":")) {
			l.errorf(c.Pos(), "%s%s is not a directive%s", prefix, name, suggest(name, "//futgen:", allDirectives))
		}
	case !known || rest != "" && rest[0] != ' ' && rest[0] != '\t':
		word := strings.Fields(c.Text)[0]
		l.errorf(c.Pos(), "unknown directive %s%s", word, suggest(word[len(prefix):], prefix, allDirectives))
	default:
		rest, _, _ = strings.Cut(rest, "//") // a remark may follow
		return directive{c, name, strings.Fields(rest)}, true
	}
	return directive{}, false
}

func (l *loader) addDirective(s ast.Stmt, d directive) {
	if len(d.args) > 0 {
		l.errorf(d.Pos(), "//futgen:%s takes no options; put each directive on a line of its own", d.name)
	}
	if (d.name == "parallel" || d.name == "independent") && !IsLoop(s) {
		l.errorf(d.Pos(), "//futgen:%s must be above a for statement", d.name)
		return
	}
	set := l.directives[s]
	if earlier := set.schedule(); earlier != "" && earlier != d.name && d.name != "exact" && d.name != "independent" {
		l.errorf(d.Pos(), "//futgen:%s contradicts //futgen:%s", d.name, earlier)
		return
	}
	switch d.name {
	case "exact":
		set.Exact = true
	case "parallel":
		set.Parallel = true
	case "independent":
		set.Independent = true
	case "sequential":
		set.Sequential = true
	case "sequential_outer":
		set.SequentialOuter = true
	}
	l.directives[s] = set
	if d.name == "sequential_outer" {
		l.markOutermostLoops(s)
	}
}

// schedule names the directive in d that says how to run the statement. There is at most one.
func (d Directives) schedule() string {
	switch {
	case d.Parallel:
		return "parallel"
	case d.Sequential:
		return "sequential"
	case d.SequentialOuter:
		return "sequential_outer"
	}
	return ""
}

func (l *loader) markOutermostLoops(s ast.Stmt) {
	ast.Inspect(s, func(n ast.Node) bool {
		if IsLoop(n) {
			set := l.directives[n.(ast.Stmt)]
			set.SequentialOuter = true
			l.directives[n.(ast.Stmt)] = set
		}
		return !IsLoop(n)
	})
}

// suggest returns the end of a message about a word that is not among the choices.
func suggest(word, prefix string, choices []string) string {
	nearest := slices.MinFunc(choices, func(a, b string) int { return editDistance(word, a) - editDistance(word, b) })
	if editDistance(strings.ToLower(word), nearest) <= 2 {
		return "; did you mean " + prefix + nearest + "?"
	}
	return "; the choices are " + strings.Join(choices, ", ")
}

// editDistance counts the bytes to insert, delete or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
