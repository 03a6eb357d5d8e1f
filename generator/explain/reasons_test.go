package explain

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const root = "../.."

// unshown lists the reasons that no transcript can show, by the start of their file's path and their words.
var unshown = []struct{ file, words string }{
	// These give up a tail, a special version, a search or an OnDevice function. What is tried next gets the note.
	{"generator/compile/", "tail"},
	{"generator/compile/", "it may fail after it has written"},
	{"generator/compile/", "could be seen after a recover"},
	{"generator/compile/", "nothing in it gains"},
	{"generator/rewrite/ondevice.go", ""},
	{"passes/cold/search.go", ""},
	{"passes/contract/", ""},
	{"passes/schedule/", ""},
	{"passes/stage/", ""},

	// These are parts of errors, which -explain does not print.
	{"generator/load/entry.go", ""},
	{"generator/load/types.go", ""},
	{"generator/lower/whole.go", ""},
	{"generator/rewrite/signature.go", ""},

	// The first only moves an assertion elsewhere. The test of stale output shows the second.
	{"generator/rewrite/stale.go", "it cannot name"},
	{"generator/load/portable.go", "the type of"},

	// That a loop stays on the CPU is said only if it is parallel there.
	{"generator/compile/device.go", "it has no loop"},
	{"passes/offload/", "parallel"},

	// An earlier step declines, or another way is taken, in every program that is known.
	{"generator/lower/lower.go", "in too many ways"},
	{"generator/rewrite/bridge.go", ""},
	{"generator/rewrite/copy.go", ""},
	{"generator/rewrite/fields.go", "does not export"},
	{"generator/rewrite/file.go", "does not export"},
	{"generator/rewrite/names.go", "cannot import"},
	{"generator/rewrite/region.go", "a kernel cannot take"},
	{"generator/rewrite/spell.go", "cannot be written"},
	{"generator/rewrite/spell.go", "unexported member"},
	{"passes/internal/kernel/", "an operator may fail"},
	{"passes/internal/kernel/", "updates of a histogram"},
	{"targets/vector/", "does not end in a loop"},
	{"targets/vector/", "garbage collector"},
	{"targets/vector/", "running total"},
}

// A reason is one that the compiler's source holds.
type reason struct {
	file    string
	line    int
	pattern string
}

// Since this package knows notes by their words, each reason must be seen to come out well.
func TestTranscriptsShowAllReasons(t *testing.T) {
	shown, used := transcripts(t), map[int]bool{}
	for _, r := range findReasons(t) {
		k := slices.IndexFunc(unshown, func(u struct{ file, words string }) bool {
			return strings.HasPrefix(r.file, u.file) && strings.Contains(r.pattern, u.words)
		})
		if k >= 0 {
			used[k] = true
		} else if !regexp.MustCompile(r.pattern).MatchString(shown) {
			t.Errorf("%s:%d: no transcript in cmd/futgen/testdata shows %#q", r.file, r.line, r.pattern)
		}
	}
	for k, u := range unshown {
		if !used[k] {
			t.Errorf("there is no reason like %v", u)
		}
	}
}

func TestEachObstacleHasAdvice(t *testing.T) {
	obstacle := regexp.MustCompile(`(?m)^\S+: .*(?:stays Go|not parallel|not vectorised|plain Go|calls its source)[:,].*\n(?:\t.*\n)*`)
	counsel := regexp.MustCompile(`\t(try|inside|fine): `)
	for _, paragraph := range obstacle.FindAllString(transcripts(t), -1) {
		if !counsel.MatchString(paragraph) && !strings.Contains(paragraph, "is not met") && !strings.Contains(paragraph, "cannot generate") {
			t.Errorf("there is no advice for %s", paragraph)
		}
	}
}

func TestTranscriptsShowAllAdvice(t *testing.T) {
	shown := transcripts(t)
	for _, a := range advice {
		if first, _, _ := strings.Cut(a.edit, "\n"); !strings.Contains(shown, "try: "+first) {
			t.Errorf("no transcript shows the advice for %#q", a.reason)
		}
	}
}

func transcripts(t *testing.T) (all string) {
	names, err := filepath.Glob(root + "/cmd/futgen/testdata/*.ct")
	for _, name := range names {
		var text []byte
		if text, err = os.ReadFile(name); err != nil {
			break
		}
		all += string(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func findReasons(t *testing.T) (all []reason) {
	fset := token.NewFileSet()
	for _, folder := range []string{"generator", "ir", "passes", "targets"} {
		err := fs.WalkDir(os.DirFS(root), folder, func(name string, _ fs.DirEntry, err error) error {
			if name == "generator/trial" || name == "generator/explain" || filepath.Base(name) == "testdata" {
				return fs.SkipDir
			}
			if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(fset, filepath.Join(root, name), nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
				for _, pattern := range reasonsAt(n, stack) {
					if hasWords.MatchString(pattern) {
						all = append(all, reason{name, fset.Position(n.Pos()).Line, pattern})
					}
				}
				return true
			})
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return all
}

var (
	hasWords    = regexp.MustCompile(`[a-z] [a-z]`)
	verb        = regexp.MustCompile(`%(\\\[\d\\\])?[a-z]`)
	holdsReason = regexp.MustCompile(`^(?i:why|reasons?|uninlined)$`)
)

// reasonsAt returns patterns for the reasons that n gives. It gives one if it declines or refuses, assigns to what has a
// name such as why, or returns from a function that has such a result or whose comment has the words "says why".
func reasonsAt(n ast.Node, stack []ast.Node) (patterns []string) {
	switch n := n.(type) {
	case *ast.CallExpr:
		switch nameOf(n.Fun) {
		case "Decline", "refuse":
			return []string{patternOf(n.Args[0])}
		case "decline":
			return []string{patternOf(n.Args[0]) + `( at \S+)? ` + patternOf(n.Args[1])}
		case "passOver":
			return []string{patternOf(n.Args[1])}
		}
	case *ast.KeyValueExpr:
		if holdsReason.MatchString(nameOf(n.Key)) {
			return []string{patternOf(n.Value)}
		}
	case *ast.AssignStmt:
		for k, value := range n.Rhs {
			if holdsReason.MatchString(nameOf(n.Lhs[k])) {
				patterns = append(patterns, patternOf(value))
			}
		}
	case *ast.ReturnStmt:
		if decl, ok := stack[1].(*ast.FuncDecl); ok && returnsReason(decl) && len(n.Results) > 0 {
			return []string{patternOf(n.Results[len(n.Results)-1])}
		}
	}
	return patterns
}

func returnsReason(decl *ast.FuncDecl) bool {
	if decl.Type.Results == nil {
		return false
	}
	last := decl.Type.Results.List[len(decl.Type.Results.List)-1]
	return strings.Contains(decl.Doc.Text(), "says why") || slices.ContainsFunc(last.Names, func(id *ast.Ident) bool { return holdsReason.MatchString(id.Name) })
}

func nameOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.IndexExpr:
		return nameOf(e.X)
	}
	return ""
}

// patternOf returns a pattern for the strings that e, or a format in it, may give.
func patternOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return strings.ReplaceAll(verb.ReplaceAllString(regexp.QuoteMeta(text), ".+"), " at .+", "( at .+)?")
	case *ast.BinaryExpr:
		return patternOf(e.X) + patternOf(e.Y)
	case *ast.CallExpr:
		switch nameOf(e.Fun) {
		case "Sprintf":
			return patternOf(e.Args[0])
		case "Or":
			return patternOf(e.Args[len(e.Args)-1])
		}
	}
	return ".+"
}
