package grid

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

const (
	maxOperands = 2  // on each side, for the tiles to fit in shared memory
	maxSteps    = 12 // statements, each of which a thread repeats for all its totals
	maxFinish   = 60 // likewise, for what stands around the fold
)

// A Product is a grid that holds a contraction: for each row i and column j it folds, over k, a function of left
// operands that do not depend on j and right operands that do not depend on i.
type Product struct {
	Loops             []*ir.Stmt // of the grid
	Row, Column, Fold *ir.Stmt
	Batch             []*ir.Stmt  // the other loops of the grid, for each point of which there is a product
	Conditions        []*ir.Value // from outside the grid; the fold runs only if they all hold
	Left, Right       []*ir.Value
	Steps             []*ir.Stmt // what the fold computes from the operands

	line []*ir.Stmt // what precedes the fold in one iteration of the grid, and then the fold's body
	uses map[*ir.Value]reach
}

// A reach is the set of things that a value is computed from.
type reach uint8

const (
	row reach = 1 << iota
	column
	step
	opaque // the total, or something else that cannot be computed apart
)

// ProductOf recognises a grid as a product, or returns nil. The operands are read ahead of time, so they must also be
// kept apart from their twins that the grid writes.
func ProductOf(outer *ir.Stmt) *Product {
	loops := Loops(outer)
	for _, rows := range slices.Backward(loops[:len(loops)-1]) {
		if p := productOver(loops, rows); p != nil {
			return p
		}
	}
	return nil
}

// productOver tries one loop of a grid as the rows. The innermost is the columns.
func productOver(loops []*ir.Stmt, rows *ir.Stmt) *Product {
	outer, last := loops[0], len(loops)-1
	p := &Product{Loops: loops, Row: rows, Column: loops[last], uses: map[*ir.Value]reach{}}
	p.Batch = slices.DeleteFunc(slices.Clone(loops[:last]), func(s *ir.Stmt) bool { return s == rows })
	for s := range p.Column.Body().All() {
		if s.Op.IsLoop() && p.Fold != nil || s.Fold != 0 {
			return nil
		} else if s.Op.IsLoop() {
			p.Fold = s
		}
	}
	inside := outer.Inside()
	if f := p.Fold; f == nil || !IsMap(outer) || !f.Op.IsCounted() || f.Again() != ir.True || f.Flags&ir.Prefix != 0 || len(f.Results) != 1 ||
		inside[f.Lo()] || inside[f.Hi()] || !f.Results[0].Type.IsNumber() || outer.Body().Size()-f.Body().Size() > maxFinish {
		return nil
	}
	p.uses[p.Row.Index()], p.uses[p.Column.Index()], p.uses[p.Fold.Index()], p.uses[p.Fold.Carried()[0]] = row, column, step, opaque
	if !p.descend(outer.Body(), inside) || !p.trace() || !p.separate(p.Fold.Nexts()[0]) || p.uses[p.Fold.Inits()[0]]&opaque != 0 {
		return nil
	}
	if len(p.Left) > maxOperands || len(p.Right) > maxOperands || len(p.Steps) > maxSteps ||
		p.reachOf(p.Left) != row|step || p.reachOf(p.Right) != column|step {
		return nil
	}
	return p
}

// descend collects the line of statements that leads to the end of the fold's body.
func (p *Product) descend(b *ir.Block, inside map[*ir.Value]bool) bool {
	for _, s := range b.Stmts {
		switch {
		case s == p.Fold:
			p.line = append(p.line, s.Body().Stmts...)
			return !slices.ContainsFunc(s.Body().Stmts, func(s *ir.Stmt) bool { return !s.Repeatable() })
		case s.Flags&ir.Grid != 0:
			return p.descend(s.Body(), inside)
		case s.Op == ir.If && s.Blocks[0].HasLoop():
			p.Conditions = append(p.Conditions, s.Args[0])
			return !inside[s.Args[0]] && p.descend(s.Blocks[0], inside)
		case !s.Repeatable() && s.Op != ir.Store:
			return false
		}
		p.line = append(p.line, s)
	}
	return false
}

// trace finds what each value of the line is computed from. It reports whether the checks can all be made apart.
func (p *Product) trace() bool {
	written, stored := p.Loops[0].Writes(), false
	for _, s := range p.line {
		if s.Op == ir.Store {
			stored = true
			continue
		}
		uses := p.reachOf(ir.Scalars(s.Args))
		if s.Op == ir.Load && slices.Contains(written, s.Args[0].Array) {
			// Only the thread that owns a total may read what the grid writes, and only before anything is stored.
			if uses |= row | column; stored || slices.Contains(p.Fold.Body().Stmts, s) {
				uses |= opaque
			}
		}
		p.uses[s.Result()] = uses
		inFold := slices.Contains(p.Fold.Body().Stmts, s)
		if s.Op == ir.Check && (uses&opaque != 0 || inFold && uses&(row|column) == row|column) {
			return false
		}
	}
	return true
}

func (p *Product) reachOf(values []*ir.Value) (all reach) {
	for _, v := range values {
		all |= p.uses[v]
	}
	return all
}

// separate sorts what v is computed from into steps and operands, and reports whether it could.
func (p *Product) separate(v *ir.Value) bool {
	uses, inGrid := p.uses[v]
	switch {
	case !inGrid, v == p.Fold.Carried()[0], slices.Contains(p.Steps, v.Def), slices.Contains(p.Left, v), slices.Contains(p.Right, v):
		return true
	case uses&(column|opaque) == 0:
		p.Left = append(p.Left, v)
		return v.Type.IsNumber()
	case uses&(row|opaque) == 0:
		p.Right = append(p.Right, v)
		return v.Type.IsNumber()
	case !v.Op().IsScalar() || v.Op() == ir.Lib || !v.Def.Speculable(): // a step also runs on padding
		return false
	}
	for _, arg := range v.Def.Args {
		if !p.separate(arg) {
			return false
		}
	}
	p.Steps = append(p.Steps, v.Def)
	return true
}

// LeftStmts returns the statements that compute the left operands, with every check that they might rely on.
func (p *Product) LeftStmts() []*ir.Stmt { return p.cut(p.Left, column) }

// RightStmts is like LeftStmts.
func (p *Product) RightStmts() []*ir.Stmt { return p.cut(p.Right, row) }

// StartStmts is like LeftStmts, for what a total starts as.
func (p *Product) StartStmts() []*ir.Stmt { return p.cut(p.Fold.Inits(), step) }

func (p *Product) cut(values []*ir.Value, without reach) (stmts []*ir.Stmt) {
	needed := map[*ir.Value]bool{}
	for _, v := range values {
		needed[v] = true
	}
	for _, s := range slices.Backward(p.line) {
		if v := s.Result(); needed[v] || s.Op == ir.Check && p.uses[v]&without == 0 {
			stmts = append(stmts, s)
			for _, arg := range ir.Scalars(s.Args) {
				needed[arg] = true
			}
		}
	}
	slices.Reverse(stmts)
	return stmts
}

// PerThread is the side of the square of totals that one thread keeps.
func (p *Product) PerThread() int64 {
	isLarge := func(v *ir.Value) bool { return v.Type.Size() > 4 }
	if all := slices.Concat(p.Left, p.Right, p.Fold.Results); len(all) > 3 || slices.ContainsFunc(all, isLarge) {
		return 4
	}
	return 8
}

// Side is the number of rows, and of columns, of the tile that one block takes.
func (p *Product) Side() int64 { return 16 * p.PerThread() }
