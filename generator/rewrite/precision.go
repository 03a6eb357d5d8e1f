package rewrite

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file tells futgen_check how far rounding can move the results of an entry.

// floats returns the bits of the narrowest float that the entry may compute with, or 0 if there is none, and whether
// a small change in one may change anything by a step: a branch, an integer or a rounding.
func (r *reach) floats() (bits int, branches bool) {
	info := r.pkg.Info
	holds := func(e ast.Expr, property func(*types.Basic) bool) bool {
		terms, _ := underlyingTypes(info.TypeOf(e))
		return slices.ContainsFunc(terms, func(t types.Type) bool { basic, ok := t.(*types.Basic); return ok && property(basic) })
	}
	isFloat := func(t *types.Basic) bool { return t.Info()&(types.IsFloat|types.IsComplex) != 0 }
	isNarrow := func(t *types.Basic) bool { return t.Kind() == types.Float32 || t.Kind() == types.Complex64 }
	for _, fn := range r.functions {
		for n := range ast.Preorder(fn.decl.Body) {
			e, ok := n.(ast.Expr)
			if tag, isSwitch := n.(*ast.SwitchStmt); isSwitch && tag.Tag != nil {
				branches = branches || holds(tag.Tag, isFloat)
			}
			if !ok || !info.Types[e].IsValue() {
				continue
			}
			if holds(e, isNarrow) {
				bits = 32
			} else if holds(e, isFloat) {
				bits = cmp.Or(bits, 64)
			}
			switch e := e.(type) {
			case *ast.BinaryExpr:
				operand := info.TypeOf(e.X).Underlying()
				branches = branches || e.Op.Precedence() == token.EQL.Precedence() && (holds(e.X, isFloat) || is[*types.Struct](operand) || is[*types.Array](operand))
			case *ast.CallExpr:
				fn, isFunc := callee(info, e).(*types.Func)
				takesFloats := slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return holds(arg, isFloat) })
				branches = branches || info.Types[e.Fun].IsType() && takesFloats && holds(e, func(t *types.Basic) bool { return !isFloat(t) }) ||
					isFunc && r.pkg.Syntax(fn) == nil && !slices.Contains(smooth, fn.FullName())
			}
		}
	}
	return bits, branches
}

// smooth lists the common functions whose results follow their arguments without a step.
var smooth = []string{
	"math.Abs", "math.Atan", "math.Cbrt", "math.Cos", "math.Cosh", "math.Erf", "math.Erfc", "math.Exp", "math.Exp2", "math.Expm1", "math.FMA",
	"math.Hypot", "math.Inf", "math.Log", "math.Log10", "math.Log1p", "math.Log2", "math.Max", "math.Min", "math.Pow", "math.Sin", "math.Sincos",
	"math.Sinh", "math.Sqrt", "math.Tanh", "errors.New",
}
