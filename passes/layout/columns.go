package layout

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/passes/chooselanes"
)

// takeColumns moves the update of a whole row of bins, with which a loop over a tile ends, into a kernel of its own
// after it. That is entered once for the tile, and not for each short row:
//
//	loop i { ...; screma d { sums[best[i]][d] += x[i][d] } }
//
// becomes
//
//	loop i { ... }; screma d { loop i { sums[best[i]][d] += x[i][d] } }
//
// The checks stay behind, and have all passed by then.
func takeColumns(p *ir.Program, b *ir.Builder, rest *ir.Stmt) {
	inside := rest.Inside()
	row, reached := lastMap(rest.Body(), inside)
	if row == nil || inside[row.Lo()] || inside[row.Hi()] || !updatesRow(rest, row) {
		return
	}
	needs, ok := slice(rest, row)
	if !ok {
		return
	}
	hi := row.Hi()
	for _, c := range reached {
		hi = b.Op(ir.Select, c, hi, row.Lo())
	}
	columns := b.In(&ir.Block{}).Loop(row.Lo(), hi)
	columns.MakeMap()
	columns.Index().Name, columns.Flags = row.Index().Name, ir.Lanes
	each := b.In(columns.Body()).Loop(rest.Lo(), rest.Hi())
	m := ir.Subst{rest.Index(): each.Index(), row.Index(): columns.Index()}
	for _, s := range slices.Concat(needs, row.Body().Stmts) {
		each.Body().Stmts = append(each.Body().Stmts, m.CloneStmt(s))
	}
	each.Body().Bypass(func(s *ir.Stmt) bool { return s.Op == ir.Check })
	if chooselanes.Obstacle(p, columns) == "" {
		b.Append(columns)
		home := rest.BlockOf(row)
		home.Stmts = home.Stmts[:len(home.Stmts)-1]
	}
}

// lastMap returns the map that a block ends with, if any, and the invariant conditions under which it runs.
func lastMap(b *ir.Block, inside map[*ir.Value]bool) (loop *ir.Stmt, reached []*ir.Value) {
	if len(b.Stmts) == 0 {
		return nil, nil
	}
	switch s := b.Stmts[len(b.Stmts)-1]; {
	case s.Op == ir.Screma && len(ir.Scalars(s.Results)) == 0:
		return s, nil
	case s.Op == ir.If && !inside[s.Args[0]]:
		loop, reached = lastMap(s.Blocks[0], inside)
		return loop, append(reached, s.Args[0])
	}
	return nil, nil
}

// updatesRow reports whether row only combines terms into consecutive bins, and shares no changing memory with the
// other statements of rest.
func updatesRow(rest, row *ir.Stmt) bool {
	shapes, written := lanes.Analyze(row), row.Writes()
	for s := range rest.All() {
		own := slices.Contains(row.Body().Stmts, s)
		switch {
		case own && s.Op == ir.Store:
			if s.Fold == 0 || shapes.Address(s).Stride != int64(s.Args[3].Type.Size()) {
				return false
			}
		case own && s.Op == ir.Load:
			if !slices.Contains(written, s.Args[0].Array) && ir.MayMeet(s.Reads(), rest.Writes()) {
				return false
			}
		case own && !s.Op.IsScalar(), s.IsAccess() && slices.Contains(written, s.Args[0].Array):
			return false
		}
	}
	return len(written) > 0
}

// slice returns the statements of rest that row needs, and whether they give the same values after it has ended.
func slice(rest, row *ir.Stmt) (needs []*ir.Stmt, ok bool) {
	inside, wanted := rest.Inside(), map[*ir.Value]bool{}
	want := func(values []*ir.Value) {
		for _, v := range ir.Scalars(values) {
			wanted[v] = inside[v]
		}
	}
	want(row.Free())
	for _, s := range slices.Backward(slices.Collect(rest.Body().All())) {
		if !slices.ContainsFunc(s.Results, func(v *ir.Value) bool { return wanted[v] }) {
			continue
		}
		if !s.Repeatable() || s.Op == ir.Call || ir.MayMeet(s.Reads(), rest.Writes()) {
			return nil, false
		}
		needs = append(needs, s)
		want(s.Args)
	}
	slices.Reverse(needs)
	return needs, !slices.ContainsFunc(rest.Carried(), func(v *ir.Value) bool { return wanted[v] })
}
