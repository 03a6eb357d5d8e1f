// Package borders splits the range of a Screma whose body is irregular only near its ends.
//
//	screma i in 0..n { y[i] = x[max(i-1, 0)] + x[(i+1)%n] }
//
// becomes
//
//	screma i in 1..n-1 { y[i] = x[i-1] + x[i+1] }
//	for each of 0..1 and n-1..n { loop i { y[i] = x[max(i-1, 0)] + x[(i+1)%n] } }
//
// The interior is the range in which every clamp, wrap-around, comparison and range check that is affine in the index
// has one outcome, so that it folds (interior.go). Its ends are computed at run time (cut.go). A wrong guess at an
// outcome therefore costs time alone: the borders, which share one copy of the body, grow to cover the difference.
// They also take the whole of the first and last rows of an image, if the body asks which row it is in (rows.go).
//
// A split is kept if the cost model finds the nest clearly faster. Scans, histograms and loops that must run in order
// are left whole.
package borders

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/passes/chooselanes"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/rebase"
	"github.com/futgen/futgen/passes/simplify"
)

// maxCopied is the work budget: the size of a region, times the loops that are each tried on a copy of it.
const maxCopied = 40_000

// worthwhile is the share of its cost that a nest may keep, for a second copy of a body to be justified.
const worthwhile = 0.8

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil || g.Loop.Op == ir.While {
		return err
	}
	for range len(scremas(g.Loop)) {
		if len(scremas(g.Loop))*p.Region().Body.Size() > maxCopied || !splitBest(p) {
			break
		}
	}
	return nil
}

// splitBest tries each Screma on a copy of the region, and keeps the copy that is fastest, if any is worthwhile.
func splitBest(p *ir.Program) (found bool) {
	original := *p.Region()
	least, where := worthwhile*cost(p, &original), ir.Pos{}
	for k := range scremas(&ir.Stmt{Blocks: []*ir.Block{original.Body}}) {
		for _, rows := range []bool{false, true} {
			trial := original
			trial.Body = ir.Subst{}.CloneBlock(original.Body)
			in := splitKth(&trial, k, rows)
			if in == nil || rebase.Func(&trial) != nil { // a window that was clamped now slides
				continue
			}
			simplify.Func(&trial)
			cse.Func(&trial)
			simplify.Func(&trial)
			if c := cost(p, &trial) * in.correction(); c < least {
				p.Region().Body, least, where, found = trial.Body, c, in.loop.Pos, true
			}
		}
	}
	if found {
		p.Remark(where, ir.Bordered, "")
	}
	return found
}

func scremas(nest *ir.Stmt) []*ir.Stmt {
	return slices.DeleteFunc(slices.Collect(nest.All()), func(s *ir.Stmt) bool { return s.Op != ir.Screma })
}

func cost(p *ir.Program, region *ir.Func) (total float64) {
	for _, s := range region.Body.Stmts {
		if s.Op.IsLoop() {
			total += chooselanes.Cost(p, s)
		}
	}
	return total
}

// splitKth splits the kth Screma of a region's nest, and with rows leaves the first and last rows to its borders too.
// If it returns nil, it may have spoilt the region.
func splitKth(region *ir.Func, k int, rows bool) *interior {
	g, err := guard.Open(region)
	if err != nil || k >= len(scremas(g.Loop)) {
		return nil
	}
	loop := scremas(g.Loop)[k]
	for s, path := range g.Walk() {
		if s == loop && maySplit(loop, path) {
			return split(g, loop, path, rows)
		}
	}
	return nil
}

func maySplit(loop *ir.Stmt, path guard.Path) bool {
	for s := range loop.All() {
		if s.Fold != 0 || s.Flags&ir.Border != 0 {
			return false
		}
	}
	settled := slices.ContainsFunc(path, func(step guard.Step) bool { return step.Stmt.Flags&(ir.Lanes|ir.Prefix|ir.Border) != 0 })
	return !settled && loop.Flags&(ir.Ordered|ir.Prefix) == 0 && isLong(loop)
}

func isLong(loop *ir.Stmt) bool { return lanes.Trips(loop) > 2*near }

// split makes loop its own interior, and adds its borders after it.
func split(g *guard.Guard, loop *ir.Stmt, path guard.Path, rows bool) *interior {
	whole := ir.Subst{}.CloneStmt(loop)
	in := newInterior(g, loop)
	if rows && !in.settleRows(path) {
		return nil
	}
	if in.fold(loop.Body(), true); !in.irregular {
		return nil
	}
	when, _ := g.Conditions(path)
	in.claim.Assume(when, ir.Needs(ir.NoOverflow, "the indices of the loop at "+loop.Pos.String()+" do not overflow"))

	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	first, end := in.ends(b)
	loop.Args[0], loop.Args[1] = first, end
	home := g.Func.Body
	if loop == g.Loop {
		b.Assume(b.Op(ir.Lt, first, end), ir.Needs(ir.EnoughWork, "the loop is longer than its borders"))
	} else {
		home = path.Block()
	}
	results := loop.Results
	loop.Results = nil
	for _, v := range results {
		loop.AddResult(v)
	}
	b.Append(loop)
	// Borders of unknown width may yet be worth lanes, except after the nest, where no later pass looks.
	if !in.wide || loop == g.Loop {
		for s := range whole.All() {
			if s.Flags &^= ir.Lanes; s.Op == ir.Screma && s != whole {
				s.MakeSequential()
			}
		}
	}
	outcome := ir.Subst{}
	outcome.Bind(results, addBorders(b, whole, loop, in.wide && loop != g.Loop))
	g.Close()
	at := slices.Index(home.Stmts, loop)
	home.Stmts = slices.Replace(home.Stmts, at, at+1, b.Block.Stmts...)
	outcome.Apply(g.Func.Body)
	return in
}

// addBorders runs whole on what interior has left of its range, and returns the results of both together. The borders
// are one group of iterations, which starts from the neutral values.
func addBorders(b *ir.Builder, whole, interior *ir.Stmt, asScrema bool) []*ir.Value {
	inits := ir.WithScalars(interior.Results, b.Inline(interior.Neutral()))
	sides := b.Loop(ir.Int64(0), ir.Int64(2))
	sides.Index().Name, sides.Flags = "side", ir.Border
	for _, init := range inits {
		sides.Carry(init)
	}
	inside := b.In(sides.Body())
	leading := inside.Op(ir.Eq, sides.Index(), ir.Int64(0))
	lo, hi := inside.Op(ir.Select, leading, whole.Lo(), interior.Hi()), inside.Op(ir.Select, leading, interior.Lo(), whole.Hi())
	whole.Args, whole.Flags = append([]*ir.Value{lo, hi}, sides.Carried()...), whole.Flags&^ir.Nest
	if !asScrema {
		whole.MakeSequential()
	}
	inside.Append(whole)
	copy(sides.Nexts(), whole.Results)
	return ir.WithScalars(sides.Results, b.Inline(interior.Combine(), append(ir.Scalars(interior.Results), ir.Scalars(sides.Results)...)...))
}
