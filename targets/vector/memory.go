package vector

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// stored is the type that memory holds for t.
func stored(t ir.Type) ir.Type {
	if t == ir.Bool {
		return ir.U8
	}
	return t
}

func (v *vectoriser) load(s *ir.Stmt) *value {
	t := s.Result().Type
	if v.shapes.Address(s).Kind == lanes.Uniform {
		in := vir.Instr{Op: vir.Load, Type: stored(t), Mem: v.scalarAddress(v.value(s.Args[1]), v.split(s.Args[2]))}
		x := v.uniform(t, v.Define(uniformClass(t), in))
		if x.splat == 0 && t.Size() >= 4 {
			x.splat = v.Define(vir.Vector, in) // cheaper than by way of the scalar; the one not used is deleted
		}
		return x
	}
	x := v.numbers(stored(t), each(v.accesses(s, vir.LoadStrided, vir.Gather), func(in vir.Instr) vir.Reg {
		return v.Define(vir.Vector, in)
	}))
	if t == ir.Bool {
		return v.compare(ir.Lt, v.constant(ir.Zero(ir.U8)), x)
	}
	return x
}

func (v *vectoriser) store(s *ir.Stmt) {
	x := v.value(s.Args[3])
	if x.typ == ir.Bool {
		x = v.choose(x, v.constant(ir.Int(ir.U8, 1)), v.constant(ir.Zero(ir.U8)))
	}
	parts := v.lanes(x)
	for i, in := range v.accesses(s, vir.StoreStrided, vir.Scatter) {
		in.Args = append(in.Args, parts[i])
		v.Emit(in)
	}
}

// isShort reports whether a stride is so short that the lanes of any gang lie well within 32 bits of the first.
func isShort(stride int64) bool { return -1<<20 <= stride && stride <= 1<<20 }

// accesses returns an instruction for each vector of a Load or Store, lacking only its data.
func (v *vectoriser) accesses(s *ir.Stmt, strided, scattered vir.Op) []vir.Instr {
	t := stored(s.Args[0].Array.Elem)
	size, shape := vir.LaneType(t).Size(), v.shapes.Address(s)
	base, offset := v.value(s.Args[1]), v.split(s.Args[2])
	instrs := make([]vir.Instr, v.vectors(size))
	if shape.Kind == lanes.Uniform || shape.Stride != 0 && isShort(shape.Stride) {
		first := v.scalarAddress(base, offset)
		for i := range instrs {
			instrs[i] = vir.Instr{Op: strided, Type: t, Mem: first.Plus(int64(i*v.Lanes(t)) * shape.Stride), Imm: shape.Stride}
		}
	} else {
		mem, offsets, scale := v.vectorAddress(s, base, offset)
		parts := v.lanes(offsets)
		n := len(parts) / len(instrs)
		for i := range instrs {
			args := slices.Clone(parts[i*n : (i+1)*n])
			instrs[i] = vir.Instr{Op: scattered, Type: t, From: offsets.typ, Mem: mem, Imm: scale, Args: args}
		}
	}
	if v.active.known != ir.True {
		for i, mask := range v.parts(v.active, size) {
			instrs[i].Mask = mask
		}
	}
	return instrs
}

// A sum is an offset taken apart: a constant, plus multiples of values.
type sum struct {
	constant int64
	terms    []term
}

type term struct {
	of    *ir.Value
	times int64
}

// splitDepth is how far split looks into the operations that make an offset.
const splitDepth = 6

// split takes an offset apart, so that accesses share their terms and loops compute only the terms they change.
func (v *vectoriser) split(offset *ir.Value) (total sum) {
	var add func(x *ir.Value, times int64, depth int)
	add = func(x *ir.Value, times int64, depth int) {
		op := x.Op()
		if depth == splitDepth {
			op = 0
		}
		switch {
		case x.IsConst():
			total.constant += times * x.Int()
		case op == ir.Add:
			add(x.Arg(0), times, depth+1)
			add(x.Arg(1), times, depth+1)
		case op == ir.Sub:
			add(x.Arg(0), times, depth+1)
			add(x.Arg(1), -times, depth+1)
		case op == ir.Mul && x.Arg(1).IsConst():
			add(x.Arg(0), times*x.Arg(1).Int(), depth+1)
		case op == ir.Mul && x.Arg(0).IsConst():
			add(x.Arg(1), times*x.Arg(0).Int(), depth+1)
		case op == ir.Shl && x.Arg(1).IsConst():
			add(x.Arg(0), times<<x.Arg(1).Bits(), depth+1)
		case op == ir.Check:
			add(x.Arg(1), times, depth)
		default:
			total.terms = append(total.terms, term{x, times})
		}
	}
	add(offset, 1, 0)
	slices.SortStableFunc(total.terms, func(a, b term) int { return cmp.Compare(v.value(a.of).depth, v.value(b.of).depth) })
	return total
}

func isScale(n int64) bool { return n == 1 || n == 2 || n == 4 || n == 8 }

// scalarAddress returns the address of the first lane. The term that changes most often is its index.
func (v *vectoriser) scalarAddress(base *value, offset sum) vir.Address {
	if len(offset.terms) == 0 {
		return v.baseAddress(base, offset)
	}
	last := offset.terms[len(offset.terms)-1]
	offset.terms = offset.terms[:len(offset.terms)-1]
	mem := v.baseAddress(base, offset)
	mem.Index, mem.Scale = v.register(v.value(last.of)), last.times
	if !isScale(mem.Scale) {
		mem.Index, mem.Scale = v.OpConst(vir.Mul, ir.I64, mem.Index, uint64(last.times)), 1
	}
	return mem
}

// baseAddress returns the address of the first lane, with no index.
func (v *vectoriser) baseAddress(base *value, offset sum) vir.Address {
	mem := vir.Address{Base: v.register(base), Disp: offset.constant}
	if !isShort(mem.Disp) {
		mem = vir.Address{Base: v.OpConst(vir.Add, ir.Ptr, mem.Base, uint64(mem.Disp))}
	}
	for _, t := range offset.terms {
		mem.Base = v.Op(vir.Add, ir.Ptr, mem.Base, v.OpConst(vir.Mul, ir.I64, v.register(v.value(t.of)), uint64(t.times)))
	}
	return mem
}

// vectorAddress returns the address of each lane of s as mem + offsets*scale.
func (v *vectoriser) vectorAddress(s *ir.Stmt, base *value, offset sum) (mem vir.Address, offsets *value, scale int64) {
	if v.shapes.Address(s).Kind == lanes.Linear {
		return v.baseAddress(base, offset), &value{typ: ir.I64, scalar: v.Int(0), stride: v.value(s.Args[2]).stride}, 1
	}
	uniform, varying := sum{constant: offset.constant}, []term(nil)
	for _, t := range offset.terms {
		if v.shapes.Uniform(t.of) {
			uniform.terms = append(uniform.terms, t)
		} else {
			varying = append(varying, t)
		}
	}
	if !v.shapes.Uniform(s.Args[1]) {
		base, offsets = v.constant(ir.Zero(ir.Ptr)), v.numbers(ir.I64, v.lanes(base))
	} else if len(varying) == 1 && isScale(varying[0].times) {
		return v.baseAddress(base, uniform), v.index(varying[0].of, s.Args[0].Array.Elem), varying[0].times
	}
	for _, t := range varying {
		product := v.direct(vir.Mul, ir.I64, v.value(t.of), v.constant(ir.Int(ir.I64, t.times)))
		if offsets != nil {
			product = v.direct(vir.Add, ir.I64, offsets, product)
		}
		offsets = product
	}
	return v.baseAddress(base, uniform), offsets, 1
}

// index returns x, or the I32 that it was widened from if the elements that it indexes have lanes of that size.
func (v *vectoriser) index(x *ir.Value, elem ir.Type) *value {
	if x.Op() == ir.Convert && elem.Size() < 8 && vir.LaneType(x.Arg(0).Type) == ir.I32 {
		return v.numbers(ir.I32, v.lanes(v.value(x.Arg(0))))
	}
	return v.value(x)
}
