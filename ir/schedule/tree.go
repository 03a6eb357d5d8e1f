package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// A Tree orders the instances of some statements. It is a *Band, a Sequence or a Leaf.
type Tree interface {
	// Statements returns the statements at the leaves, as places in Scop.Statements.
	Statements() []int
}

// A Leaf is a statement, of which the loops above leave at most one instance.
type Leaf int

// A Sequence runs its children one after the other.
type Sequence []Tree

// A Band is perfectly nested loops that are permutable: no dependence that the loops above leave open goes backwards
// along any of them. So they can be tiled.
type Band struct {
	Members []Member // outermost first
	// Wave, if above one, makes the first loop run over the sum of that many members. See [Band.Wavefront].
	Wave  int
	Child Tree
}

// A Member is one loop of a band. An instance of statement s runs in its iteration floor(Rows[s] / Size).
type Member struct {
	Rows []affine.Expr // by place in Scop.Statements, over that statement's indices
	Size int64         // above one for a loop over tiles
	// Coincident says that every dependence that reaches the band stays within one iteration, so that the loop is
	// parallel wherever in the band it stands.
	Coincident bool
	InTile     bool // it runs within a tile of its own rows, and so is short
}

// Statements returns the one statement.
func (l Leaf) Statements() []int { return []int{int(l)} }

// Statements returns those of the band's child.
func (b *Band) Statements() []int { return b.Child.Statements() }

// Statements returns those of each child in turn.
func (s Sequence) Statements() (all []int) {
	for _, child := range s {
		all = append(all, child.Statements()...)
	}
	return all
}

// sequenceOf returns the trees in order, with no Sequence of one child or directly in another.
func sequenceOf(trees []Tree) Tree {
	var flat Sequence
	for _, t := range trees {
		if s, ok := t.(Sequence); ok {
			flat = append(flat, s...)
		} else {
			flat = append(flat, t)
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return flat
}

// restrict returns a copy of t with only the given statements, of which t must have some.
func restrict(t Tree, statements []int) Tree {
	switch t := t.(type) {
	case *Band:
		return &Band{slices.Clone(t.Members), t.Wave, restrict(t.Child, statements)}
	case Sequence:
		var kept []Tree
		for _, child := range t {
			if slices.ContainsFunc(child.Statements(), func(s int) bool { return slices.Contains(statements, s) }) {
				kept = append(kept, restrict(child, statements))
			}
		}
		return sequenceOf(kept)
	}
	return t
}
