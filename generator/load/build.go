package load

import (
	"cmp"
	"go/ast"
	"go/build/constraint"
	"path/filepath"
	"slices"
	"strings"
)

// platformTags are the build tags that the target platform decides.
var platformTags = strings.Fields(`
	aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris unix wasip1 windows zos
	386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm
	cgo gc gccgo`)

// A buildRule says when a file that builds on linux/amd64 is part of its package.
type buildRule struct {
	expr constraint.Expr // nil if it always is
	cgo  bool
}

// readBuildRule combines what the name, the //go:build line and the imports of a file require.
func readBuildRule(name string, f *ast.File) (rule buildRule) {
	var older buildRule // from // +build lines, which count where there is no //go:build
	for _, group := range f.Comments {
		for _, c := range group.List {
			switch expr, err := constraint.Parse(c.Text); {
			case err != nil || c.Pos() > f.Package:
			case constraint.IsGoBuild(c.Text):
				rule.expr = expr
			case group != f.Doc:
				older.require(expr)
			}
		}
	}
	rule.expr = cmp.Or(rule.expr, older.expr)
	stem, _, _ := strings.Cut(filepath.Base(name), ".")
	for _, tag := range []string{"amd64", "linux"} {
		var found bool
		if stem, found = strings.CutSuffix(stem, "_"+tag); found {
			rule.require(&constraint.TagExpr{Tag: tag})
		}
	}
	if rule.cgo = slices.Contains(importPaths(f), "C"); rule.cgo {
		rule.require(&constraint.TagExpr{Tag: "cgo"})
	}
	return rule
}

func (r *buildRule) require(expr constraint.Expr) {
	if r.expr != nil {
		expr = &constraint.AndExpr{X: expr, Y: r.expr}
	}
	r.expr = expr
}

// byPlatform reports whether the rule depends on the operating system, the architecture or cgo.
func (r buildRule) byPlatform() (found bool) {
	if r.expr != nil {
		r.expr.Eval(func(tag string) bool { // visits every tag
			family, _, _ := strings.Cut(tag, ".") // as in amd64.v3
			found = found || slices.Contains(platformTags, family)
			return true
		})
	}
	return found
}

func (r buildRule) String() string {
	if r.expr == nil {
		return ""
	}
	return r.expr.String()
}
