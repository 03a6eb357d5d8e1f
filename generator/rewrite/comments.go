package rewrite

import (
	"go/build/constraint"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/dst"
	"github.com/dave/dst/dstutil"

	"github.com/futgen/futgen/generator/load"
)

// generateLine is what go generate obeys, even within a comment or a string.
const generateLine = "\n//go:generate"

// keepAsText changes whatever in the comments or the literal of n would be obeyed a second time, or wrongly, in a copy.
func keepAsText(n dst.Node) {
	decs := n.Decorations()
	decs.Start, decs.End = withoutDirectives(decs.Start), withoutDirectives(decs.End)
	_, _, points := dstutil.Decorations(n)
	for _, point := range points {
		for k, comment := range point.Decs {
			if strings.HasPrefix(comment, "/*") {
				point.Decs[k] = strings.ReplaceAll(comment, "//go:generate", "// go:generate")
			} else if isObeyed(comment) {
				point.Decs[k] = "// " + comment
			}
		}
	}
	if literal, ok := n.(*dst.BasicLit); ok && literal.Kind == token.STRING && strings.Contains(literal.Value, generateLine) {
		literal.Value = strconv.Quote(strings.Trim(literal.Value, "`"))
	}
}

// isObeyed reports whether a comment is a directive that a copy must not repeat. Wherever a build constraint stands,
// formatting moves it to the top of the file.
func isObeyed(comment string) bool {
	word := comment[:strings.IndexAny(comment+" ", " \t")]
	return load.IsDirective(comment) || constraint.IsGoBuild(comment) || constraint.IsPlusBuild(comment) ||
		slices.Contains([]string{"//go:generate", "//go:linkname", "//go:wasmexport", "//export", "//line"}, word)
}

func withoutDirectives(comments dst.Decorations) dst.Decorations {
	count := len(comments)
	comments = slices.DeleteFunc(comments, isObeyed)
	for len(comments) < count && len(comments) > 0 && comments[len(comments)-1] == "//" {
		comments = comments[:len(comments)-1]
	}
	return comments
}
