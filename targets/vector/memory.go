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
	if s.Flags&ir.Vouched != 0 {
		defer func(outer *value) { v.active = outer }(v.active)
		v.active = v.inRange
	}
	if w := v.shapes.Word(s); w != nil {
		if s == w.Loads[0] {
			v.loadWord(w)
		}
		return v.values[s.Result()]
	}
	if p := v.plateau(s); p != nil {
		return v.loadPlateau(s, p)
	}
	if b := v.unzips(s); b != nil {
		if s == b.Loads[0] {
			v.unzip(b)
		}
		return v.values[s.Result()]
	}
	t := s.Result().Type
	if v.shapes.Address(s).Kind == lanes.Uniform {
		in := vir.Instr{Op: vir.Load, Type: stored(t), Mem: v.scalarAddress(v.value(s.Args[1]), v.split(s.Args[2]))}
		x := v.uniform(t, v.Define(uniformClass(t), in))
		if x.splat == 0 && t.Size() >= 4 {
			x.splat = v.Define(vir.Vector, in) // cheaper than by way of the scalar; the one not used is deleted
		}
		return x
	}
	x := v.numbers(stored(t), each(v.accesses(s, vir.LoadStrided, vir.LoadSpaced, vir.Gather), func(in vir.Instr) vir.Reg {
		return v.Define(vir.Vector, in)
	}))
	if t == ir.Bool {
		return v.compare(ir.Lt, v.constant(ir.Zero(ir.U8)), x)
	}
	return x
}

func (v *vectoriser) store(s *ir.Stmt) {
	if r := v.shapes.Run(s); v.movesWhole(r) {
		if s == r.Last {
			v.move(r)
		}
		return
	}
	x := v.value(s.Args[3])
	if x.typ == ir.Bool {
		x = v.choose(x, v.constant(ir.Int(ir.U8, 1)), v.constant(ir.Zero(ir.U8)))
	}
	if c := v.shapes.Compaction(s); c != nil {
		v.compact(s, c, x)
		return
	}
	parts, stores := v.lanes(x), v.accesses(s, vir.StoreStrided, vir.StoreSpaced, vir.Scatter)
	for i := range stores {
		stores[i].Args = append(stores[i].Args, parts[i])
	}
	v.noteLeader(s, stores[0])
	if v.streams(s) {
		v.stream(stores)
		return
	}
	for _, in := range stores {
		v.Emit(in)
	}
}

// accesses returns an instruction for each vector of a Load or Store, lacking only its data.
func (v *vectoriser) accesses(s *ir.Stmt, strided, spaced, scattered vir.Op) []vir.Instr {
	return v.accessesAs(stored(s.Args[0].Array.Elem), s, strided, spaced, scattered)
}

// accessesAs is accesses, for elements of type t.
func (v *vectoriser) accessesAs(t ir.Type, s *ir.Stmt, strided, spaced, scattered vir.Op) []vir.Instr {
	size, shape := v.LaneType(t).Size(), v.shapes.Address(s)
	base, offset := v.value(s.Args[1]), v.split(s.Args[2])
	instrs := make([]vir.Instr, v.vectors(size))
	switch {
	case shape.Kind == lanes.Uniform || shape.Stride != 0 && lanes.IsShort(shape.Stride):
		first := v.scalarAddress(base, offset)
		for i := range instrs {
			instrs[i] = vir.Instr{Op: strided, Type: t, Mem: first.Plus(int64(i*v.Lanes(t)) * shape.Stride), Imm: shape.Stride}
		}
		if !v.streams(s) {
			v.prefetch(instrs[0])
		}
	case shape.Kind == lanes.Linear && v.active.known == ir.True:
		stride := v.value(s.Args[2]).stride
		mem := v.indexed(v.baseAddress(base, offset), stride, 1)
		for i := range instrs {
			instrs[i] = vir.Instr{Op: spaced, Type: t, Mem: mem}
			mem.Base = v.Op(vir.Add, ir.Ptr, mem.Base, v.OpConst(vir.Mul, ir.I64, stride, uint64(v.Lanes(t))))
		}
	default:
		mem, offsets, scale := v.vectorAddress(s, base, offset)
		parts := v.lanes(offsets)
		n := len(parts) / len(instrs)
		for i := range instrs {
			args := slices.Clone(parts[i*n : (i+1)*n])
			instrs[i] = vir.Instr{Op: scattered, Type: t, From: offsets.typ, Mem: mem, Imm: scale, Args: args}
		}
	}
	if v.active.known != ir.True && (s.Op == ir.Store || !v.narrow()) {
		for i, mask := range v.parts(v.active, size) {
			instrs[i].Mask = mask
		}
	}
	return instrs
}

// split takes an offset apart, with the terms that change most often last.
func (v *vectoriser) split(offset *ir.Value) lanes.Sum {
	sum := lanes.Split(offset)
	slices.SortStableFunc(sum.Terms, func(a, b lanes.Term) int { return cmp.Compare(v.value(a.Of).depth, v.value(b.Of).depth) })
	return sum
}

func isScale(n int64) bool { return n == 1 || n == 2 || n == 4 || n == 8 }

// scalarAddress returns the address of the first lane. The term that changes most often is its index.
func (v *vectoriser) scalarAddress(base *value, offset lanes.Sum) vir.Address {
	if len(offset.Terms) == 0 {
		return v.baseAddress(base, offset)
	}
	last := offset.Terms[len(offset.Terms)-1]
	offset.Terms = offset.Terms[:len(offset.Terms)-1]
	return v.indexed(v.baseAddress(base, offset), v.register(v.value(last.Of)), last.Times)
}

// indexed adds a multiple of a scalar to an address that has no index.
func (v *vectoriser) indexed(mem vir.Address, index vir.Reg, times int64) vir.Address {
	mem.Index, mem.Scale = index, times
	if !isScale(times) {
		mem.Index, mem.Scale = v.OpConst(vir.Mul, ir.I64, index, uint64(times)), 1
	}
	return mem
}

// baseAddress returns the address of the first lane, with no index.
func (v *vectoriser) baseAddress(base *value, offset lanes.Sum) vir.Address {
	mem := vir.Address{Base: v.register(base), Disp: offset.Constant}
	if !lanes.IsShort(mem.Disp) {
		mem = vir.Address{Base: v.OpConst(vir.Add, ir.Ptr, mem.Base, uint64(mem.Disp))}
	}
	for _, t := range offset.Terms {
		mem.Base = v.Op(vir.Add, ir.Ptr, mem.Base, v.OpConst(vir.Mul, ir.I64, v.register(v.value(t.Of)), uint64(t.Times)))
	}
	return mem
}

// vectorAddress returns the address of each lane of s as mem + offsets*scale.
func (v *vectoriser) vectorAddress(s *ir.Stmt, base *value, offset lanes.Sum) (mem vir.Address, offsets *value, scale int64) {
	if v.shapes.Address(s).Kind == lanes.Linear {
		return v.baseAddress(base, offset), &value{typ: ir.I64, scalar: v.Int(0), stride: v.value(s.Args[2]).stride}, 1
	}
	uniform, varying := v.shapes.Separate(offset)
	if !v.shapes.Uniform(s.Args[1]) {
		base, offsets = v.constant(ir.Zero(ir.Ptr)), v.numbers(ir.I64, v.lanes(base))
	} else if len(varying) == 1 && isScale(varying[0].Times) {
		return v.baseAddress(base, uniform), v.index(varying[0].Of, s.Args[0].Array.Elem), varying[0].Times
	}
	for _, t := range varying {
		product := v.direct(vir.Mul, ir.I64, v.value(t.Of), v.constant(ir.Int64(t.Times)))
		if offsets != nil {
			product = v.direct(vir.Add, ir.I64, offsets, product)
		}
		offsets = product
	}
	return v.baseAddress(base, uniform), offsets, 1
}

// index returns x, or the I32 that it was widened from if the elements that it indexes have lanes of that size.
func (v *vectoriser) index(x *ir.Value, elem ir.Type) *value {
	if x.Op() == ir.Convert && elem.Size() < 8 && v.LaneType(x.Arg(0).Type) == ir.I32 {
		return v.numbers(ir.I32, v.lanes(v.value(x.Arg(0))))
	}
	return v.value(x)
}
