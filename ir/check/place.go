package check

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// placement checks that s may stand where it does.
func (c *checker) placement(s *ir.Stmt) {
	switch s.Op {
	case ir.Begin, ir.Mirror, ir.MirrorRows, ir.Start, ir.Export, ir.Commit:
		c.require(c.stage == ir.GPU && c.depth == 1, "it is not in the outermost block of a region for a GPU")
	case ir.Launch, ir.Worker:
		c.require(c.stage == ir.GPU, "it is not allowed at this stage")
	case ir.Assume:
		c.require(s.Need != nil, "it does not say what it needs")
		if c.stage == ir.GPU {
			return
		}
		c.require(c.fn.Kind == ir.Region && c.depth == 1, "it is not in the outermost block of a region")
		c.require(!c.stored, "it follows a store")
	case ir.Screma:
		c.require(c.stage == ir.SOACS || c.stage == ir.GPU || c.fn.Kind == ir.Kernel, "at this stage it may only be the loop of a kernel")
	case ir.SegOp:
		c.require(c.stage == ir.MC, "it is not allowed at this stage")
	case ir.Call:
		c.require(s.Callee.Kind != ir.Region, "a region cannot be called")
	}
}

// kernel checks the shape of a kernel's block, which is otherwise valid.
func (c *checker) kernel(b *ir.Block) {
	last := len(b.Stmts) - 1
	c.require(last >= 0 && b.Stmts[last].Op == ir.Screma, "a kernel must end with a screma")
	loop := b.Stmts[last]
	c.require(len(b.Params) >= 2 && slices.Equal(loop.Args[:2], b.Params[:2]),
		"a kernel's range must be its first two parameters")
	c.require(slices.Equal(b.Yield, loop.Results), "a kernel must yield the results of its screma")
	for _, v := range loop.Inits() {
		c.require(v.Def == nil && !v.IsConst(), "each init of a kernel's screma must be a parameter")
	}
	for _, c.stmt = range b.Stmts[:last] {
		c.require(c.stmt.Speculable(), "it precedes a kernel's screma, and is not speculable")
	}
	for c.stmt = range loop.All() {
		switch c.stmt.Op {
		case ir.Screma, ir.SegOp, ir.Call, ir.Alloc, ir.Offset, ir.Window, ir.Span, ir.Rows, ir.Disjoint, ir.Distinct:
			c.require(c.stmt == loop, "it is not allowed inside a kernel")
		}
	}
	c.stmt = nil
}

// launch checks the block of a Launch.
func (c *checker) launch(s *ir.Stmt) {
	for c.stmt = range s.Blocks[0].All() {
		switch c.stmt.Op {
		case ir.Launch, ir.Call, ir.Try, ir.Assume, ir.Span, ir.Rows, ir.Disjoint, ir.Distinct, ir.Grain:
			c.fail("it is not allowed inside a launch")
		case ir.Alloc:
			c.require(c.stmt.Flags&ir.Placed != 0, "inside a launch it must be placed")
		}
	}
	c.stmt = s
	c.block(s.Blocks[0])
}
