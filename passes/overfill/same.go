package overfill

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// recounted returns, for each result of count, one of fill that is sure to equal it, or else nil.
func recounted(count, fill *ir.Stmt) (lengths []*ir.Value) {
	if !runsToEnd(fill) || fill.Lo() != count.Lo() || fill.Hi() != count.Hi() {
		return nil
	}
	for k, next := range count.Nexts() {
		at := slices.IndexFunc(fill.Results, func(v *ir.Value) bool {
			j := slices.Index(fill.Results, v)
			known := equalities{{count.Index(), fill.Index()}: true, {count.Carried()[k], fill.Carried()[j]}: true}
			return fill.Inits()[j] == count.Inits()[k] && known.same(next, fill.Nexts()[j])
		})
		if at < 0 {
			return nil
		}
		lengths = append(lengths, fill.Results[at])
	}
	return lengths
}

// equalities records which pairs of values are sure to be equal.
type equalities map[[2]*ir.Value]bool

// same reports whether two values are computed alike from equal ones.
func (known equalities) same(x, y *ir.Value) bool {
	x, y = x.Unchecked(), y.Unchecked()
	equal, ok := known[[2]*ir.Value{x, y}]
	if ok || x == y {
		return equal || x == y
	}
	if first, second := choiceOf(x), choiceOf(y); first != nil {
		equal = slices.EqualFunc(first, second, known.same)
	} else if s, t := x.Def, y.Def; s != nil && t != nil && (s.Speculable() || s.Op == ir.Load) && !s.Approximates() {
		equal = s.Op == t.Op && x.Type == y.Type && s.Text == t.Text && s.Size == t.Size && slices.EqualFunc(s.Args, t.Args, known.same)
	}
	known[[2]*ir.Value{x, y}] = equal
	return equal
}

// choiceOf returns the condition and the two alternatives of what a Select or an If gives, or else nil.
func choiceOf(v *ir.Value) []*ir.Value {
	switch s := v.Def; {
	case v.Type == ir.Version:
	case v.Op() == ir.Select:
		return s.Args
	case v.Op() == ir.If:
		k := slices.Index(s.Results, v)
		return []*ir.Value{s.Args[0], s.Blocks[0].Yield[k], s.Blocks[1].Yield[k]}
	}
	return nil
}
