// Package interchange turns a reduction or a scan whose operator is a map over rows into a map over columns, each of
// which is a reduction or a scan of scalars. Futhark calls these IRWIM and ISWIM.
//
//	loop k (t) { new = alloc n; loop i { new[i] = f(t[i], k, i) }; yield new }
//
// becomes
//
//	all = alloc n; loop i { x = t[i]; loop k { x = f(x, k, i) }; all[i] = x }
//
// If the loop keeps its rows, as a scan does, all has room for each, and every x is stored. What else the loop did,
// such as its checks, stays in a loop of its own. Floats keep their order unless their author said otherwise.
//
// It adds checks that the source does not have, so it serves only a transaction, where a failed check is no panic.
// It declines an operator that reads another column, or that is more than one loop.
package interchange

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/kernel"
)

// maxSide bounds the rows and the columns, so that their product cannot overflow.
const maxSide = 1 << 24

// Run runs the pass.
func Run(p *ir.Program) error {
	f, replaced := p.Region(), ir.Subst{}
	kernel.Rewrite(f.Body, func(b *ir.Builder, s *ir.Stmt) bool {
		n := match(s)
		if n != nil {
			replaced.Bind(ir.Scalars(s.Results), b.If(b.Op(ir.Lt, s.Lo(), s.Hi()), n.build, func(*ir.Builder) []*ir.Value { return ir.Scalars(s.Inits()) }))
		}
		return n != nil
	})
	if len(replaced) > 0 {
		replaced.Apply(f.Body)
		ir.Rethread(f)
	}
	return nil
}

// A nest is what has been recognised.
type nest struct {
	outer, inner, alloc *ir.Stmt
	k                   int // which of the carried values is the row
	width               *ir.Value
	fields              []field
	kept                bool // the rows are needed after the next has been made
}

// A field is one scalar of a row's elements.
type field struct {
	store *ir.Stmt
	loads []*ir.Stmt // from the row before
}

func match(outer *ir.Stmt) *nest {
	if outer.Op != ir.Loop || outer.Again() != ir.True || outer.Flags&ir.Sequential != 0 {
		return nil
	}
	n := &nest{outer: outer, k: slices.IndexFunc(outer.Nexts(), func(v *ir.Value) bool { return v.Op() == ir.Alloc })}
	if n.k < 0 {
		return nil
	}
	n.alloc = outer.Nexts()[n.k].Def
	for _, s := range outer.Body().Stmts {
		if s.Op == ir.Loop && n.inner == nil {
			n.inner = s
		} else if !s.Repeatable() && s.Op != ir.Store && s != n.alloc {
			return nil
		}
	}
	inside := outer.Inside()
	n.width = n.alloc.Args[0].Unchecked()
	if in := n.inner; in == nil || !inside[n.alloc.Result()] || inside[n.width] || len(n.alloc.Args) > 1 || n.alloc.Text != "" ||
		in.Lo() != ir.Zero(ir.I64) || in.Hi() != n.width || in.Again() != ir.True || in.Flags&ir.Sequential != 0 ||
		len(ir.Scalars(in.Results)) > 0 || in.Body().Contains(ir.Alloc) || !n.findFields(inside) || !n.isSeparable() {
		return nil
	}
	return n
}

// findFields pairs the stores to the new row with the loads from the old one, all in the same column.
func (n *nest) findFields(inside map[*ir.Value]bool) bool {
	polys := poly.NewTable()
	column := polys.Of(n.inner.Index()).Times(poly.Const(n.alloc.Size))
	place := func(s *ir.Stmt) int64 {
		if at, fixed := polys.Of(s.Args[2]).Minus(column).Constant(); fixed && at < n.alloc.Size {
			return at
		}
		return -1
	}
	fieldOf := func(s *ir.Stmt) int {
		return slices.IndexFunc(n.fields, func(f field) bool { return f.store.Args[0].Array == s.Args[0].Array && place(f.store) == place(s) })
	}
	for s := range n.inner.All() {
		if s.Op != ir.Store {
			continue
		}
		if s.Args[1].Pointer() != n.alloc.Result() || place(s) < 0 || fieldOf(s) >= 0 || !slices.Contains(n.inner.Body().Stmts, s) {
			return false
		}
		n.fields = append(n.fields, field{store: s})
	}
	for s := range n.inner.All() {
		if s.Op != ir.Load || s.Args[1].Pointer() != n.outer.Carried()[n.k] {
			continue
		}
		at := fieldOf(s)
		if at < 0 || s.Args[1].Op() != ir.Window || inside[s.Args[1].Arg(1)] {
			return false
		}
		n.fields[at].loads = append(n.fields[at].loads, s)
	}
	return slices.ContainsFunc(n.fields, func(f field) bool { return f.loads != nil })
}

// isSeparable reports whether the columns and the rest of the loop can do without each other.
func (n *nest) isSeparable() bool {
	old, row := n.outer.Carried()[n.k], n.alloc.Result()
	var others []*ir.Array
	for s := range n.outer.Body().All() {
		isField := slices.ContainsFunc(n.fields, func(f field) bool { return f.store == s || slices.Contains(f.loads, s) })
		if s.Op == ir.Store && !isField {
			others = append(others, s.Args[0].Array)
		}
		args := s.Args
		for _, b := range s.Blocks {
			args = slices.Concat(args, b.Yield)
		}
		for k, v := range args {
			switch isWindow := v.Op() == ir.Window && (v.Arg(0) == old || v.Arg(0) == row); {
			case s.Op == ir.Window && k == 0, isField && k == 1:
			case v == row && s.Op == ir.Store && k == 3:
				n.kept = true
			case v == row, isWindow, v.Type != ir.Version && slices.Contains(n.outer.Carried(), v):
				return false
			}
		}
	}
	for k, next := range n.outer.Nexts() {
		if k != n.k && (next.Type == ir.Ptr || next.Type != ir.Version && slices.Contains(n.outer.Carried(), next)) {
			return false
		}
	}
	return !ir.MayMeet(others, n.outer.Reads())
}

// build adds the new loops, for when there is at least one row, and returns the scalar results.
func (n *nest) build(b *ir.Builder) []*ir.Value {
	modest := func(v *ir.Value) *ir.Value {
		return b.Check(b.Op(ir.Le, b.Convert(ir.U64, v), ir.Int(ir.U64, maxSide)), v, "too many rows or columns")
	}
	count := modest(n.width)
	if n.kept {
		count = b.Op(ir.Mul, count, modest(b.Op(ir.Sub, n.outer.Hi(), n.outer.Lo())))
	}
	pointer := b.Typed(ir.Alloc, ir.Ptr, count)
	pointer.Name, pointer.Def.Size = n.alloc.Result().Name, n.alloc.Size
	all := b.Window(pointer, count, n.alloc.Size)
	start := func(b *ir.Builder, k *ir.Value) *ir.Value {
		if !n.kept {
			return ir.Int64(0)
		}
		return b.Op(ir.Mul, b.Op(ir.Mul, b.Op(ir.Sub, k, n.outer.Lo()), n.width), ir.Int64(n.alloc.Size))
	}
	rowAt := func(b *ir.Builder, k *ir.Value) *ir.Value {
		row := b.Op(ir.Offset, pointer, count, start(b, k), n.width)
		row.Def.Size = n.alloc.Size
		return row
	}

	rest := ir.Subst{}.CloneStmt(n.outer)
	var stmts []*ir.Stmt
	rows := ir.Subst{}
	for k, s := range rest.Body().Stmts {
		switch own := b.In(&ir.Block{}); n.outer.Body().Stmts[k] {
		case n.alloc:
			rows[s.Result()] = rowAt(own, rest.Index())
			stmts = append(stmts, own.Block.Stmts...)
		case n.inner:
		default:
			stmts = append(stmts, s)
		}
	}
	rest.Body().Stmts = stmts
	rows.Apply(rest.Body())
	b.Append(rest)

	n.columns(b, all, start)
	results := slices.Clone(rest.Results)
	results[n.k] = rowAt(b, b.Op(ir.Sub, n.outer.Hi(), ir.Int64(1)))
	return ir.Scalars(results)
}

// columns adds the loop over columns. start builds the offset of a row within all.
func (n *nest) columns(b *ir.Builder, all *ir.Value, start func(b *ir.Builder, k *ir.Value) *ir.Value) {
	each := b.Loop(n.inner.Lo(), n.inner.Hi())
	each.Pos, each.Index().Name = n.inner.Pos, n.inner.Index().Name
	b = b.In(each.Body())
	polys := poly.NewTable()
	offset := func(b *ir.Builder, f field) *ir.Value {
		at, _ := polys.Of(f.store.Args[2]).Minus(polys.Of(n.inner.Index()).Times(poly.Const(n.alloc.Size))).Constant()
		return b.Op(ir.Add, b.Op(ir.Mul, each.Index(), ir.Int64(n.alloc.Size)), ir.Int64(at))
	}
	down := b.In(&ir.Block{}).Loop(n.outer.Lo(), n.outer.Hi())
	for _, f := range n.fields {
		first := ir.Zero(f.store.Args[3].Type)
		if f.loads != nil {
			window := f.loads[0].Args[1].Def
			old := b.Op(ir.Window, n.outer.Inits()[n.k], window.Args[1])
			old.Def.Size = window.Size
			within := b.Op(ir.Lt, b.Convert(ir.U64, each.Index()), b.Convert(ir.U64, window.Args[1]))
			first = b.Op(ir.Load, f.store.Args[0], old, b.Check(within, offset(b, f), ir.IndexFault))
			first.Def.Text = f.loads[0].Text
		}
		down.Carry(first)
	}
	b.Append(down)

	// One iteration of the source's inner loop, with what precedes it, on scalars.
	m, step := ir.Subst{n.outer.Index(): down.Index(), n.inner.Index(): each.Index()}, b.In(down.Body())
	m[n.outer.Carried()[n.k]], m[n.alloc.Result()] = n.outer.Inits()[n.k], all.Arg(0)
	body, carried := n.outer.Body().Stmts, ir.Subst{}
	for _, s := range slices.Concat(body[:slices.Index(body, n.inner)], n.inner.Body().Stmts) {
		if s != n.alloc && s.Op != ir.Store {
			step.Append(m.CloneStmt(s))
		}
	}
	for k, f := range n.fields {
		for _, load := range f.loads {
			carried[m[load.Result()]] = down.Carried()[k]
		}
		down.Nexts()[k] = m.Of(f.store.Args[3])
		where, x, at := b, down.Results[k], ir.Zero(ir.I64)
		if n.kept {
			where, x, at = step, down.Nexts()[k], start(step, down.Index())
		}
		where.Op(ir.Store, f.store.Args[0], all, where.Op(ir.Add, at, offset(where, f)), x).Def.Text = f.store.Text
	}
	carried.Apply(down.Body())
	for s := range down.Body().All() {
		if s.Op.IsScalar() && s.Op != ir.Lib && s.Flags&ir.Associative == 0 {
			s.Flags |= ir.Exact
		}
	}
}
