// Package edge frees a loop from the variables that it carries only because its first iteration is special.
//
//	loop i (prev = p0) { y[i] = x[i] - prev; prev = x[i] }    becomes    loop i { y[i] = x[i] - (i == lo ? p0 : x[i-1]) }
//	loop i (m) { m = i == lo || x[i] > m ? x[i] : m }         becomes    loop i (m = x[lo]) { m = i != lo && x[i] > m ? x[i] : m }
//
// The first recomputes what was carried, and the second leaves a plain reduction. Either repeats some statements of
// the body for another index, so those must be few, must not fail, and must read nothing that the nest writes.
package edge

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// maxRepeated bounds the statements that are run again in every iteration.
const maxRepeated = 24

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	written := g.Loop.Writes()
	for _, loop := range slices.Collect(g.Loop.All()) {
		if loop.Op != ir.Loop || loop.Again() != ir.True || loop.Flags&ir.Sequential != 0 {
			continue
		}
		for delay(loop, written) {
		}
	}
	if g.Loop.Op == ir.Loop && g.Loop.Again() == ir.True {
		seed(g, written)
	}
	return nil
}

// A recipe is statements of a loop's body, in order, that can be run for any index of the loop.
type recipe struct {
	loop    *ir.Stmt
	inside  map[*ir.Value]bool
	written []*ir.Array
	needs   map[*ir.Stmt]bool
}

func newRecipe(loop *ir.Stmt, written []*ir.Array) *recipe {
	return &recipe{loop, loop.Inside(), written, map[*ir.Stmt]bool{}}
}

// add includes what computes v, and reports whether that depends on the index alone.
func (r *recipe) add(v *ir.Value) bool {
	s := v.Def
	switch {
	case !r.inside[v] || v == r.loop.Index() || r.needs[s]:
		return true
	case v.Type == ir.Version:
		return false
	case s == nil || s.Approximates() || !s.Speculable() && s.Op != ir.Load:
		return false
	case s.Op == ir.Load && slices.Contains(r.written, s.Args[0].Array):
		return false
	}
	for _, arg := range s.Args {
		if !r.add(arg) {
			return false
		}
	}
	r.needs[s] = true
	return true
}

// at builds the recipe for an index, and returns its values there.
func (r *recipe) at(b *ir.Builder, index *ir.Value) ir.Subst {
	m := ir.Subst{r.loop.Index(): index}
	for _, s := range r.loop.Body().Stmts {
		if !r.needs[s] {
			continue
		}
		if s.Op == ir.Load {
			keepApart(s.Args[0].Array, r.written)
		}
		b.Append(m.CloneStmt(s))
	}
	return m
}

// keepApart has the guard show that no store to the written arrays changes a.
func keepApart(a *ir.Array, written []*ir.Array) {
	if slices.ContainsFunc(written, func(b *ir.Array) bool { return ir.Twins(a, b) }) {
		a.Memory.Alone = true
	}
}

// delay replaces one carried value that the previous index determines, and reports whether there was one.
func delay(loop *ir.Stmt, written []*ir.Array) bool {
	uses := loop.Body().CountUses()
	for k, param := range loop.Carried() {
		r, next := newRecipe(loop, written), loop.Nexts()[k]
		if param.Type == ir.Version || param.Type == ir.Ptr || uses[param] == 0 || !r.add(next) || len(r.needs) > maxRepeated {
			continue
		}
		b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
		previous := b.If(b.Op(ir.Lt, loop.Lo(), loop.Index()),
			func(b *ir.Builder) []*ir.Value {
				before := b.Op(ir.Sub, loop.Index(), ir.Int64(1))
				return []*ir.Value{r.at(b, before).Of(next)}
			},
			func(*ir.Builder) []*ir.Value { return []*ir.Value{loop.Inits()[k]} })[0]
		previous.Name = param.Name
		ir.Subst{param: previous}.Apply(loop.Body())
		loop.Body().Stmts = append(b.Block.Stmts, loop.Body().Stmts...)
		return true
	}
	return false
}
