package mirror

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// A mapper finds what the transaction reaches of the caller's memory.
type mapper struct {
	g          *guard.Guard
	merges     map[*ir.Value]merge
	capacities map[*ir.Value]*ir.Value
	pieces     []*piece
	rows       []*rowSet
}

// A piece is the memory at a pointer that is known before the transaction.
type piece struct {
	root *ir.Value
	uses []use
}

// A use is an access, with one of the windows that it may reach.
type use struct {
	*ir.Stmt
	window
	path guard.Path
}

// A rowSet is the memory that one field in the records of a piece points to.
type rowSet struct {
	table         *piece
	stride, field int64
	loads         []*ir.Stmt // of the pointers
	at, size      int64      // as in ir.Rows
	counts        []*ir.Value
	written       bool
}

func newMapper(p *ir.Program, g *guard.Guard) *mapper {
	m := &mapper{g: g, merges: merges(g.Loop), capacities: map[*ir.Value]*ir.Value{}}
	for pointer, capacity := range p.Capacities {
		m.capacities[g.Func.Body.Params[pointer]] = g.Func.Body.Params[capacity]
	}
	return m
}

func (m *mapper) pieceAt(root *ir.Value) *piece {
	at := slices.IndexFunc(m.pieces, func(p *piece) bool { return p.root == root })
	if at < 0 {
		at, m.pieces = len(m.pieces), append(m.pieces, &piece{root: root})
	}
	return m.pieces[at]
}

// survey sorts the accesses by the memory that they reach.
func (m *mapper) survey() error {
	for _, v := range m.g.Loop.Free() {
		if v.Type == ir.Ptr {
			m.pieceAt(v.Pointer())
		}
	}
	for s, path := range m.g.Walk() {
		if !s.IsAccess() || !path.Holds(m.g.Loop) {
			continue
		}
		if s.Op == ir.Store && s.Args[3].Type == ir.Ptr && !(m.areFresh(s.Args[1]) && m.areFresh(s.Args[3])) {
			return ir.Decline("%s at %s may link the device's memory with the caller's", s.Text, s.Pos)
		}
		for _, w := range m.windows(s.Args[1]) {
			if !m.isFresh(w.root) && !m.add(use{s, w, path}) {
				return ir.Decline("it is not known beforehand how far %s at %s reaches", s.Text, s.Pos)
			}
		}
	}
	return nil
}

// add records a use of the caller's memory, and reports whether that can be mirrored.
func (m *mapper) add(u use) bool {
	if u.count == nil {
		return false
	}
	if m.g.Varies(u.root) {
		return u.root.Op() == ir.Load && m.addRow(u)
	}
	p := m.pieceAt(u.root)
	p.uses = append(p.uses, u)
	return u.exact && m.g.Invariant(u.count) || m.capacities[u.root] != nil
}

func (m *mapper) addRow(u use) bool {
	g, load := m.g, u.root.Def
	tables := m.windows(load.Args[1])
	stride, field, regular := depend.Slot(g, load)
	if !regular || len(tables) != 1 || !tables[0].direct || g.Varies(tables[0].root) {
		return false
	}
	table := m.pieceAt(tables[0].root)
	at := slices.IndexFunc(m.rows, func(r *rowSet) bool { return r.table == table && r.stride == stride && r.field == field })
	if at < 0 {
		at, m.rows = len(m.rows), append(m.rows, &rowSet{table: table, stride: stride, field: field, size: u.size})
	}
	r := m.rows[at]
	r.loads, r.written = append(r.loads, load), r.written || u.Op == ir.Store
	if n := u.count; n.Op() == ir.Load && g.Varies(n) {
		gap, fixed := g.Polys.Of(n.Arg(2)).Minus(g.Polys.Of(load.Args[2])).Constant()
		r.at = max(r.at, gap) // the capacity lies after the length, and is no smaller
		return fixed && gap > 0 && gap <= 16 && n.Arg(1).Pointer() == table.root && r.size == u.size && len(r.counts) == 0
	}
	r.counts = append(r.counts, u.count)
	return u.exact && g.Invariant(u.count) && r.size == u.size && r.at == 0
}

// mirror builds the Mirror statements, and returns what each root becomes.
func (m *mapper) mirror() ir.Subst {
	b, onDevice := m.g.Before, ir.Subst{}
	for _, p := range m.pieces {
		lo, hi := m.extent(p.uses)
		onDevice[p.root] = b.Op(ir.Mirror, p.root, lo, hi, m.access(p.uses, lo, hi))
		onDevice[p.root].Name = p.root.Name
	}
	for _, r := range m.rows {
		lo, hi := m.extent(slices.DeleteFunc(slices.Clone(r.table.uses), func(u use) bool { return !slices.Contains(r.loads, u.Stmt) }))
		access := ir.ReadOnly
		if r.written {
			access = ir.Partial
		}
		count := m.fold(ir.Max, append(r.counts, ir.Int64(0)))
		b.Stmt(ir.MirrorRows, r.table.root, b.Op(ir.Max, lo, ir.Int64(r.field)), hi, ir.Int64(r.stride), ir.Int64(r.at), count, ir.Int64(int64(access))).Size = r.size
	}
	return onDevice
}

func (m *mapper) fold(op ir.Op, values []*ir.Value) *ir.Value {
	all := values[0]
	for k, v := range values {
		if !slices.Contains(values[:k], v) && k > 0 {
			all = m.g.Before.Op(op, all, v)
		}
	}
	return all
}

// extent builds the ends of some bytes that hold all the uses of one root, and that are within its slice.
func (m *mapper) extent(uses []use) (lo, hi *ir.Value) {
	if len(uses) == 0 {
		return ir.Int64(0), ir.Int64(0)
	}
	g, b, claim := m.g, m.g.Before, m.g.Claim()
	var limits, lows, highs []poly.Poly
	affine := true
	for _, u := range uses {
		count := u.count
		if capacity := m.capacities[u.root]; g.Varies(count) {
			count = capacity
		} else if capacity != nil && (!u.exact || count.Def != nil) { // it may be right only where the access is reached
			count = b.Op(ir.Min, count, capacity)
		}
		limits = poly.KeepGreatest(limits, g.Polys.Of(count).Times(poly.Const(u.size)))
		if affine = affine && u.direct; affine {
			own := g.Claim()
			least, greatest, ok := own.Extent(g.Polys.Of(u.Args[2]))
			greatest = greatest.Add(int64(u.Args[0].Array.Elem.Size()))
			lows, highs, affine = poly.KeepLeast(lows, least), poly.KeepGreatest(highs, greatest), ok && !greatest.TooBig
			claim.Include(own)
		}
	}
	emit := func(op ir.Op, list []poly.Poly) *ir.Value {
		var values []*ir.Value
		for _, p := range list {
			values = append(values, p.Emit(b))
		}
		return m.fold(op, values)
	}
	limit := emit(ir.Max, limits)
	if !affine {
		return ir.Int64(0), limit
	}
	holds := claim.Condition()
	return b.Op(ir.Select, holds, b.Op(ir.Max, emit(ir.Min, lows), ir.Int64(0)), ir.Int64(0)),
		b.Op(ir.Select, holds, b.Op(ir.Min, emit(ir.Max, highs), limit), limit)
}

// access builds the ir.Access of an extent. It is wholly written if one store to each array covers enough bytes.
func (m *mapper) access(uses []use, lo, hi *ir.Value) *ir.Value {
	b := m.g.Before
	var arrays []*ir.Array
	coverages := map[*ir.Array][]*ir.Value{}
	covered, whole, written := ir.Int64(0), ir.WriteOnly, false
	if m.g.Func.Retreats { // the source may then return early, and what it leaves alone must not be lost
		whole = ir.Updated
	}
	for _, u := range uses {
		if u.Op == ir.Load {
			whole = ir.Updated
			continue
		}
		written = true
		if array, bytes := u.Args[0].Array, m.coverage(u); bytes != nil {
			if coverages[array] == nil {
				arrays = append(arrays, array)
			}
			coverages[array] = append(coverages[array], bytes)
		}
	}
	for _, array := range arrays {
		covered = b.Op(ir.Add, covered, m.fold(ir.Max, coverages[array]))
	}
	switch {
	case !written:
		return ir.Int64(int64(ir.ReadOnly))
	case arrays == nil:
		return ir.Int64(int64(ir.Partial))
	}
	return b.Op(ir.Select, b.Op(ir.Eq, covered, b.Op(ir.Sub, hi, lo)), ir.Int64(int64(whole)), ir.Int64(int64(ir.Partial)))
}

// coverage builds how many different bytes a store is sure to write, or returns nil. Iterations of a Screma never
// write the same element, unless it says so.
func (m *mapper) coverage(store use) *ir.Value {
	g, b := m.g, m.g.Before
	const mayRepeat = ir.Scatter | ir.Independent
	when, varying := g.Conditions(store.path)
	if !store.direct || store.Fold != 0 || store.Flags&mayRepeat != 0 || len(varying) > 0 {
		return nil
	}
	bytes := ir.Int64(int64(store.Args[0].Array.Elem.Size()))
	for _, step := range store.path[1:] {
		switch loop := step.Stmt; {
		case loop.Op == ir.If:
		case loop.Op != ir.Screma || loop.Flags&mayRepeat != 0 || !g.Invariant(loop.Lo(), loop.Hi()):
			return nil
		default:
			bytes = b.Op(ir.Mul, bytes, b.Trips(loop))
		}
	}
	return b.Op(ir.Select, when, bytes, ir.Int64(0))
}
