package lower

import (
	"go/ast"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

func (l *lowerer) builtin(e *ast.CallExpr) value {
	id, _ := ast.Unparen(e.Fun).(*ast.Ident)
	if id == nil {
		l.unsupported(e)
	}
	switch id.Name {
	case "len", "cap":
		r, ok := l.expr(e.Args[0]).(reference)
		if !ok || is[*types.Pointer](l.typeOf(e.Args[0])) {
			break
		}
		if id.Name == "cap" {
			return scalar{r.cap()}
		}
		return scalar{r.len()}
	case "make":
		return l.makeSlice(e)
	case "append":
		return l.appendBuiltin(e)
	case "copy":
		return l.copyBuiltin(e)
	case "clear":
		return l.clearBuiltin(e)
	case "complex":
		return complexOf(l.scalar(e.Args[0]), l.scalar(e.Args[1]))
	case "real":
		return l.expr(e.Args[0]).(aggregate)[0]
	case "imag":
		return l.expr(e.Args[0]).(aggregate)[1]
	case "min", "max":
		op := map[string]ir.Op{"min": ir.Min, "max": ir.Max}[id.Name]
		result := l.scalar(e.Args[0])
		for _, arg := range e.Args[1:] {
			result = l.b.Op(op, result, l.scalar(arg))
		}
		return scalar{result}
	}
	l.decline("the call of "+id.Name, "is not compiled")
	return nil
}

var mathOps = map[string]ir.Op{
	"Abs": ir.Abs, "Sqrt": ir.Sqrt, "Floor": ir.Floor, "Ceil": ir.Ceil, "Trunc": ir.Trunc,
	"RoundToEven": ir.RoundEven, "FMA": ir.FMA,
}

var mathBitcasts = map[string]ir.Type{
	"Float32bits": ir.U32, "Float32frombits": ir.F32, "Float64bits": ir.U64, "Float64frombits": ir.F64,
}

// intrinsic lowers a call of a function that the IR knows, and reports whether fn is one.
func (l *lowerer) intrinsic(fn *types.Func, args []value) ([]value, bool) {
	if fn.FullName() == "math.Sincos" { // Go's computes what its Sin and Cos do
		x := flatten(nil, args[0])
		return []value{scalar{l.lib("math.Sin", ir.F64, x)}, scalar{l.lib("math.Cos", ir.F64, x)}}, true
	}
	if fn.Pkg() == nil || fn.Signature().Recv() != nil || fn.Signature().Results().Len() != 1 {
		return nil, false
	}
	var result *ir.Value
	switch path := fn.Pkg().Path(); {
	case path == "math" && fn.Exported():
		result = l.math(fn, flatten(nil, aggregate(args)))
	case path == "math/bits" && fn.Exported():
		result = l.bits(fn.Name(), flatten(nil, aggregate(args)))
	case path == vmathPath && fn.Name() == "fma32":
		result = l.b.Op(ir.FMA, flatten(nil, aggregate(args))...)
	}
	return []value{scalar{result}}, result != nil
}

func (l *lowerer) math(fn *types.Func, args []*ir.Value) *ir.Value {
	b, name := &l.b, fn.Name()
	if op, ok := mathOps[name]; ok {
		return b.Op(op, args...)
	}
	if t, ok := mathBitcasts[name]; ok {
		return b.Typed(ir.Bitcast, t, args...)
	}
	infinity := func(sign int) *ir.Value { return ir.Float(ir.F64, math.Inf(sign)) }
	switch name {
	case "NaN":
		return ir.Float(ir.F64, math.NaN())
	case "Inf":
		return b.Op(ir.Select, b.Op(ir.Le, ir.Int64(0), args[0]), infinity(1), infinity(-1))
	case "IsNaN":
		return b.Op(ir.Ne, args[0], args[0])
	case "IsInf":
		positive := b.Op(ir.And, b.Op(ir.Le, ir.Int64(0), args[1]), b.Op(ir.Eq, args[0], infinity(1)))
		negative := b.Op(ir.And, b.Op(ir.Le, args[1], ir.Int64(0)), b.Op(ir.Eq, args[0], infinity(-1)))
		return b.Op(ir.Or, positive, negative)
	case "Signbit":
		return b.Op(ir.Lt, b.Typed(ir.Bitcast, ir.I64, args[0]), ir.Int64(0))
	case "Copysign":
		magnitude := b.Typed(ir.Bitcast, ir.U64, b.Op(ir.Abs, args[0]))
		sign := b.Op(ir.And, b.Typed(ir.Bitcast, ir.U64, args[1]), ir.Const(ir.U64, 1<<63))
		return b.Typed(ir.Bitcast, ir.F64, b.Op(ir.Or, magnitude, sign))
	}
	result, _ := scalarType(fn.Signature().Results().At(0).Type())
	if result != ir.F64 || slices.ContainsFunc(args, func(v *ir.Value) bool { return v.Type != ir.F64 }) {
		return nil
	}
	return l.lib("math."+name, ir.F64, args)
}

func (l *lowerer) bits(name string, args []*ir.Value) *ir.Value {
	b, x := &l.b, args[0]
	family := strings.TrimRight(name, "0123456789")
	if family == name {
		name += "64"
	}
	switch family {
	case "OnesCount", "LeadingZeros", "TrailingZeros", "Len":
		return l.lib("bits."+name, ir.I64, args)
	case "RotateLeft":
		width := uint64(x.Type.Bits())
		count := b.Op(ir.And, b.Convert(ir.U64, args[1]), ir.Const(ir.U64, width-1))
		return b.Op(ir.Or, b.Op(ir.Shl, x, count), b.Op(ir.Shr, x, b.Op(ir.Sub, ir.Const(ir.U64, width), count)))
	}
	return nil
}

func (l *lowerer) lib(name string, result ir.Type, args []*ir.Value) *ir.Value {
	v := l.b.Typed(ir.Lib, result, args...)
	v.Def.Text = name
	return v
}
