package separable

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interval"
	"github.com/futgen/futgen/ir/poly"
)

const (
	maxColumns = 32
	maxWeight  = 1 << 24 // so that no product of two overflows
)

// A stencil is an integer sum of weighted elements near the index of a loop, in several rows, and of other terms.
type stencil struct {
	root        *ir.Stmt
	rows        []row
	left, right int64 // the first and last columns, counted from the index
	others      []term
}

// A row is the elements of a stencil whose addresses differ by constants.
type row struct {
	load    *ir.Stmt  // one of them
	start   poly.Poly // the offset of column zero, for index zero
	weights map[int64]int64
}

type term struct {
	value  *ir.Value
	weight int64
}

// A finder takes apart the sums in the body of one loop.
type finder struct {
	loop   *ir.Stmt
	polys  *poly.Table
	inside map[*ir.Value]bool
	uses   map[*ir.Value]int
	early  map[*ir.Stmt]bool // the statements that every iteration runs before it writes anything
	taken  map[*ir.Stmt]bool
}

// stencilsIn returns the outermost sums in loop, which share no addition.
func stencilsIn(loop *ir.Stmt) (stencils []*stencil) {
	f := &finder{loop, poly.NewTable(), loop.Inside(), loop.CountUses(), map[*ir.Stmt]bool{}, map[*ir.Stmt]bool{}}
	for _, s := range loop.Body().Stmts {
		if len(s.Writes()) > 0 {
			break
		}
		f.early[s] = true
	}
	for _, s := range slices.Backward(loop.Body().Stmts) {
		if (s.Op == ir.Add || s.Op == ir.Sub) && s.Result().Type.IsInteger() && !f.taken[s] {
			st := &stencil{root: s}
			f.collect(st, s.Result(), 1)
			stencils = append(stencils, st)
		}
	}
	return stencils
}

// collect adds weight*v to st. Weights wrap around, as the sum does.
func (f *finder) collect(st *stencil, v *ir.Value, weight int64) {
	switch private := v.Def == st.root || f.early[v.Def] && f.uses[v] == 1; {
	case private && v.Op() == ir.Add:
		f.collect(st, v.Arg(0), weight)
		f.collect(st, v.Arg(1), weight)
	case private && v.Op() == ir.Sub:
		f.collect(st, v.Arg(0), weight)
		f.collect(st, v.Arg(1), -weight)
	case private && v.Op() == ir.Mul && v.Arg(1).IsConst():
		f.collect(st, v.Arg(0), weight*v.Arg(1).Int())
	case private && v.Op() == ir.Convert && v.Arg(0).Op() != ir.Load && isExact(v.Arg(0), f.uses):
		f.collect(st, v.Arg(0), weight)
	default:
		if !f.place(st, v, weight) {
			st.others = append(st.others, term{v, weight})
		}
		return
	}
	f.taken[v.Def] = true
}

// isExact reports whether v is a sum in which nothing wraps around, so that a wider type may take it apart.
func isExact(v *ir.Value, uses map[*ir.Value]int) bool {
	_, ok := bounds(v, uses)
	return ok
}

// bounds looks only through what collect would take apart.
func bounds(v *ir.Value, uses map[*ir.Value]int) (known interval.Interval, ok bool) {
	if !v.Type.IsInteger() || v.Type.Size() > 4 {
		return known, false
	}
	if op := v.Op(); op != ir.Convert && (op != ir.Add && op != ir.Sub && op != ir.Mul || uses[v] > 1) {
		return interval.Of(v), true
	}
	ok = true
	known = interval.Unwrapped(v.Def, func(arg *ir.Value) interval.Interval {
		part, exact := bounds(arg, uses)
		ok = ok && exact
		return part
	})
	return known, ok && known.Fits(v.Type)
}

// place enters v in its row, if it is an element that moves with the index and could be loaded before the loop.
func (f *finder) place(st *stencil, v *ir.Value, weight int64) bool {
	if v.Op() == ir.Convert {
		v = v.Arg(0)
	}
	if v.Op() != ir.Load || !v.Type.IsInteger() || !f.early[v.Def] || f.inside[v.Arg(0)] || f.inside[v.Arg(1)] {
		return false
	}
	size := int64(v.Type.Size())
	rest := f.polys.Of(v.Arg(2)).Minus(f.polys.Of(f.loop.Index()).Times(poly.Const(size)))
	start, fixed := rest.Partition(func(*ir.Value) bool { return true })
	shift, ok := fixed.Constant()
	if !ok || shift%size != 0 || start.Any(func(v *ir.Value) bool { return f.inside[v] }) {
		return false
	}
	column := shift / size
	if len(st.rows) == 0 {
		st.left, st.right = column, column
	}
	st.left, st.right = min(st.left, column), max(st.right, column)
	at := slices.IndexFunc(st.rows, func(r row) bool {
		return r.start.Equal(start) && slices.Equal(r.load.Args[:2], v.Def.Args[:2])
	})
	if at < 0 {
		at, st.rows = len(st.rows), append(st.rows, row{v.Def, start, map[int64]int64{}})
	}
	st.rows[at].weights[column] += weight
	return true
}

// factor finds a weight for each row and one for each column, whose products are the weights of st. It reports false
// if there are none, or if two passes would not halve the loads.
func (st *stencil) factor() (down, across []int64, ok bool) {
	if len(st.rows) == 0 || st.right-st.left >= maxColumns {
		return nil, nil, false
	}
	spare := 64 - st.root.Result().Type.Bits()
	table, loads := make([][]int64, len(st.rows)), 0
	for r, row := range st.rows {
		for column := st.left; column <= st.right; column++ {
			weight := row.weights[column] << spare >> spare
			// With both ends in every row, the first pass reads only between elements that the source reads.
			if weight < -maxWeight || weight > maxWeight || weight == 0 && (column == st.left || column == st.right) {
				return nil, nil, false
			}
			table[r] = append(table[r], weight)
		}
		loads += len(row.weights)
	}
	divisor := int64(0)
	for _, weight := range table[0] {
		divisor = gcd(divisor, weight)
	}
	for _, weight := range table[0] {
		across = append(across, weight/divisor)
	}
	for _, weights := range table {
		scale := weights[0] / across[0]
		if !slices.EqualFunc(weights, across, func(weight, unit int64) bool { return weight == scale*unit }) {
			return nil, nil, false
		}
		down = append(down, scale)
	}
	return down, across, loads >= 2*(len(down)+len(across))
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
