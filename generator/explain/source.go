package explain

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// A source finds what the user wrote at a position.
type source struct {
	pkg    *load.Package
	nodes  map[ir.Pos][]ast.Node // those that start there, outermost first
	places map[string]ir.Pos     // by the way that notes spell them
	inside map[ir.Pos]map[ir.Pos]bool
}

func newSource(pkg *load.Package) *source {
	s := &source{pkg, map[ir.Pos][]ast.Node{}, map[string]ir.Pos{}, map[ir.Pos]map[ir.Pos]bool{}}
	for _, object := range pkg.Info.Defs {
		if decl := s.declOf(object); decl != nil {
			for node := range ast.Preorder(decl) {
				pos := pkg.Position(node.Pos())
				s.nodes[pos], s.places[pos.String()] = append(s.nodes[pos], node), pos
			}
		}
	}
	return s
}

// declOf returns the declaration of a function of the package, or nil for any other object.
func (s *source) declOf(object types.Object) *ast.FuncDecl {
	if fn, ok := object.(*types.Func); ok {
		return s.pkg.Syntax(fn)
	}
	return nil
}

// walk visits the nodes of root, and of the package's functions that it leads to.
func (s *source) walk(root ast.Node, visit func(ast.Node)) {
	for roots, k := []ast.Node{root}, 0; k < len(roots); k++ {
		for node := range ast.Preorder(roots[k]) {
			visit(node)
			id, _ := node.(*ast.Ident)
			if decl := s.declOf(s.pkg.Info.Uses[id]); decl != nil && !slices.Contains(roots, ast.Node(decl)) {
				roots = append(roots, decl)
			}
		}
	}
}

// holds reports whether the loop or call at outer leads to another at inner.
func (s *source) holds(outer, inner ir.Pos) bool {
	if s.inside[outer] == nil {
		s.inside[outer] = map[ir.Pos]bool{}
		if k := slices.IndexFunc(s.nodes[outer], func(n ast.Node) bool { return load.IsLoop(n) || isCall(n) }); k >= 0 {
			s.walk(s.nodes[outer][k], func(n ast.Node) {
				if load.IsLoop(n) || isCall(n) {
					s.inside[outer][s.pkg.Position(n.Pos())] = true
				}
			})
		}
	}
	return outer != inner && s.inside[outer][inner]
}

func isCall(n ast.Node) bool { _, ok := n.(*ast.CallExpr); return ok }

// libraryCall returns the call at pos of a builtin or of another package's function, or nil. All that is inlined
// from such a function has the position of the call.
func (s *source) libraryCall(pos ir.Pos) *ast.CallExpr {
	for _, node := range s.nodes[pos] {
		if call, ok := node.(*ast.CallExpr); ok {
			if callee := typeutil.Callee(s.pkg.Info, call); callee != nil && callee.Pkg() != s.pkg.Types {
				return call
			}
		}
	}
	return nil
}

func calleeName(call *ast.CallExpr) string { return types.ExprString(call.Fun) }

// expression returns the text of the outermost expression at pos that passes a test, or "".
func (s *source) expression(pos ir.Pos, test func(ast.Expr) bool) string {
	for _, node := range s.nodes[pos] {
		if e, ok := node.(ast.Expr); ok && test(e) {
			return types.ExprString(e)
		}
	}
	return ""
}
