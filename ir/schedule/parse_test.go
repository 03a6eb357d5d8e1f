package schedule

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/futgen/futgen/ir/affine"
)

// parse makes a Scop of Go statements: loops "for i := range span(first, end)", ifs on one comparison, and assignments.
// "+=" is an Update, "|=" a MayWrite, and a call in a subscript is unknown. Arrays named tmp... are temporary. Other
// names in bounds and subscripts are parameters.
func parse(source string) *Scop {
	f, err := parser.ParseExpr("func() {" + source + "}")
	if err != nil {
		panic(err)
	}
	p := scopParser{Scop: &Scop{}}
	p.block(f.(*ast.FuncLit).Body, nil, nil, new(int))
	return p.Scop
}

type scopParser struct {
	*Scop
	loops []string
}

func (p *scopParser) block(b *ast.BlockStmt, position []int, domain affine.Set, next *int) {
	for _, statement := range b.List {
		here := append(slices.Clone(position), *next)
		*next++
		switch s := statement.(type) {
		case *ast.RangeStmt:
			span, i := s.X.(*ast.CallExpr).Args, index(len(p.loops))
			inner := domain.And(affine.LessEq(p.expr(span[0]), i), affine.Less(i, p.expr(span[1])))
			p.loops = append(p.loops, s.Key.(*ast.Ident).Name)
			p.block(s.Body, here, inner, new(int))
			p.loops = p.loops[:len(p.loops)-1]
		case *ast.IfStmt:
			c := s.Cond.(*ast.BinaryExpr)
			compare := map[token.Token]func(a, b affine.Expr) affine.Constraint{token.LSS: affine.Less, token.EQL: affine.Equal}[c.Op]
			p.block(s.Body, position, domain.And(compare(p.expr(c.X), p.expr(c.Y))), next)
		case *ast.AssignStmt:
			kind := map[token.Token]AccessKind{token.ASSIGN: MustWrite, token.ADD_ASSIGN: Update, token.OR_ASSIGN: MayWrite}[s.Tok]
			accesses := append(p.reads(s.Rhs[0]), p.access(s.Lhs[0], kind))
			p.Statements = append(p.Statements, Statement{"S" + strconv.Itoa(len(p.Statements)), here, domain, accesses})
		}
	}
}

func (p *scopParser) reads(e ast.Expr) []Access {
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return append(p.reads(e.X), p.reads(e.Y)...)
	case *ast.BasicLit:
		return nil
	}
	return []Access{p.access(e, Read)}
}

func (p *scopParser) access(e ast.Expr, kind AccessKind) Access {
	if e, ok := e.(*ast.IndexExpr); ok {
		a, x := p.access(e.X, kind), Subscript{Unknown: true}
		if _, unknown := e.Index.(*ast.CallExpr); !unknown {
			x = Subscript{Expr: p.expr(e.Index)}
		}
		a.Subscripts = append(a.Subscripts, x)
		return a
	}
	name := e.(*ast.Ident).Name
	return Access{Array: intern(&p.Arrays, Array{name, strings.HasPrefix(name, "tmp")}), Kind: kind}
}

func (p *scopParser) expr(e ast.Expr) affine.Expr {
	switch e := e.(type) {
	case *ast.BasicLit:
		n, _ := strconv.ParseInt(e.Value, 10, 64)
		return affine.Constant(n)
	case *ast.BinaryExpr:
		x, y := p.expr(e.X), p.expr(e.Y)
		return map[token.Token]affine.Expr{token.ADD: x.Plus(y), token.SUB: x.Minus(y), token.MUL: y.Times(x.Const())}[e.Op]
	}
	name := e.(*ast.Ident).Name
	if k := slices.Index(p.loops, name); k >= 0 {
		return index(k)
	}
	return affine.Term(1, Param(intern(&p.Params, name)))
}

func intern[T comparable](all *[]T, x T) int {
	if !slices.Contains(*all, x) {
		*all = append(*all, x)
	}
	return slices.Index(*all, x)
}
