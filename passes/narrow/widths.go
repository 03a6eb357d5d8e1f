package narrow

import (
	"math/bits"
	"slices"

	"github.com/futgen/futgen/ir"
)

// retype computes each statement that can be narrower in that type, between conversions. The simplifier then removes
// those that meet.
func retype(f *ir.Func, fs *facts) {
	types := chooseTypes(f, fs)
	before, after := map[*ir.Stmt][]*ir.Stmt{}, map[*ir.Stmt][]*ir.Stmt{}
	worthwhile := inCompany(fs, types)
	for _, s := range fs.stmts {
		if !worthwhile[s] {
			continue
		}
		b, args := builderFor(s), operands(s)
		for k, v := range args {
			args[k] = b.Convert(types[s], v)
		}
		before[s] = b.Block.Stmts
		if wide := s.Result(); wide.Type != ir.Bool {
			s.Results = []*ir.Value{{Type: types[s], Name: wide.Name, Def: s}}
			wide.Def = &ir.Stmt{Op: ir.Convert, Args: []*ir.Value{s.Result()}, Results: []*ir.Value{wide}, Pos: s.Pos}
			after[s] = []*ir.Stmt{wide.Def}
		}
	}
	insert(f.Body, before, after)
}

// inCompany returns the statements that gain from their narrower type. A cheap one that stands alone among wide ones
// would only add a conversion.
func inCompany(fs *facts, types map[*ir.Stmt]ir.Type) map[*ir.Stmt]bool {
	gains := map[*ir.Stmt]bool{}
	for _, s := range fs.stmts {
		_, narrowed := types[s]
		if narrowed && (s.Op.IsComparison() || ir.Mul <= s.Op && s.Op <= ir.Max) {
			gains[s] = true
		}
		packs := s.Op == ir.Convert && (s.Result().Type.IsFloat() || s.Result().Type.Size() < s.Args[0].Type.Size())
		for _, v := range s.Args {
			if _, ok := types[v.Def]; ok && (narrowed || packs) {
				gains[v.Def], gains[s] = true, narrowed
			}
		}
	}
	return gains
}

// chooseTypes finds the statements that can compute in a narrower type. It walks backwards, so that it knows how many
// low bits of each result are read. The other bits may then come out wrong.
func chooseTypes(f *ir.Func, fs *facts) map[*ir.Stmt]ir.Type {
	types, demanded := map[*ir.Stmt]ir.Type{}, map[*ir.Value]int{}
	demand := func(n int, values ...*ir.Value) {
		for _, v := range values {
			demanded[v] = max(demanded[v], min(n, v.Type.Bits()))
		}
	}
	demand(64, f.Body.Yield...)
	for _, s := range slices.Backward(fs.stmts) {
		for _, b := range s.Blocks {
			demand(64, b.Yield...)
		}
		switch {
		case s.Op == ir.Convert && s.Result().Type.IsInteger() && s.Args[0].Type.IsInteger():
			demand(demanded[s.Result()], s.Args...)
		case !fs.isFree(s):
			demand(64, s.Args...)
		default:
			t, read := fs.narrowest(s, demanded[s.Result()])
			args := operands(s)
			slim := fs.slim[s.Result()] || s.Op.IsComparison() && fs.areSlim(args, fs.depth[s.Result()])
			if slim && t.Size() < args[0].Type.Size() {
				types[s] = t
			}
			if demand(read, args...); s.Op == ir.Shl || s.Op == ir.Shr {
				demand(64, s.Args[1])
			}
		}
	}
	return types
}

// narrowest returns the narrowest type in which s gets n low bits of its result right, and how many low bits of its
// operands that takes.
func (fs *facts) narrowest(s *ir.Stmt, n int) (t ir.Type, read int) {
	switch last := s.Args[len(s.Args)-1]; s.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.And, ir.Or, ir.Xor, ir.Not, ir.Shl, ir.Select:
		// The low bits of these depend on low bits alone.
		if t, read = holder(fs.rangeOf(s.Result())), n; unsigned(n).Size() < t.Size() {
			t = unsigned(n)
		}
		if s.Op == ir.And && last.IsConst() {
			read = min(read, bits.Len64(last.Bits()))
		}
		return t, read
	case ir.Shr:
		t = holder(fs.rangeOf(s.Args[0]))
		if last.IsConst() && last.Bits() < 64 && unsigned(n+int(last.Bits())).Size() < min(t.Size(), s.Result().Type.Size()) {
			return unsigned(n + int(last.Bits())), n + int(last.Bits())
		}
		return t, 64
	}
	all := fs.rangeOf(s.Args[0]).Union(fs.rangeOf(s.Args[1]))
	if s.Op == ir.Div { // the least integer divided by -1 wraps around
		all = all.Union(fs.rangeOf(s.Result()))
	}
	return holder(all), 64
}

// unsigned returns the narrowest unsigned type with n bits, and at least 16: lanes of 8 bits neither multiply nor shift.
func unsigned(n int) ir.Type {
	switch {
	case n <= 16:
		return ir.U16
	case n <= 32:
		return ir.U32
	}
	return ir.U64
}
