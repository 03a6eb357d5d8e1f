package scop

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/schedule"
)

// Extent builds an estimate, an F64, of the number of values that e takes over the instances of a statement.
func (n *Nest) Extent(statement int, e affine.Expr) *ir.Value {
	s, b := n.Statements[statement], n.g.Before
	v := schedule.Index(s.Depth())
	shadow, _ := append(affine.Set{affine.Equal(affine.Term(1, v), e)}, s.Domain...).Shadow(func(w affine.Var) bool { return w == v || isParameter(w) })
	var lower, upper []schedule.Bound
	for _, c := range shadow {
		coef := c.Expr.Coef(v)
		rest := c.Expr.Minus(affine.Term(coef, v))
		if coef > 0 && !c.Equality {
			lower = append(lower, schedule.Bound{Expr: rest.Times(-1), Divisor: coef})
		} else if coef < 0 && !c.Equality {
			upper = append(upper, schedule.Bound{Expr: rest, Divisor: -coef})
		}
	}
	if lower == nil || upper == nil {
		return ir.Float(ir.F64, 1)
	}
	count := b.Op(ir.Sub, n.limit(b, upper, ir.Min, nil), n.limit(b, lower, ir.Max, nil))
	return b.Convert(ir.F64, b.Op(ir.Max, count, ir.Int64(0)))
}

// Footprint builds an estimate, an F64, of the bytes that the nest touches.
func (n *Nest) Footprint() *ir.Value {
	b := n.g.Before
	sizes := make([]*ir.Value, len(n.arrays))
	for k, s := range n.Statements {
		for at, a := range s.Accesses {
			if at > 0 && s.Accesses[at-1].Array == a.Array {
				continue
			}
			size := ir.Float(ir.F64, float64(n.arrays[a.Array].Elem.Size()))
			for depth := range s.Depth() {
				if index := schedule.Index(depth); mentions(a, index) {
					size = b.Op(ir.Mul, size, n.Extent(k, affine.Term(1, index)))
				}
			}
			if known := sizes[a.Array]; known != nil {
				size = b.Op(ir.Max, known, size)
			}
			sizes[a.Array] = size
		}
	}
	total := ir.Float(ir.F64, 0)
	for _, size := range sizes {
		if size != nil {
			total = b.Op(ir.Add, total, size)
		}
	}
	return total
}

// ElementSize is the size in bytes of the widest element that the nest writes.
func (n *Nest) ElementSize() (size int64) {
	for _, array := range n.written {
		size = max(size, int64(array.Elem.Size()))
	}
	return size
}

// HasLoop reports whether a statement holds loops of its own.
func (n *Nest) HasLoop(statement int) bool {
	return (&ir.Block{Stmts: n.bodies[statement].stmts}).HasLoop()
}
