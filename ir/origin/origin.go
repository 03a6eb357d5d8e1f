// Package origin traces a pointer back to where it comes from. One array may cover several blocks of memory, and
// only their base pointers tell them apart.
//
// A root is a pointer that is not derived from another: the result of an Alloc, a Load or a Call, or a parameter of
// the function. An Alloc in a loop is one root, however many blocks it makes.
package origin

import "github.com/futgen/futgen/ir"

// A Tracer knows how pointers flow through a function, until its branches or loops change what they yield or carry.
type Tracer struct {
	merges map[*ir.Value][]*ir.Value // what may flow into each pointer that a branch yields or a loop carries
}

// Trace prepares to trace the pointers of f.
func Trace(f *ir.Func) *Tracer {
	t := &Tracer{merges: map[*ir.Value][]*ir.Value{}}
	for s := range f.Body.All() {
		for k, v := range s.Results {
			switch {
			case v.Type != ir.Ptr:
			case s.Op == ir.If || s.Op == ir.Try:
				for _, arm := range s.Blocks {
					t.merges[v] = append(t.merges[v], arm.Yield[k])
				}
			case s.Op.IsLoop():
				sources := []*ir.Value{s.Inits()[k], s.Nexts()[k]}
				t.merges[v], t.merges[s.Carried()[k]] = sources, sources
				if s.Op == ir.While {
					t.merges[s.Test().Params[k]] = sources
				}
			}
		}
	}
	return t
}

// Of returns the roots that p may be derived from, each once and in a fixed order. Nil is not a root.
func (t *Tracer) Of(p *ir.Value) (roots []*ir.Value) {
	seen := map[*ir.Value]bool{}
	var visit func(v *ir.Value)
	visit = func(v *ir.Value) {
		if v.IsConst() || seen[v] {
			return
		}
		seen[v] = true
		sources := t.sources(v)
		if sources == nil {
			roots = append(roots, v)
		}
		for _, source := range sources {
			visit(source)
		}
	}
	visit(p)
	return roots
}

// sources returns the pointers that p is directly derived from.
func (t *Tracer) sources(p *ir.Value) []*ir.Value {
	switch p.Op() {
	case ir.Window, ir.Offset:
		return p.Def.Args[:1]
	case ir.Select, ir.Check:
		return p.Def.Args[1:]
	}
	return t.merges[p]
}
