package simplify

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A rewriter rebuilds a function in order, so that a rule always finds the operands of a value simplified.
type rewriter struct {
	rules   ruleTable
	subst   ir.Subst
	facts   facts
	uses    map[*ir.Value]int  // as the walk began, so only for judging what pays
	checked map[*ir.Value]bool // the values computed from the result of a Check, short of a Load
	out     []*ir.Stmt         // the current block so far
	changed bool
}

func rewrite(f *ir.Func, table ruleTable) (changed bool) {
	r := &rewriter{rules: table, subst: ir.Subst{}, uses: countUses(f), checked: map[*ir.Value]bool{}}
	r.block(f.Body)
	return r.changed
}

func (r *rewriter) block(b *ir.Block) {
	outer := r.out
	r.out = make([]*ir.Stmt, 0, len(b.Stmts))
	r.splice(b)
	b.Stmts, r.out = r.out, outer
}

// splice simplifies the statements of b into the current block.
func (r *rewriter) splice(b *ir.Block) {
	for _, s := range b.Stmts {
		r.stmt(s)
	}
	r.resolve(b.Yield)
}

// resolve replaces each value by what it is known to be here.
func (r *rewriter) resolve(values []*ir.Value) {
	for i, v := range values {
		v = r.subst.Of(v)
		values[i] = r.facts.refine(v)
		r.changed = r.changed || values[i] != v
	}
}

func (r *rewriter) replace(olds, news []*ir.Value) {
	for i, old := range olds {
		replace(r.subst, old, news[i])
	}
	r.changed = true
}

func (r *rewriter) stmt(s *ir.Stmt) {
	r.resolve(s.Args)
	switch {
	case s.Op == ir.If:
		r.branch(s)
	case s.Op == ir.Loop && isEmpty(s):
		r.replace(s.Results, s.Inits())
	case s.Op.IsLoop():
		r.loop(s)
	case s.Op == ir.Assume && s.Args[0] == ir.True:
		r.changed = true
	case s.Op == ir.Check && s.Args[0] == ir.True:
		r.replace(s.Results, s.Args[1:])
	default:
		r.apply(s)
	}
}

func isEmpty(loop *ir.Stmt) bool { return ir.Eval(ir.Le, ir.Bool, loop.Hi(), loop.Lo()) == ir.True }

func (r *rewriter) loop(s *ir.Stmt) {
	r.inherit(s.Carried(), s.Inits())
	for _, b := range s.Blocks {
		r.block(b)
	}
	r.inherit(s.Results, s.Inits())
	r.inherit(s.Results, s.Nexts())
	r.out = append(r.out, s)
}

// inherit marks each value as checked if its source is.
func (r *rewriter) inherit(values, sources []*ir.Value) {
	for i, v := range values {
		if r.checked[sources[i]] {
			r.checked[v] = true
		}
	}
}

// apply replaces the result of s by what the first rule that fires gives, or else keeps s.
func (r *rewriter) apply(s *ir.Stmt) {
	if s.IsAccess() {
		r.rebase(s)
	}
	if s.Op.IsScalar() || s.Op == ir.Window {
		for _, rule := range r.rules[s.Op] {
			if v := rule(r, s.Result()); v != nil {
				r.replace(s.Results, []*ir.Value{v})
				return
			}
		}
	}
	if s.Op == ir.Check || (s.Op.IsScalar() || s.Op == ir.Window || s.Op == ir.Offset) && r.anyChecked(s.Args) {
		r.checked[s.Result()] = true
	}
	r.out = append(r.out, s)
}

func (r *rewriter) anyChecked(values []*ir.Value) bool {
	return slices.ContainsFunc(values, func(v *ir.Value) bool { return r.checked[v] })
}

// The rest of this file is what rules may call.

// emit adds a statement that takes its position, flags and text from another, and returns its simplified result.
func (r *rewriter) emit(from *ir.Stmt, op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	s := &ir.Stmt{Op: op, Args: slices.Clone(args), Pos: from.Pos, Flags: from.Flags, Text: from.Text, Size: from.Size}
	v := s.AddResult(&ir.Value{Type: t})
	r.stmt(s)
	return r.subst.Of(v)
}

// as is emit, for a statement that stands in for the one that defines v.
func (r *rewriter) as(v *ir.Value, op ir.Op, args ...*ir.Value) *ir.Value {
	return r.emit(v.Def, op, v.Type, args...)
}

// without returns result, which no longer depends on dropped; or nil, if that would cut a dependence on a Check.
// Such a dependence is all that keeps a Load after the Check that makes it safe.
func (r *rewriter) without(result *ir.Value, dropped ...*ir.Value) *ir.Value {
	if r.anyChecked(dropped) {
		return nil
	}
	return result
}
