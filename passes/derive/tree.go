package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A tree says where the statements and values of a function stand.
type tree struct {
	body    *ir.Block
	blockOf map[*ir.Stmt]*ir.Block
	owner   map[*ir.Block]*ir.Stmt
	takenBy map[*ir.Value]*ir.Block // for parameters
	order   map[*ir.Stmt]int        // in the text
}

func newTree(body *ir.Block) *tree {
	t := &tree{body, map[*ir.Stmt]*ir.Block{}, map[*ir.Block]*ir.Stmt{}, map[*ir.Value]*ir.Block{}, map[*ir.Stmt]int{}}
	t.add(body, body.Stmts)
	return t
}

// add takes note of statements that stand in b.
func (t *tree) add(b *ir.Block, stmts []*ir.Stmt) {
	for _, v := range b.Params {
		t.takenBy[v] = b
	}
	for _, s := range stmts {
		t.blockOf[s], t.order[s] = b, len(t.order)
		for _, inner := range s.Blocks {
			t.owner[inner] = s
			t.add(inner, inner.Stmts)
		}
	}
}

// insert builds statements at a position of b.
func (t *tree) insert(b *ir.Block, at int, pos ir.Pos, fill func(*ir.Builder)) {
	added := &ir.Builder{Block: &ir.Block{}, Pos: pos}
	fill(added)
	b.Stmts = slices.Insert(b.Stmts, at, added.Block.Stmts...)
	t.add(b, added.Block.Stmts)
}

func (t *tree) insertBefore(s *ir.Stmt, fill func(*ir.Builder)) {
	t.insert(t.blockOf[s], slices.Index(t.blockOf[s].Stmts, s), s.Pos, fill)
}

func (t *tree) insertAfter(s *ir.Stmt, fill func(*ir.Builder)) {
	t.insert(t.blockOf[s], slices.Index(t.blockOf[s].Stmts, s)+1, s.Pos, fill)
}

// definedIn returns the block that defines v. For a constant that is the function's.
func (t *tree) definedIn(v *ir.Value) *ir.Block {
	switch {
	case v.Def != nil:
		return t.blockOf[v.Def]
	case v.IsConst():
		return t.body
	}
	return t.takenBy[v]
}

// parent returns the block around b, or nil.
func (t *tree) parent(b *ir.Block) *ir.Block { return t.blockOf[t.owner[b]] }

// within reports whether inner is outer, or is inside it.
func (t *tree) within(inner, outer *ir.Block) bool {
	for inner != nil && inner != outer {
		inner = t.parent(inner)
	}
	return inner != nil
}

// around returns the innermost block that holds both x, unless that is nil, and y.
func (t *tree) around(x, y *ir.Block) *ir.Block {
	for x != nil && !t.within(x, y) {
		y = t.parent(y)
	}
	return y
}

// path returns the branches and loops that hold inner and are inside outer, the outermost first.
func (t *tree) path(inner, outer *ir.Block) (path []*ir.Stmt) {
	for ; inner != outer; inner = t.parent(inner) {
		path = append(path, t.owner[inner])
	}
	slices.Reverse(path)
	return path
}

// loops returns the loops on the path.
func (t *tree) loops(inner, outer *ir.Block) []*ir.Stmt {
	return slices.DeleteFunc(t.path(inner, outer), func(s *ir.Stmt) bool { return !s.Op.IsLoop() })
}

// variesIn returns the test of whether the body of loop defines a value.
func (t *tree) variesIn(loop *ir.Stmt) func(*ir.Value) bool {
	return func(v *ir.Value) bool { return t.within(t.definedIn(v), loop.Body()) }
}

// slot returns the branch or loop that yields or carries v, and as which of its results.
func (t *tree) slot(v *ir.Value) (s *ir.Stmt, k int) {
	if v.Def != nil && len(v.Def.Blocks) > 0 {
		return v.Def, slices.Index(v.Def.Results, v)
	}
	if s = t.owner[t.takenBy[v]]; s != nil && slices.Contains(s.Carried(), v) {
		return s, slices.Index(s.Carried(), v)
	}
	return nil, 0
}

// sources returns the two values that may become the kth result of a branch or loop.
func sources(s *ir.Stmt, k int) [2]*ir.Value {
	if s.Op == ir.If {
		return [2]*ir.Value{s.Blocks[0].Yield[k], s.Blocks[1].Yield[k]}
	}
	return [2]*ir.Value{s.Inits()[k], s.Nexts()[k]}
}

// eachFlow calls flow for each way in which a branch or loop passes on a value unchanged.
func eachFlow(s *ir.Stmt, flow func(from, to *ir.Value)) {
	for k, result := range s.Results {
		to := result
		if s.Op.IsLoop() {
			to = s.Carried()[k]
			flow(to, result)
		}
		if s.Op == ir.While {
			flow(to, s.Test().Params[k])
		}
		for _, from := range sources(s, k) {
			flow(from, to)
		}
	}
}

// freeIn returns the scalars from outside that the blocks of s use.
func freeIn(s *ir.Stmt) []*ir.Value { return ir.Scalars((&ir.Stmt{Blocks: s.Blocks}).Free()) }

func accessesIn(b *ir.Block) []*ir.Stmt {
	return slices.DeleteFunc(slices.Collect(b.All()), func(s *ir.Stmt) bool { return !s.IsAccess() })
}

// isRegular reports whether a loop runs its whole range.
func isRegular(loop *ir.Stmt) bool { return loop.Op == ir.Loop && loop.Again() == ir.True }
