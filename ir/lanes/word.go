package lanes

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A Word is the loads of narrow integers that lie within four bytes, the first and the last byte among them: the
// channels of a pixel, say, or neighbours in a loop that was unrolled. Each lane can load those bytes at once.
type Word struct {
	Loads []*ir.Stmt // in the order in which they run, with nothing between them that they could depend on
	start int64      // the displacement of the first byte
}

// Word returns the word that a Load belongs to, or nil.
func (sh *Shapes) Word(load *ir.Stmt) *Word { return sh.words[load] }

// Place returns how many bytes into the word one of its loads starts.
func (w *Word) Place(load *ir.Stmt) int64 { return displacement(load) - w.start }

// findWords looks at each stretch of loads and arithmetic in b, and in the blocks inside it.
func (sh *Shapes) findWords(b *ir.Block) {
	var loads []*ir.Stmt
	for _, s := range b.Stmts {
		switch {
		case s.Op == ir.Load:
			t, address := s.Result().Type, sh.Address(s)
			if t.IsInteger() && t.Size() < WordBytes && address.Kind != Uniform && max(address.Stride, -address.Stride) != elementSize(s) && sh.runs[s] == nil {
				loads = append(loads, s)
			}
		case !s.Op.IsScalar() && s.Op != ir.Window:
			sh.groupWords(loads)
			loads = nil
			for _, inner := range s.Blocks {
				sh.findWords(inner)
			}
		}
	}
	sh.groupWords(loads)
}

// groupWords makes words of some loads, from the lowest address up.
func (sh *Shapes) groupWords(loads []*ir.Stmt) {
	sums := map[*ir.Stmt]Sum{}
	for _, s := range loads {
		sums[s] = Split(s.Args[2])
	}
	byAddress := func(a, b *ir.Stmt) int { return cmp.Compare(sums[a].Constant, sums[b].Constant) }
	for _, first := range slices.SortedStableFunc(slices.Values(loads), byAddress) {
		w, reach := &Word{start: sums[first].Constant}, int64(0)
		for _, s := range loads {
			if place := sums[s].Constant - w.start; sh.words[s] == nil && 0 <= place && place <= WordBytes-elementSize(s) &&
				s.Args[1] == first.Args[1] && (s.Flags^first.Flags)&ir.Vouched == 0 && slices.Equal(sums[s].Terms, sums[first].Terms) {
				w.Loads, reach = append(w.Loads, s), max(reach, place+elementSize(s))
			}
		}
		if reach == WordBytes && sh.words[first] == nil {
			for _, s := range w.Loads {
				sh.words[s] = w
			}
		}
	}
}
