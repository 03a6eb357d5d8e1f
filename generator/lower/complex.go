package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/futgen/futgen/ir"
)

// A complex number is an aggregate of its real and imaginary parts.

// complexPart returns the type of each part of a complex type, or nil for any other type.
func complexPart(t types.Type) types.Type {
	basic, ok := types.Default(t).Underlying().(*types.Basic)
	switch {
	case !ok || basic.Info()&types.IsComplex == 0:
		return nil
	case basic.Kind() == types.Complex64:
		return types.Typ[types.Float32]
	}
	return types.Typ[types.Float64]
}

func complexOf(re, im *ir.Value) value { return aggregate{scalar{re}, scalar{im}} }

func complexConstant(part types.Type, c constant.Value) value {
	t, _ := scalarType(part)
	c = constant.ToComplex(c)
	return complexOf(constantOf(t, constant.Real(c)), constantOf(t, constant.Imag(c)))
}

// convertComplex returns the parts of z as type t.
func (l *lowerer) convertComplex(t ir.Type, z value) (re, im *ir.Value) {
	parts := flatten(nil, z)
	return l.b.Convert(t, parts[0]), l.b.Convert(t, parts[1])
}

// complexBinary is x op y. The expression e names it, should it not be compiled.
func (l *lowerer) complexBinary(e ast.Expr, op token.Token, x, y value) value {
	b, t := &l.b, flatten(nil, x)[0].Type
	switch op {
	case token.ADD, token.SUB:
		p, q := flatten(nil, x), flatten(nil, y)
		return complexOf(l.binary(op, p[0], q[0]), l.binary(op, p[1], q[1]))
	case token.MUL: // Go's compiler multiplies even a complex64 in double precision
		xr, xi := l.convertComplex(ir.F64, x)
		yr, yi := l.convertComplex(ir.F64, y)
		re := b.Op(ir.Sub, b.Op(ir.Mul, xr, yr), b.Op(ir.Mul, xi, yi))
		im := b.Op(ir.Add, b.Op(ir.Mul, xr, yi), b.Op(ir.Mul, xi, yr))
		return complexOf(b.Convert(t, re), b.Convert(t, im))
	}
	l.decline("the complex division in "+types.ExprString(e), "is not compiled")
	return nil
}
