package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// compute translates an operation on scalars.
func (v *vectoriser) compute(s *ir.Stmt) *value {
	t, args := s.Result().Type, v.scalars(s.Args)
	kind := v.shape(s.Result()).Kind
	switch {
	case v.weighted[s] != nil:
		return v.weightedSum(t, v.weighted[s])
	case kind == lanes.Varying:
		return v.lanewise(s, args)
	case t.IsFloat() || slices.ContainsFunc(args, func(x *value) bool { return x.typ.IsFloat() }):
		return v.firstLane(v.lanewise(s, args))
	}
	regs := each(args, v.register)
	x := v.uniform(t, v.integerOp(s, regs))
	if kind == lanes.Linear {
		x.stride = v.strideOf(s, args)
	}
	return x
}

// strideOf computes the stride of a linear result, by doing to the strides what s does to the values.
func (v *vectoriser) strideOf(s *ir.Stmt, args []*value) vir.Reg {
	if stride := v.shape(s.Result()).Stride; stride != 0 {
		return v.Int(stride)
	}
	regs := each(args, v.stride)
	for i, x := range args {
		if x.stride == 0 && (s.Op == ir.Mul || s.Op == ir.Shl) {
			regs[i] = v.register(x)
		}
	}
	return v.integerOp(s, regs)
}

// lanewise computes s in every lane.
func (v *vectoriser) lanewise(s *ir.Stmt, args []*value) *value {
	t, x := s.Result().Type, args[0]
	switch {
	case s.Op == ir.Select:
		return v.choose(x, args[1], args[2])
	case s.Op == ir.Convert:
		return v.convert(t, x)
	case s.Op == ir.Bitcast:
		return v.numbers(t, v.lanes(x))
	case x.typ == ir.Bool:
		return v.logic(s.Op, args...)
	case s.Op.IsComparison():
		return v.compare(s.Op, x, args[1])
	case t.IsFloat():
		return v.floatOp(s, args)
	case (s.Op == ir.Div || s.Op == ir.Rem) && t.Size() < 8 && !s.Args[1].IsConst():
		return v.divideAsFloats(s.Op, x, args[1])
	case (s.Op == ir.Div || s.Op == ir.Rem) && !s.Args[1].IsConst():
		return v.divideWide(s, x, args[1])
	case s.Op == ir.Shl || s.Op == ir.Shr:
		args = []*value{x, v.shiftCount(s.Args[1], v.laneSize(x))}
	}
	return v.apply(t, v.laneSize(x), args, func(regs ...vir.Reg) vir.Reg { return v.integerOp(s, regs) })
}

// apply makes a value of type t by calling op on the corresponding vectors of args.
func (v *vectoriser) apply(t ir.Type, size int, args []*value, op func(...vir.Reg) vir.Reg) *value {
	operands := each(args, func(x *value) []vir.Reg { return v.parts(x, size) })
	parts := make([]vir.Reg, v.vectors(size))
	for i := range parts {
		parts[i] = op(each(operands, func(regs []vir.Reg) vir.Reg { return regs[i] })...)
	}
	return v.varying(t, size, parts)
}

// direct applies an operation that the vector IR has as it is.
func (v *vectoriser) direct(op vir.Op, t ir.Type, args ...*value) *value {
	lane := v.LaneType(t)
	return v.apply(t, lane.Size(), args, func(regs ...vir.Reg) vir.Reg { return v.Op(op, lane, regs...) })
}

func (v *vectoriser) floatOp(s *ir.Stmt, args []*value) *value {
	t := s.Result().Type
	sign := uint64(1) << (t.Bits() - 1)
	switch s.Op {
	case ir.Neg:
		return v.direct(vir.Xor, t, args[0], v.constant(ir.Const(t, sign)))
	case ir.Abs:
		return v.direct(vir.And, t, args[0], v.constant(ir.Const(t, sign-1)))
	case ir.Mul:
		if two := ir.Float(t, 2); s.Args[1] == two { // adders are less busy than multipliers
			return v.direct(vir.Add, t, args[0], args[0])
		}
	case ir.Add, ir.Sub:
		for i, term := range slices.Backward(s.Args) {
			if !s.Fuses(i) {
				continue
			}
			op := vir.FMA
			if s.Op == ir.Sub {
				op = vir.FMS
			}
			return v.direct(op, t, append(v.scalars(term.Def.Args), args[1-i])...)
		}
	}
	return v.direct(vir.Op(s.Op), t, args...)
}

// integerOp computes s on scalars, or on one vector of each operand.
func (v *vectoriser) integerOp(s *ir.Stmt, regs []vir.Reg) vir.Reg {
	t, x := s.Result().Type, regs[0]
	wide := v.holder(s.Args[0].Type, x)
	switch s.Op {
	case ir.Convert:
		return v.wrap(t, x)
	case ir.Neg:
		return v.wrap(t, v.Op(vir.Sub, wide, v.Like(x, wide, 0), x))
	case ir.Not:
		return v.OpConst(vir.Xor, wide, x, allOnes(t))
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		return v.wrap(t, v.Op(vir.Op(s.Op), wide, regs...))
	case ir.Div:
		return v.wrap(t, v.quotient(t, x, regs[1], s.Args[1]))
	case ir.Rem:
		return v.remainder(wide, x, regs[1], v.quotient(t, x, regs[1], s.Args[1]))
	}
	return v.Op(vir.Op(s.Op), wide, regs...)
}

func allOnes(t ir.Type) uint64 {
	if t == ir.Bool {
		return 1
	}
	return t.Wrap(^uint64(0))
}

// holder is the type at which to compute on r, which holds values of type t.
func (v *vectoriser) holder(t ir.Type, r vir.Reg) ir.Type {
	switch {
	case v.Class(r) == vir.Vector:
		return v.LaneType(t)
	case t == ir.U64:
		return ir.U64
	}
	return ir.I64
}

// wrap extends the low bits of r from the width of t.
func (v *vectoriser) wrap(t ir.Type, r vir.Reg) vir.Reg {
	wide := v.holder(t, r)
	spare := uint64(wide.Bits() - t.Bits())
	switch {
	case spare == 0:
		return r
	case v.Class(r) == vir.Scalar:
		return v.Op(vir.Convert, t, r)
	case t.IsSigned():
		return v.OpConst(vir.Shr, wide, v.OpConst(vir.Shl, wide, r, spare), spare)
	}
	return v.OpConst(vir.And, wide, r, allOnes(t))
}

// shiftCount returns a count in lanes of the given size. One that does not fit them stays past the width.
func (v *vectoriser) shiftCount(count *ir.Value, size int) *value {
	x := v.value(count)
	switch {
	case size == 8:
		return x
	case x.known != nil:
		return v.constant(ir.Const(ir.U32, min(x.known.Bits(), 32)))
	case v.shapes.Uniform(count):
		return v.uniform(ir.U32, v.OpConst(vir.Min, ir.U64, x.scalar, 32))
	case count.Op() == ir.Convert && count.Arg(0).Type.IsInteger() && count.Arg(0).Type.Size() < 8:
		return v.value(count.Arg(0))
	}
	if count.Op() == ir.Convert && count.Arg(0).Type == ir.I64 {
		count = count.Arg(0)
	}
	if count.Op() == ir.And && count.Arg(1).IsConst() && count.Arg(1).Bits() < 1<<31 && v.shape(count.Arg(0)).Kind == lanes.Linear { // as in 1 << (i & 7)
		index := v.value(count.Arg(0))
		return v.direct(vir.And, ir.U32, &value{typ: ir.U32, scalar: index.scalar, stride: index.stride}, v.constant(ir.Const(ir.U32, count.Arg(1).Bits())))
	}
	return v.convert(ir.U32, v.direct(vir.Min, ir.U64, x, v.constant(ir.Int(ir.U64, 32))))
}

func (v *vectoriser) compare(op ir.Op, x, y *value) *value {
	switch {
	case op == ir.Ne && !x.typ.IsFloat():
		return v.logic(ir.Not, v.compare(ir.Eq, x, y))
	case op == ir.Le && !x.typ.IsFloat():
		return v.logic(ir.Not, v.compare(ir.Lt, y, x))
	}
	mask := v.direct(vir.Op(op), x.typ, x, y)
	mask.typ = ir.Bool
	return mask
}

func (v *vectoriser) convert(t ir.Type, x *value) *value {
	if stride, ok := v.Constant(x.stride, ir.I64); ok && x.typ == ir.I64 && t.IsFloat() && lanes.IsShort(int64(stride)) {
		return v.indexToFloat(t, x)
	}
	return v.convertAny(t, x)
}

func (v *vectoriser) convertAny(t ir.Type, x *value) *value {
	parts := v.convertLanes(v.LaneType(t), v.LaneType(x.typ), v.lanes(x))
	return v.numbers(t, each(parts, func(r vir.Reg) vir.Reg { return v.wrap(t, r) }))
}

// indexToFloat converts a linear I64 by way of 32 bits whenever its lanes fit them, as an index nearly always does.
func (v *vectoriser) indexToFloat(t ir.Type, x *value) *value {
	result := v.variable(t, lanes.Shape{Kind: lanes.Varying})
	v.set(result, v.convertAny(t, &value{typ: ir.I32, scalar: x.scalar, stride: x.stride}))
	biased := v.OpConst(vir.Add, ir.I64, x.scalar, 1<<30)
	v.block("converted", vir.Rarely, func(exit vir.Label) {
		v.JumpIf(exit, vir.Le, ir.U64, biased, v.Int(1<<31-1))
		v.set(result, v.convertAny(t, x))
	})
	return v.get(result)
}

// convertLanes converts the vectors of a gang from one type of lane to another.
func (v *vectoriser) convertLanes(to, from ir.Type, parts []vir.Reg) (converted []vir.Reg) {
	if to == from || to.Size() == from.Size() && to.IsInteger() && from.IsInteger() {
		return parts
	}
	for args := range slices.Chunk(parts, max(1, from.Size()/to.Size())) {
		for half := range max(1, to.Size()/from.Size()) {
			in := vir.Instr{Op: vir.Convert, Type: to, From: from, Imm: int64(half), Args: slices.Clone(args)}
			converted = append(converted, v.Define(vir.Vector, in))
		}
	}
	return converted
}
