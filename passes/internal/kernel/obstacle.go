package kernel

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// Obstacle says why a kernel cannot hold s itself, or returns "".
func Obstacle(p *ir.Program, s *ir.Stmt) string {
	switch {
	case s.Op == ir.Lib && p.Library(s.Text, s.Args[0].Type) == nil:
		return "a kernel has no form of " + s.Text
	case s.Approximates() && s.Flags&ir.Exact != 0:
		return "only the CPU computes " + s.Text + " exactly as Go does"
	case s.Op.IsComparison() && s.Args[0].Type == ir.Ptr && !slices.Contains(s.Args, ir.Zero(ir.Ptr)):
		return "pointers are compared"
	case s.Op == ir.Screma && (&ir.Stmt{Blocks: s.Blocks[1:]}).Any(Is(ir.Check, ir.While, ir.Load)):
		return "an operator may fail or not end"
	case s.Fold != 0 && !isPlainFold(s):
		return "the updates of a histogram depend on each other"
	}
	return ""
}

// isPlainFold reports whether a folding store is computed from the element as it has just been loaded.
func isPlainFold(store *ir.Stmt) bool {
	isOld := func(v *ir.Value) bool { return v.Op() == ir.Load && slices.Equal(v.Def.Args, store.Args[:3]) }
	x := store.Args[3]
	return isOld(x) || x.Op().IsScalar() && slices.ContainsFunc(x.Def.Args, isOld) && isLinear(x.Op(), store.Fold)
}

// isLinear reports whether applying op to the identity of fold gives the term that it would combine.
func isLinear(op, fold ir.Op) bool {
	return op == fold || fold == ir.Add && op == ir.Sub || fold == ir.Mul && (op == ir.Shl || op == ir.Neg) || fold == ir.Xor && op == ir.Not
}

// HasPointer reports whether some of the values is a Ptr, which no kernel can hand to the host.
func HasPointer(values []*ir.Value) bool {
	return slices.ContainsFunc(values, func(v *ir.Value) bool { return v.Type == ir.Ptr })
}
