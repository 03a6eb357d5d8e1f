// Package expand takes allocations out of parallel loops, since a thread cannot allocate.
//
// A temporary of one size gets a slot for each team of threads:
//
//	screma i { t = alloc n }    becomes    all = alloc workers*n; screma i { t = alloc n, all + worker*n }
//
// Any other is flattened, as ragged rows are: a map finds the sizes, a scan turns them into starts, and one block
// holds all the rows.
//
//	screma i { row = alloc f(i) }    becomes    screma i { starts[i] = f(i) }; total = scan starts
//	                                            all = alloc total; screma i { row = all + starts[i] }
//
// It declines a size that varies within an inner loop, or that depends on the iteration's own stores.
package expand

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/passes/internal/kernel"
	"github.com/futgen/futgen/passes/internal/slice"
	"github.com/futgen/futgen/passes/simplify"
)

// maxCount bounds both the elements of a row and the rows, so that their product cannot overflow.
const maxCount = 1 << 28

// Run runs the pass.
func Run(p *ir.Program) (err error) {
	f, changed := p.Region(), false
	kernel.Rewrite(f.Body, func(b *ir.Builder, loop *ir.Stmt) bool {
		if loop.Op != ir.Screma {
			return false
		}
		for _, s := range slices.Collect(loop.All()) {
			if s.Op == ir.Alloc && err == nil {
				err, changed = expand(b, loop, s), true
			}
		}
		b.Append(loop)
		return true
	})
	if changed && err == nil {
		ir.Rethread(f)
	}
	return err
}

func expand(b *ir.Builder, loop, alloc *ir.Stmt) error {
	home, count := loop.BlockOf(alloc), alloc.Args[0]
	for count.Op() == ir.Check && loop.Inside()[count] {
		count = count.Arg(1)
	}
	tracer := origin.Trace(&ir.Func{Body: &ir.Block{Stmts: []*ir.Stmt{loop}}})
	switch {
	case len(alloc.Args) > 1:
	case !loop.Inside()[count] && loop.Flags&(ir.Prefix|ir.Ordered) == 0 && alloc.Text == "" && !tracer.Escapes(alloc, home):
		perWorker(b, loop, alloc, count)
		return nil
	case !loop.Any(func(s *ir.Stmt) bool { return s != loop && s.Op.IsLoop() && holds(alloc)(s) }):
		return perIteration(b, loop, alloc)
	}
	return ir.Decline("the size of what is allocated at %s cannot be known before the loop", alloc.Pos)
}

// holds returns a test for inner and the statements around it.
func holds(inner *ir.Stmt) func(*ir.Stmt) bool {
	return func(s *ir.Stmt) bool { return s.Any(func(s *ir.Stmt) bool { return s == inner }) }
}

func isModest(b *ir.Builder, count *ir.Value) *ir.Value {
	return b.Op(ir.Le, count, ir.Int64(maxCount))
}

// slab builds the allocation of count elements like those of alloc.
func slab(b *ir.Builder, alloc *ir.Stmt, count *ir.Value, flags ir.Flags) *ir.Value {
	b.Assume(b.Op(ir.Le, count, ir.Int64(ir.MaxAllocation/max(alloc.Size, 1))), ir.Needs(ir.Premise, "the rows fit in memory"))
	all := b.Typed(ir.Alloc, ir.Ptr, count)
	all.Name, all.Def.Size, all.Def.Text, all.Def.Flags = "all "+alloc.Result().Name, alloc.Size, alloc.Text, flags
	return all
}

// part builds the pointer to the elements of a slab from start on.
func part(b *ir.Builder, all, start *ir.Value) *ir.Value {
	p := b.Op(ir.Offset, all, all.Arg(0), b.Op(ir.Mul, start, ir.Int64(all.Def.Size)), ir.Int64(1))
	p.Def.Size = all.Def.Size
	return p
}

func perWorker(b *ir.Builder, loop, alloc *ir.Stmt, count *ir.Value) {
	count = b.Op(ir.Max, count, ir.Int64(0))
	b.Assume(isModest(b, count), ir.Needs(ir.Premise, "a temporary is of modest size"))
	workers := b.Op(ir.Min, kernel.Trips(b, loop, 0), ir.Int64(ir.MaxWorkers))
	all := slab(b, alloc, b.Op(ir.Mul, workers, count), ir.Uninit|ir.Pooled)
	inside := b.In(&ir.Block{})
	own := part(inside, all, inside.Op(ir.Mul, inside.Typed(ir.Worker, ir.I64), count))
	loop.InsertBefore(alloc, inside.Block.Stmts...)
	alloc.Args, alloc.Flags = append(alloc.Args, own), alloc.Flags&^ir.Pooled|ir.Placed
}

func perIteration(b *ir.Builder, loop, alloc *ir.Stmt) error {
	sizer, count := sizerOf(loop, alloc)
	if sizer == nil {
		return ir.Decline("the size of what is allocated at %s depends on what the loop computes", alloc.Pos)
	}
	n := kernel.Trips(b, loop, 0)
	b.Assume(isModest(b, n), ir.Needs(ir.Premise, "the rows are not too many"))
	version := kernel.Version(&ir.Memory{Name: "starts", Fresh: true, Alone: true}, ir.I64)
	starts := b.Window(b.Temporary("starts", n, 8), n, 8)
	slot := func(b *ir.Builder, each *ir.Stmt) *ir.Value {
		return b.Op(ir.Mul, b.Op(ir.Sub, each.Index(), loop.Lo()), ir.Int64(8))
	}

	b.Append(sizer)
	inside := b.In(sizer.Body())
	inside.Op(ir.Store, version, starts, slot(inside, sizer), inside.Check(isModest(inside, count), count, "a row is too long"))

	scan := b.Loop(loop.Lo(), loop.Hi())
	start, total := scan.Carry(ir.Int64(0))
	start.Name, total.Name = "start", "total"
	inside = b.In(scan.Body())
	at := slot(inside, scan)
	scan.Nexts()[0] = inside.Op(ir.Add, start, inside.Op(ir.Load, version, starts, at))
	inside.Op(ir.Store, version, starts, at, start)
	combine := &ir.Block{Params: []*ir.Value{start.Like(), start.Like()}}
	combine.Yield = []*ir.Value{b.In(combine).Op(ir.Add, combine.Params...)}
	scan.Op, scan.Flags, scan.Blocks = ir.Screma, ir.Prefix, append(scan.Blocks, &ir.Block{Yield: []*ir.Value{ir.Int64(0)}}, combine)

	all := slab(b, alloc, total, alloc.Flags&(ir.Uninit|ir.Pooled))
	inside = b.In(&ir.Block{})
	row := part(inside, all, inside.Op(ir.Load, version, starts, slot(inside, loop)))
	home := loop.BlockOf(alloc)
	k := slices.Index(home.Stmts, alloc)
	home.Stmts = slices.Replace(home.Stmts, k, k+1, inside.Block.Stmts...)
	row.Name = alloc.Result().Name
	ir.Subst{alloc.Result(): row}.Apply(loop.Body())
	return nil
}

// sizerOf returns a map over the range of loop whose body computes the count of alloc and stores nothing, or nil.
func sizerOf(loop, alloc *ir.Stmt) (sizer *ir.Stmt, count *ir.Value) {
	// The count becomes one more accumulator of a copy of the loop, which ends at the allocation.
	own := ir.Subst{}
	head := own.CloneStmt(loop)
	head.Op, head.Flags, head.Blocks = ir.Loop, 0, head.Blocks[:1]
	count = endAt(head.Body(), own[alloc.Result()].Def)
	copy(head.Nexts(), head.Carried())
	head.Carry(ir.Int64(0))
	head.Nexts()[len(head.Results)-1] = count

	sizer = slice.Accumulators(head)
	simplify.RemoveDead(&ir.Func{Body: &ir.Block{Stmts: []*ir.Stmt{sizer}, Yield: slices.Clone(sizer.Results[len(sizer.Results)-1:])}})
	body := sizer.Body()
	if len(sizer.Results) != 1 || body.Contains(ir.Alloc) || !body.IsReproducible() || ir.MayMeet(sizer.Reads(), head.Writes()) {
		return nil, nil
	}
	count = sizer.Nexts()[0]
	sizer.DropResult(0)
	sizer.MakeMap()
	return sizer, count
}

// endAt drops all that follows alloc from a block that holds it, perhaps under branches. It returns the count of alloc,
// which is zero where that is not reached.
func endAt(b *ir.Block, alloc *ir.Stmt) (count *ir.Value) {
	at := slices.IndexFunc(b.Stmts, holds(alloc))
	if at < 0 {
		b.Stmts = nil
		return ir.Int64(0)
	}
	s := b.Stmts[at]
	if b.Stmts = b.Stmts[:at]; s == alloc {
		return alloc.Args[0]
	}
	for _, arm := range s.Blocks {
		arm.Yield = []*ir.Value{endAt(arm, alloc)}
	}
	b.Stmts, s.Results = append(b.Stmts, s), nil
	return s.AddResult(ir.Int64(0))
}
