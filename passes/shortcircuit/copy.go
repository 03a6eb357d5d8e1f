package shortcircuit

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

// A part is count elements of a block, from start on.
type part struct{ start, count poly.Poly }

func (p part) end() poly.Poly { return p.start.Plus(p.count) }

func (p part) avoids(q part, known sizes.Known) bool {
	return known.IsSize(p.start.Minus(q.end())) || known.IsSize(q.start.Minus(p.end()))
}

// A transfer is a loop that only copies the first elements at some pointer to a part of a new block.
type transfer struct {
	from   *ir.Value
	to     *ir.Stmt // an Alloc
	part   part
	arrays map[*ir.Array]*ir.Array // where each field goes
	copied map[int64]int           // the size of what is copied at each offset within an element
}

// transferOf recognises a transfer.
func transferOf(loop *ir.Stmt, known sizes.Known) (t transfer, ok bool) {
	if loop.Op != ir.Loop || loop.Again() != ir.True || loop.Lo() != ir.Zero(ir.I64) || len(ir.Scalars(loop.Results)) > 0 {
		return t, false
	}
	t.arrays, t.copied = map[*ir.Array]*ir.Array{}, map[int64]int{}
	for _, s := range loop.Body().Stmts {
		if !s.Speculable() && s.Op != ir.Load && (s.Op != ir.Store || !t.add(loop, s, known)) {
			return t, false
		}
	}
	return t, t.to != nil
}

// add reports whether a store copies one more field in the same way.
func (t *transfer) add(loop, store *ir.Stmt, known sizes.Known) bool {
	load, to, inside := store.Args[3].Def, store.Args[1].Pointer().Def, loop.Inside()
	if load == nil || load.Op != ir.Load || !inside[load.Result()] || to == nil || to.Op != ir.Alloc {
		return false
	}
	at := known.Of(load.Args[2])
	field, isField := at.Minus(known.Of(loop.Index()).Times(poly.Const(to.Size))).Constant()
	start, isWhole := divide(known.Of(store.Args[2]).Minus(at), to.Size)
	if !isField || field < 0 || field >= to.Size || !isWhole || start.Any(func(v *ir.Value) bool { return inside[v] }) {
		return false
	}
	if t.to == nil {
		t.from, t.to, t.part = load.Args[1].Pointer(), to, part{start, known.Bound(loop.Hi())}
	}
	t.arrays[load.Args[0].Array], t.copied[field] = store.Args[0].Array, load.Result().Type.Size()
	return t.from == load.Args[1].Pointer() && t.to == to && t.part.start.Equal(start)
}

// covers reports whether the transfer copies whatever an access to its source touches. The elements of an array
// within a struct are one ir.Array, so that alone does not tell.
func (t transfer) covers(access *ir.Stmt) bool {
	total := 0
	for _, size := range t.copied {
		total += size
	}
	if int64(total) == t.to.Size {
		return true
	}
	variable, constant := poly.NewTable().Of(access.Args[2]).Partition(func(*ir.Value) bool { return true })
	field, _ := constant.Constant()
	_, isWhole := divide(variable, t.to.Size)
	return isWhole && t.copied[field%t.to.Size] > 0 && access.Args[1].Pointer() == t.from
}

// divide returns p / n, if n divides every term.
func divide(p poly.Poly, n int64) (quotient poly.Poly, ok bool) {
	for _, term := range p.Terms {
		quotient.Terms = append(quotient.Terms, poly.Term{Coef: term.Coef / n, Monomial: term.Monomial})
	}
	return quotient, quotient.Times(poly.Const(n)).Equal(p)
}
