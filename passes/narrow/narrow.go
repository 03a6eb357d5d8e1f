// Package narrow recomputes integer arithmetic in the narrowest type that gives the same result, so that a vector
// holds more of it.
//
//	uint8((int(a)*4 + int(b)*4 + 128) / 256)    becomes    uint8(((uint16(a)+uint16(b))*4 + 128) >> 8)
//
// A type will do if it holds the value's range (ranges.go), or all the low bits that anything reads (widths.go). Before
// that, sums are regrouped by their factors (gather.go), and the accumulators of short loops shrink (sums.go).
//
// It narrows only what is computed from narrow data, since packing wide lanes would cost what it saves. It leaves alone
// whatever an address, a check or a loop's range is computed from, and scans, whose form the back end relies on.
package narrow

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interval"
	"github.com/futgen/futgen/passes/simplify"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	f := p.Region()
	gather(f, analyse(f))
	simplify.RemoveDead(f)
	for shrinkSum(f, analyse(f)) {
	}
	shiftQuotients(analyse(f))
	retype(f, analyse(f))
	return nil
}

// facts are what is known of the integers of a function.
type facts struct {
	ranges map[*ir.Value]interval.Interval
	uses   map[*ir.Value]int
	depth  map[*ir.Value]int  // the number of loops around its definition
	slim   map[*ir.Value]bool // it is computed from narrower data, and from what its loop does not change
	pinned map[*ir.Value]bool // it must be computed as it is
	stmts  []*ir.Stmt         // all of them, each after those that it holds
}

func analyse(f *ir.Func) *facts {
	fs := &facts{
		ranges: map[*ir.Value]interval.Interval{}, uses: f.Body.CountUses(), depth: map[*ir.Value]int{},
		slim: map[*ir.Value]bool{}, pinned: map[*ir.Value]bool{},
	}
	fs.visit(f.Body, 0)
	for _, s := range fs.stmts {
		switch {
		case s.IsAccess():
			fs.pin(s.Args[2])
		case s.Op == ir.Check:
			fs.pin(s.Args...)
		case s.Op.IsCounted():
			fs.pin(s.Lo(), s.Hi())
		}
		if s.Flags&ir.Prefix != 0 {
			for inner := range s.All() {
				fs.pin(inner.Results...)
			}
		}
	}
	return fs
}

func (fs *facts) visit(b *ir.Block, depth int) {
	for _, v := range b.Params {
		fs.depth[v] = depth
	}
	for _, s := range b.Stmts {
		inside := depth
		if s.Op.IsLoop() {
			inside++
		}
		if s.Op.IsCounted() {
			fs.ranges[s.Index()] = interval.Between(fs.rangeOf(s.Lo()).Lo, max(fs.rangeOf(s.Lo()).Lo, fs.rangeOf(s.Hi()).Hi))
		}
		for _, inner := range s.Blocks {
			fs.visit(inner, inside)
		}
		for k, v := range s.Results {
			if fs.depth[v] = depth; v.Type.IsInteger() {
				fs.ranges[v], fs.slim[v] = fs.derive(s, k), fs.isSlim(s, depth)
			}
		}
		fs.stmts = append(fs.stmts, s)
	}
}

func (fs *facts) isSlim(s *ir.Stmt, depth int) bool {
	if !s.Op.IsScalar() || s.Op == ir.Lib || s.Op == ir.Bitcast {
		return false
	}
	if x := s.Args[0]; s.Op == ir.Convert {
		return x.Type.IsInteger() && (x.Type.Size() < s.Result().Type.Size() || fs.slim[x])
	}
	return fs.areSlim(operands(s), depth) || s.Op == ir.Select && s.Args[1].IsConst() && s.Args[2].IsConst()
}

// areSlim reports whether some of values is slim, and the others cost nothing to narrow at the given depth.
func (fs *facts) areSlim(values []*ir.Value, depth int) (some bool) {
	for _, v := range values {
		if !fs.slim[v] && !v.IsConst() && fs.depth[v] >= depth {
			return false
		}
		some = some || fs.slim[v]
	}
	return some
}

// operands returns the arguments of a scalar statement that have the type in which it computes.
func operands(s *ir.Stmt) []*ir.Value {
	switch s.Op {
	case ir.Select:
		return s.Args[1:]
	case ir.Shl, ir.Shr:
		return s.Args[:1]
	}
	return s.Args
}

func (fs *facts) pin(values ...*ir.Value) {
	for _, v := range values {
		if v.Def == nil || fs.pinned[v] {
			continue
		}
		if fs.pinned[v] = true; v.Op().IsScalar() {
			fs.pin(v.Def.Args...)
		}
	}
}

// isFree reports whether s is arithmetic on integers, in a loop, that may be rewritten.
func (fs *facts) isFree(s *ir.Stmt) bool {
	return s.Op.IsScalar() && s.Op < ir.Convert && operands(s)[0].Type.IsInteger() && fs.depth[s.Result()] > 0 && !fs.pinned[s.Result()]
}

// insert puts new statements before and after old ones, at any depth in b.
func insert(b *ir.Block, before, after map[*ir.Stmt][]*ir.Stmt) {
	var stmts []*ir.Stmt
	for _, s := range b.Stmts {
		for _, inner := range s.Blocks {
			insert(inner, before, after)
		}
		stmts = append(append(append(stmts, before[s]...), s), after[s]...)
	}
	b.Stmts = stmts
}

// builderFor returns a builder of statements that stand for s.
func builderFor(s *ir.Stmt) *ir.Builder { return &ir.Builder{Block: &ir.Block{}, Pos: s.Pos} }
