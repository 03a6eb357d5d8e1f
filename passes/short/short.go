// Package short keeps a loop from calling a kernel for a handful of iterations, which take less time than the call.
//
//	loop i { kernel(lo, hi, ...) }    becomes    loop i { if hi-lo < 8 { loop j in lo..hi { ... } } else { kernel(lo, hi, ...) } }
//
// Only a small kernel with no loop inside is worth the second copy.
package short

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
)

const maxCopied = 60 // statements

// Run runs the pass.
func Run(p *ir.Program) error {
	for _, f := range p.Funcs {
		if f.Kind == ir.Kernel || f.Body.Contains(ir.Grain) { // blocks are long
			continue
		}
		var calls []*ir.Stmt
		for s := range f.Body.All() {
			if s.Op.IsLoop() {
				for call := range s.All() {
					if isWorthCopying(call) && !slices.Contains(calls, call) {
						calls = append(calls, call)
					}
				}
			}
		}
		for _, call := range calls {
			version(f, call)
		}
	}
	return nil
}

func isWorthCopying(call *ir.Stmt) bool {
	if call.Op != ir.Call || call.Callee.Kind != ir.Kernel || call.Args[0].IsConst() && call.Args[1].IsConst() {
		return false
	}
	loop := loopOf(call.Callee)
	return call.Callee.Body.Size() <= maxCopied && !loop.Body().HasLoop() && !loop.Any((*ir.Stmt).Approximates)
}

func loopOf(kernel *ir.Func) *ir.Stmt { return kernel.Body.Stmts[len(kernel.Body.Stmts)-1] }

// version turns a call into a branch between the kernel's loop and the call.
func version(f *ir.Func, call *ir.Stmt) {
	b := &ir.Builder{Block: &ir.Block{}, Pos: call.Pos}
	isShort := b.Op(ir.Lt, b.Op(ir.Sub, call.Args[1], call.Args[0]), ir.Int64(lanes.BreakEven(loopOf(call.Callee))))
	(&ir.Stmt{Blocks: []*ir.Block{f.Body}}).InsertBefore(call, b.Block.Stmts...)
	inline, called := b.In(&ir.Block{}), b.In(&ir.Block{})
	inline.Block.Yield = inline.Inline(call.Callee.Body, call.Args...)
	inline.Block.Stmts[len(inline.Block.Stmts)-1].MakeSequential()
	called.Block.Yield = slices.Clone(called.Call(call.Callee, call.Args...))
	call.Op, call.Callee, call.Args, call.Blocks = ir.If, nil, []*ir.Value{isShort}, []*ir.Block{inline.Block, called.Block}
}
