// Package guard proves facts about a region's loop nest, or turns them into tests that the region makes before the
// nest starts.
//
// A value is invariant if it is defined before the nest. A [Claim] collects facts about polynomials over all
// iterations, such as "i*n+j is below len(a)". It bounds away each loop index, which leaves conditions on invariants
// alone. Those that it cannot prove become Assume statements.
package guard

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// A Guard is a view of one nest. It stays valid while statements are removed from the nest or moved before it.
type Guard struct {
	Func *ir.Func
	Loop *ir.Stmt // the outermost loop of the nest

	// Before builds statements that will stand just before the nest, once Close is called.
	Before *ir.Builder

	// ProofsOnly is set for a nest in the middle of a region, where it is too late to assume anything.
	ProofsOnly bool

	Polys   *poly.Table
	block   *ir.Block         // the one that holds the nest
	order   map[*ir.Value]int // for each value of the nest, when it is defined
	defined int
	loops   map[*ir.Value]*ir.Stmt // the loop of each index
	lengths map[*ir.Value]bool     // the values that count elements in memory
}

// Open finds the nest that a region was made for. It declines a region that has lost it, or that stores before it.
func Open(region *ir.Func) (*Guard, error) {
	stmts := region.Body.Stmts
	at := slices.IndexFunc(stmts, func(s *ir.Stmt) bool { return s.Flags&ir.Nest != 0 })
	if at < 0 {
		return nil, ir.Decline("it does too little to gain anything")
	}
	if (&ir.Block{Stmts: stmts[:at]}).Contains(ir.Store) {
		return nil, ir.Decline("its first clause writes to memory")
	}
	g := open(region, region.Body, stmts[at], lengthsIn(region))
	for _, s := range stmts[at+1:] {
		g.number(s)
	}
	return g, nil
}

// Each visits every outermost loop of f with a guard that allows proofs only, and closes it.
func Each(f *ir.Func, visit func(*Guard)) {
	lengths := lengthsIn(f)
	var each func(b *ir.Block)
	each = func(b *ir.Block) {
		for _, s := range slices.Clone(b.Stmts) {
			if s.Op.IsLoop() {
				g := open(f, b, s, lengths)
				g.ProofsOnly = true
				visit(g)
				g.Close()
				continue
			}
			for _, arm := range s.Blocks {
				each(arm)
			}
		}
	}
	each(f.Body)
}

func open(f *ir.Func, block *ir.Block, loop *ir.Stmt, lengths map[*ir.Value]bool) *Guard {
	g := &Guard{
		Func: f, Loop: loop, Before: ir.Reusing(loop.Pos), Polys: poly.NewTable(),
		block: block, order: map[*ir.Value]int{}, loops: map[*ir.Value]*ir.Stmt{}, lengths: lengths,
	}
	g.number(loop)
	return g
}

// lengthsIn finds the values that are lengths wherever they are defined. The size of a make is one only past its
// check.
func lengthsIn(f *ir.Func) map[*ir.Value]bool {
	lengths := map[*ir.Value]bool{}
	for s := range f.Body.All() {
		if s.Op == ir.Window && s.Size > 0 && (s.Args[0].Def == nil || s.Args[0].Op() == ir.Load) {
			lengths[s.Args[1]] = true
		}
	}
	return lengths
}

func (g *Guard) number(s *ir.Stmt) {
	if s.Op.IsCounted() {
		g.loops[s.Index()] = s
	}
	define := func(values []*ir.Value) {
		for _, v := range values {
			g.defined++
			g.order[v] = g.defined
		}
	}
	for _, b := range s.Blocks {
		define(b.Params)
		for _, inner := range b.Stmts {
			g.number(inner)
		}
	}
	define(s.Results)
}

// Close puts what was built with Before into the region.
func (g *Guard) Close() {
	body := g.block
	body.Stmts = slices.Insert(body.Stmts, slices.Index(body.Stmts, g.Loop), g.Before.Block.Stmts...)
	g.Before.Block.Stmts = nil
}

// Varies reports whether v is defined by the nest or after it.
func (g *Guard) Varies(v *ir.Value) bool {
	_, inside := g.order[v]
	return inside
}

// Invariant reports whether every value is defined before the nest.
func (g *Guard) Invariant(values ...*ir.Value) bool { return !slices.ContainsFunc(values, g.Varies) }

// Inside returns a test of whether a value that some statement in loop uses is defined in loop.
func (g *Guard) Inside(loop *ir.Stmt) func(*ir.Value) bool {
	if loop == g.Loop {
		return g.Varies
	}
	first := g.order[loop.Index()]
	return func(v *ir.Value) bool { return g.Varies(v) && g.order[v] >= first }
}

// CompareOrder orders two values of the nest by when they are defined.
func (g *Guard) CompareOrder(a, b *ir.Value) int { return g.order[a] - g.order[b] }

// LoopOf returns the loop whose index v is, or nil.
func (g *Guard) LoopOf(v *ir.Value) *ir.Stmt { return g.loops[v] }

// IsLength reports whether v counts the elements of a slice.
func (g *Guard) IsLength(v *ir.Value) bool { return g.lengths[v] }

// Unclamp returns the x and y for which p is op(x, y), where op is Min or Max, if it has such a term that varies.
// That is so only if the operands of the term equal their polynomials.
func (g *Guard) Unclamp(p poly.Poly, op ir.Op) (x, y poly.Poly, clamp *ir.Stmt) {
	for _, t := range p.Terms {
		if len(t.Monomial) != 1 || t.Coef != 1 {
			continue
		}
		if v := t.Monomial[0].Value; v.Op() == op && v.Type == ir.I64 && g.Varies(v) {
			rest := p.Minus(poly.Sum(t))
			return rest.Plus(g.Polys.Of(v.Arg(0))), rest.Plus(g.Polys.Of(v.Arg(1))), v.Def
		}
	}
	return x, y, nil
}

// Hoist moves s, which the caller takes out of the nest, before it.
func (g *Guard) Hoist(s *ir.Stmt) {
	g.Before.Append(s)
	for _, v := range s.Results {
		delete(g.order, v)
	}
}

// Adopt takes new statements for the nest. It hoists those that it can, and returns the others for the caller to
// insert.
func (g *Guard) Adopt(stmts []*ir.Stmt) (kept []*ir.Stmt) {
	for _, s := range stmts {
		if s.Speculable() && g.Invariant(s.Args...) {
			g.Hoist(s)
			continue
		}
		kept = append(kept, s)
		for _, v := range s.Results {
			g.order[v] = 0
			for _, arg := range s.Args {
				g.order[v] = max(g.order[v], g.order[arg])
			}
		}
	}
	return kept
}

// Assume requires ok whenever the invariant condition when holds.
func (g *Guard) Assume(when, ok *ir.Value, need ir.Need) {
	if when != ir.True {
		ok = g.Before.Op(ir.Or, g.Before.Op(ir.Not, when), ok)
	}
	g.Before.Assume(ok, need)
}

// AssumeSafe requires that the Load or Store s, whose address is invariant, lies in its window. It reports false if
// it has none.
func (g *Guard) AssumeSafe(when *ir.Value, s *ir.Stmt) bool {
	base, offset, b := s.Args[1], s.Args[2], g.Before
	if base.Op() != ir.Window {
		return false
	}
	if base.Arg(1).IsConst() {
		g.Assume(when, b.Op(ir.Ne, base.Arg(0), ir.Zero(ir.Ptr)), ir.NeedsNotNil(base.Name))
	}
	size := b.Op(ir.Mul, base.Arg(1), ir.Int64(base.Def.Size))
	g.Assume(when, b.Op(ir.Lt, b.Convert(ir.U64, offset), b.Convert(ir.U64, size)), ir.NeedsInRange(s))
	return true
}

// TestFirst moves some assumptions to the head of the guard, if they need only arithmetic on the parameters.
func TestFirst(f *ir.Func, assumptions []*ir.Stmt) {
	for _, assumption := range slices.Backward(assumptions) {
		needed, early := map[*ir.Stmt]bool{assumption: true}, true
		var moved, others []*ir.Stmt
		for _, s := range slices.Backward(f.Body.Stmts) {
			if !needed[s] {
				others = append(others, s)
				continue
			}
			moved, early = append(moved, s), early && (s == assumption || s.Speculable())
			for _, v := range s.Args {
				needed[v.Def] = true
			}
		}
		if early {
			f.Body.Stmts = append(others, moved...)
			slices.Reverse(f.Body.Stmts)
		}
	}
}
