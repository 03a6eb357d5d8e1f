package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// hoistLoads moves out of each innermost loop the active loads of one fixed element, so that its adjoint is a sum in a
// register. Package promote would do that later, but cannot where the load is in a branch, or where other elements of
// its slice are read too, as in x[i]-x[j]. The check stays where it is, so the load is made only if it is safe.
func hoistLoads(a *analysis) {
	var folds []*ir.Stmt // whose factors are best left where they are
	for loop := range a.body.All() {
		if _, fold := a.factorsOf(loop); fold != nil {
			folds = append(folds, fold)
		}
	}
	hoisted := ir.Subst{}
	for _, loop := range slices.Collect(a.body.All()) {
		if !loop.Op.IsLoop() || loop.Body().HasLoop() || a.blockOf[loop] == a.body || slices.Contains(folds, loop) {
			continue
		}
		varies, accesses := a.variesIn(loop), accessesIn(loop.Body())
		isFixed := func(s *ir.Stmt) bool {
			return s.Args[1].Op() == ir.Window && !varies(s.Args[1]) && !a.polys.Of(s.Args[2]).Any(varies)
		}
		for _, s := range accesses {
			others := slices.DeleteFunc(slices.Clone(accesses), func(other *ir.Stmt) bool { return !a.mayAlias(s, other) })
			isStuck := a.blockOf[s] != loop.Body() || slices.ContainsFunc(others, func(s *ir.Stmt) bool { return !isFixed(s) })
			if s.Op == ir.Load && a.active[s.Result()] && isFixed(s) && isStuck && !slices.ContainsFunc(others, func(s *ir.Stmt) bool { return s.Op == ir.Store }) {
				a.insertBefore(loop, func(b *ir.Builder) { hoisted[s.Result()] = loadIfSafe(b, s, a.polys.Of(s.Args[2]).Emit(b)) })
			}
		}
	}
	hoisted.Apply(a.body)
}

// hoistHeaders moves out of each nest that writes to the arguments its loads of the slices in a struct, as of s.state in
// a method. Those are then blocks from before the nest, which a checkpoint can copy. It reports whether it moved any.
func hoistHeaders(a *analysis) bool {
	type word struct {
		nest   *ir.Stmt
		array  *ir.Array
		window *ir.Value
		offset int64
	}
	isArgument := func(array *ir.Array) bool { return !array.Memory.Fresh }
	hoisted, loaded := ir.Subst{}, map[word]*ir.Value{}
	for _, s := range accessesIn(a.body) {
		w := s.Args[1]
		offset, isFixed := a.polys.Of(s.Args[2]).Constant()
		if !arrayOf(s).Header || !isFixed || w.Op() != ir.Window || !w.Arg(1).IsConst() {
			continue
		}
		around := a.loops(a.blockOf[s], a.definedIn(w))
		if len(around) == 0 || !around[0].Body().HasLoop() || !slices.ContainsFunc(around[0].Writes(), isArgument) {
			continue
		}
		key := word{around[0], arrayOf(s), w, offset}
		if loaded[key] == nil {
			a.insertBefore(key.nest, func(b *ir.Builder) { loaded[key] = loadIfSafe(b, s, ir.Int64(offset)) })
		}
		hoisted[s.Result()] = loaded[key]
	}
	hoisted.Apply(a.body)
	return len(hoisted) > 0
}

// loadIfSafe builds a load like s, or a zero if the offset is outside its window.
func loadIfSafe(b *ir.Builder, s *ir.Stmt, offset *ir.Value) *ir.Value {
	w := s.Args[1]
	inside := b.Op(ir.Lt, b.Convert(ir.U64, offset), b.Convert(ir.U64, b.Op(ir.Mul, w.Arg(1), ir.Int64(w.Def.Size))))
	x := b.If(b.Op(ir.And, inside, b.Op(ir.Ne, w.Arg(0), null)),
		func(b *ir.Builder) []*ir.Value { return []*ir.Value{load(b, arrayOf(s), w, offset, s.Text)} },
		func(*ir.Builder) []*ir.Value { return []*ir.Value{ir.Zero(s.Result().Type)} })[0]
	x.Name = s.Text
	return x
}
