package scop

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/ir/schedule"
)

// An array of the model is one field of one piece of memory.
type array struct {
	*ir.Array
	piece    depend.Piece
	accesses []depend.Access
	written  bool
	scratch  scratch
}

// addAccesses gives the statements their accesses, and reports whether the model can hold them all.
func (n *Nest) addAccesses(accesses []depend.Access) bool {
	for _, a := range accesses {
		if a.Piece.Pointer == nil {
			return false
		}
		at := slices.IndexFunc(n.arrays, func(x array) bool { return x.Array == a.Array() && x.piece == a.Piece })
		if at < 0 {
			at, n.arrays = len(n.arrays), append(n.arrays, array{Array: a.Array(), piece: a.Piece})
			n.Arrays = append(n.Arrays, schedule.Array{Name: a.Piece.Pointer.Name})
		}
		x := &n.arrays[at]
		x.accesses, x.written = append(x.accesses, a), x.written || a.Writes()
	}
	holds := make([][]*ir.Stmt, len(n.bodies))
	for k, b := range n.bodies {
		holds[k] = slices.AppendSeq(n.repeated(b), (&ir.Block{Stmts: b.stmts}).All())
	}
	for at, x := range n.arrays {
		n.keepApart(x, n.arrays[:at])
		for k, subscripts := range n.subscripts(x) {
			for s := range n.Statements {
				if a := x.accesses[k]; slices.Contains(holds[s], a.Stmt) {
					n.Statements[s].Accesses = append(n.Statements[s].Accesses, n.access(at, a, subscripts, s))
				}
			}
		}
		n.findScratch(at)
	}
	return true
}

// keepApart requires that x is not the very same slice as another, which is the one overlap that the guard allows.
func (n *Nest) keepApart(x array, others []array) {
	for _, y := range others {
		if (x.written || y.written) && x.piece != y.piece && (x.Array == y.Array || ir.Twins(x.Array, y.Array)) {
			n.claim.Require(n.g.Before.Op(ir.Ne, x.piece.Pointer, y.piece.Pointer))
		}
	}
}

// subscripts returns those of each access to x, as polynomials. One that is TooBig is unknown.
func (n *Nest) subscripts(x array) [][]poly.Poly {
	claim := n.claim
	if !x.written {
		claim = n.g.Claim() // its subscripts say only what the strides are, and need not be exact
	}
	var offsets []poly.Poly
	for _, a := range x.accesses {
		offsets = append(offsets, n.g.Polys.Of(a.Offset()))
	}
	all := slices.Repeat([][]poly.Poly{{{TooBig: true}}}, len(offsets))
	if !slices.ContainsFunc(offsets, func(p poly.Poly) bool { return !claim.Fits(p) }) {
		all, _ = depend.Delinearise(n.g, claim, n.g.Loop, offsets, offsets, true)
	}
	for k, a := range x.accesses {
		if a.Row != nil {
			all[k] = append([]poly.Poly{n.g.Polys.Of(a.Row.Args[2])}, all[k]...)
		}
	}
	for dimension := range all[0] {
		toElements(all, dimension)
	}
	return all
}

// toElements shifts and scales one subscript of all accesses alike, so that it counts elements and not bytes.
func toElements(all [][]poly.Poly, dimension int) {
	var column []poly.Poly
	for _, subscripts := range all {
		column = append(column, subscripts[dimension])
	}
	if slices.ContainsFunc(column, func(p poly.Poly) bool { return p.TooBig }) {
		return
	}
	var varying []poly.Poly
	for _, p := range column {
		atoms, _ := p.Partition(func(*ir.Value) bool { return true })
		varying = append(varying, atoms, p.Minus(column[0]))
	}
	unit := poly.CommonFactor(varying...)
	for k, p := range column {
		terms := slices.Clone(p.Terms)
		for at, t := range terms {
			terms[at].Coef = (t.Coef - (t.Coef%unit+unit)%unit) / unit
		}
		all[k][dimension] = poly.Sum(terms...)
	}
}

// access describes a, which is in the given statement.
func (n *Nest) access(array int, a depend.Access, subscripts []poly.Poly, statement int) schedule.Access {
	b, known := n.bodies[statement], true
	access := schedule.Access{Array: array}
	for _, p := range subscripts {
		// An index of a loop within the statement is no dimension of the model.
		inner := p.Any(func(v *ir.Value) bool { return n.g.LoopOf(v) != nil && !slices.Contains(b.loops, n.g.LoopOf(v)) })
		subscript := schedule.Subscript{Unknown: true}
		if !inner {
			if e, _, ok := n.sized(p); ok {
				subscript = schedule.Subscript{Expr: e}
			}
		}
		access.Subscripts, known = append(access.Subscripts, subscript), known && !subscript.Unknown
	}
	switch {
	case known && n.isAccumulator(n.arrays[array], b):
		access.Kind = schedule.Update
	case !a.Writes():
		access.Kind = schedule.Read
	case known && slices.Contains(b.stmts, a.Stmt):
		access.Kind = schedule.MustWrite
	default:
		access.Kind = schedule.MayWrite
	}
	return access
}

// isAccumulator reports whether all that the nest does with x is that b adds a term to one element.
func (n *Nest) isAccumulator(x array, b body) bool {
	if len(x.accesses) != 2 {
		return false
	}
	load, store := x.accesses[0].Stmt, x.accesses[1].Stmt
	if load.Op != ir.Load || store.Op != ir.Store || !slices.Contains(b.stmts, load) || !slices.Contains(b.stmts, store) ||
		!slices.Equal(load.Args[1:], store.Args[1:3]) {
		return false
	}
	old, sum, uses := load.Result(), store.Args[3], 0
	for use := range (&ir.Block{Stmts: b.stmts}).Uses() {
		if *use == old || *use == sum {
			uses++
		}
	}
	adds := sum.Op() == ir.Add && slices.Contains(sum.Def.Args, old) || sum.Op() == ir.Sub && sum.Arg(0) == old
	return adds && uses == 2 && (sum.Type.IsInteger() || sum.Def.Flags&ir.Exact == 0)
}

// mentions reports whether some subscript of a depends on an index.
func mentions(a schedule.Access, index affine.Var) bool {
	return slices.ContainsFunc(a.Subscripts, func(s schedule.Subscript) bool { return s.Expr.Coef(index) != 0 })
}
