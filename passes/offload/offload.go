// Package offload finds the parallel loops of a region for a GPU, and leaves the loops around them to the host.
//
//	loop t { loop i { ... } }    becomes    loop t { if lo < hi { assume ...; screma i { ... } } }
//
// Each nest is optimised as a region of its own, and then put back with its guard. Since the whole is a transaction,
// that guard may fail at any time. A nest that is not parallel stays a loop, and the loops inside it are tried.
//
// It declines a region that would leave a long sequential loop to one thread of the device, and one with a parallel
// loop that a kernel cannot run.
package offload

import (
	"errors"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/passes/internal/kernel"
	"github.com/futgen/futgen/passes/nests"
	"github.com/futgen/futgen/passes/operators"
)

// maxAlone bounds the iterations of a loop that one thread of the device runs.
const maxAlone = 256

// An Optimiser returns a copy of a nest with its parallelism found. If it declines, the copy is as far as it got.
type Optimiser func(nest *ir.Program) (*ir.Program, error)

// Run runs the pass.
func (optimise Optimiser) Run(p *ir.Program) error {
	o := &offloader{host: p, optimise: optimise, replaced: ir.Subst{}}
	body := p.Region().Body
	for s := range body.All() {
		if s.Flags &^= ir.Nest; s.Flags&ir.Rare != 0 { // one thread of a device would take too long over it
			s.Flags &^= ir.Sequential
		}
	}
	if loops := slices.DeleteFunc(slices.Clone(body.Stmts), func(s *ir.Stmt) bool { return !s.Any(isLoop) }); len(loops) == 1 {
		o.only = loops[0]
	}
	if err := o.block(body); err != nil {
		return err
	}
	if !body.Contains(ir.Screma) {
		return ir.Decline("it has no parallel loop")
	}
	o.replaced.Apply(body)
	p.Stage = ir.GPU
	if err := operators.Dissolve(p); err != nil {
		return err
	}
	ir.Rethread(p.Region())
	return nil
}

func isLoop(s *ir.Stmt) bool { return s.Op.IsLoop() }

type offloader struct {
	host     *ir.Program
	optimise Optimiser
	replaced ir.Subst
	only     *ir.Stmt // the loop that is all there is to the region, if one is
}

func (o *offloader) block(block *ir.Block) error {
	stmts := block.Stmts
	block.Stmts = nil
	for _, s := range stmts {
		b := &ir.Builder{Block: block, Pos: s.Pos}
		if s.Op.IsLoop() {
			if err := o.offer(b, s); err != nil {
				return err
			}
			continue
		}
		if b.Append(s); len(s.Blocks) > 0 {
			if err := o.inside(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *offloader) inside(s *ir.Stmt) error {
	for _, inner := range s.Blocks {
		if err := o.block(inner); err != nil {
			return err
		}
	}
	return nil
}

// offer adds a loop as a nest, or else as a loop of the host.
func (o *offloader) offer(b *ir.Builder, loop *ir.Stmt) error {
	reason := "it is marked sequential"
	if loop.Flags&ir.Sequential == 0 {
		f, args := nests.Outline(loop, o.host.Region().Name+"Nest")
		nest, err := o.optimise(&ir.Program{Funcs: append([]*ir.Func{f}, o.host.Funcs[1:]...), Library: o.host.Library})
		declined, isDeclined := errors.AsType[*ir.Declined](err)
		switch {
		case err == nil:
			o.accept(b, loop, nest.Region(), args)
			return runnable(nest)
		case !isDeclined:
			return err
		case len(loop.Results) == 0 && !nest.Region().Body.HasLoop() && !nest.Region().Body.Contains(ir.Call):
			o.accept(b, loop, nest.Region(), args) // it only checked, and the guard does that now
			return nil
		}
		reason = declined.Reason
	}
	b.Append(loop)
	if !isShort(loop) || loop.Any(kernel.Is(ir.Alloc)) {
		if err := o.inside(loop); err != nil {
			return err
		}
		if !loop.Body().Contains(ir.Screma) && (loop.Any(kernel.TouchesDevice) || loop.Body().Contains(ir.Alloc)) {
			return ir.Decline("the loop at %s is not parallel: %s", loop.Pos, reason)
		}
	}
	return nil
}

// isShort reports whether a nest is known to have few iterations in all.
func isShort(loop *ir.Stmt) bool {
	iterations := 1.0
	for s := range loop.All() {
		if s.Op == ir.While || s.Op.IsCounted() && !(s.Lo().IsConst() && s.Hi().IsConst()) {
			return false
		} else if s.Op.IsLoop() {
			iterations *= lanes.Trips(s)
		}
	}
	return iterations <= maxAlone
}

// accept adds the statements of an optimised nest in the place of its loop.
func (o *offloader) accept(b *ir.Builder, loop *ir.Stmt, nest *ir.Func, args []*ir.Value) {
	adoptArrays(nest, args)
	inlined := b.In(&ir.Block{})
	results := ir.Scalars(inlined.Inline(nest.Body, append(args, nest.Body.Params[len(args):]...)...))
	stmts := inlined.Block.Stmts
	for s := range inlined.Block.All() {
		s.Flags &^= ir.Nest
	}
	// An empty loop is no reason to give up the nests around it.
	at := slices.IndexFunc(stmts, func(s *ir.Stmt) bool { return s.Op == ir.Assume && s.Need.Kind == ir.NotEmpty })
	if at < 0 || loop == o.only {
		b.Block.Stmts = append(b.Block.Stmts, stmts...)
	} else {
		b.Block.Stmts = append(b.Block.Stmts, stmts[:at]...)
		results = b.If(stmts[at].Args[0],
			func(b *ir.Builder) []*ir.Value { b.Block.Stmts = stmts[at+1:]; return results },
			func(*ir.Builder) []*ir.Value { return ir.Scalars(loop.Inits()) })
	}
	o.replaced.Bind(ir.Scalars(loop.Results), results)
}

// adoptArrays gives a nest, which has had arrays of its own, those of its arguments.
func adoptArrays(nest *ir.Func, args []*ir.Value) {
	arrays := map[*ir.Array]*ir.Array{}
	for k, arg := range args {
		if arg.Type == ir.Version {
			arrays[nest.Body.Params[k].Array] = arg.Array
		}
	}
	for use := range nest.Body.Uses() {
		if array, ok := arrays[(*use).Array]; ok {
			(*use).Array = array
		}
	}
}

// runnable declines a nest with something in a parallel loop that has no form in a kernel.
func runnable(nest *ir.Program) error {
	for _, top := range nest.Region().Body.Stmts {
		if !top.Any(kernel.Is(ir.Screma)) {
			continue
		}
		for s := range top.All() {
			if why := kernel.Obstacle(nest, s); why != "" {
				return ir.Decline("%s at %s", why, s.Pos)
			}
		}
	}
	return nil
}
