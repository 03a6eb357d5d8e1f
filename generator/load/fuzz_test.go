package load

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// FuzzDirectives asks of any source without imports that each of its directives is reported or takes effect.
func FuzzDirectives(f *testing.F) {
	for _, seed := range []string{
		"//futgen:entry exact package=q // why\nfunc F(x []int) {\n//futgen:parallel\n//futgen:independent\nL:\nfor range x {\ncontinue L\n}\n}",
		"//futgen:entry as=G\n//futgen:grad x\n//futgen:jvp x y\nfunc F(x []float64, y ...float32) (s float64) {\n//futgen:exact\ns++\nreturn\n}",
		"type T struct{ w float64 }\n\n//futgen:entry\n//futgen:hvp t\n//futgen:vjp t\nfunc (t *T) M() float64 { return t.w }",
		"func f(n int) {\nswitch n {\n//futgen:sequential\ncase 1:\n//futgen:sequential_outer\n{\nfor {\n}\n}\n}\n}",
		"// futgen:entry\n/*futgen:exact*/\n//futgen:entri\nvar v = func() { if true { //futgen:exact\n} else {} }",
	} {
		f.Add(seed)
	}
	name := filepath.Join(f.TempDir(), "p.go")
	f.Fuzz(func(t *testing.T, text string) {
		l := &loader{Package: newPackage(token.NewFileSet())}
		if err := os.WriteFile(name, []byte("package p\n\n"+text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := l.parse(name); err != nil {
			t.Fatal(err)
		} else if len(l.errs) > 0 {
			return
		}
		l.readDirectives(l.files[0])
		l.checkEntryNames()
		l.declareInPlace()
		if l.checkTypes("p", l.Package); len(l.errs) == 0 {
			l.addDerivatives()
		}
		if len(l.errs) > 0 {
			return
		}
		for _, group := range l.files[0].Comments {
			for _, c := range group.List {
				if IsDirective(c.Text) && !l.obeys(c) {
					t.Errorf("%s: %s is ignored", l.Position(c.Pos()), c.Text)
				}
			}
		}
	})
}

// obeys reports whether a directive is recorded for the function or statement that follows it.
func (l *loader) obeys(c *ast.Comment) bool {
	name, _, _ := strings.Cut(strings.Fields(c.Text)[0][len("//futgen:"):], "//")
	for n := range ast.Preorder(l.files[0].File) {
		if n.Pos() < c.End() {
			continue
		}
		switch n := n.(type) {
		case *ast.FuncDecl:
			return slices.ContainsFunc(l.Entries, func(e *Entry) bool {
				return e.Decl == n && (name == "entry" || slices.ContainsFunc(e.Derivatives, func(d *Derivative) bool { return d.Mode == Mode(name) }))
			})
		case ast.Stmt:
			d := l.Directives(Unlabel(n))
			return map[string]bool{"exact": d.Exact, "parallel": d.Parallel, "independent": d.Independent, "sequential": d.Sequential, "sequential_outer": d.SequentialOuter}[name]
		}
	}
	return false
}
