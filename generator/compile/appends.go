package compile

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// appendsAlone reports whether a block of a tail has a loop that no nest serves, and that may have to grow a slice in
// any iteration. Go's own append does that faster.
func appendsAlone(b *ir.Block) bool {
	grows := func(s *ir.Stmt) bool {
		return s.Op == ir.If && slices.ContainsFunc(s.Blocks[0].Stmts, func(s *ir.Stmt) bool { return s.Op == ir.Alloc })
	}
	return slices.ContainsFunc(b.Stmts, func(s *ir.Stmt) bool {
		if s.Op.IsLoop() && !s.Body().Contains(ir.Try) {
			return s.Any(grows)
		}
		return s.Op == ir.If && slices.ContainsFunc(s.Blocks, appendsAlone)
	})
}
