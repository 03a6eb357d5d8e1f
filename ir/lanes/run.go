package lanes

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A Run is the stores that together write all of one element in each iteration, such as a byte or the fields of a
// struct, so that a gang writes a range of memory without gaps. Whole registers can then be stored. If the stores copy
// another such range or write uniform values, the fields may be anything; otherwise they must be woven together.
type Run struct {
	Stride int64
	Stores []*ir.Stmt // in order of address
	Loads  []*ir.Stmt // what each of them copies; nil for a fill
	Woven  bool       // the values are computed
	Last   *ir.Stmt   // the store that runs last; no other access comes between those of the run
}

// longestElement is the most bytes that an iteration of a run may write.
const longestElement = 64

// Run returns the run that a Load or Store belongs to, or nil.
func (sh *Shapes) Run(s *ir.Stmt) *Run { return sh.runs[s] }

// findRuns looks at the outermost block of the body, where no lane is inactive except in the tail.
func (sh *Shapes) findRuns(body *ir.Block) {
	accesses := slices.DeleteFunc(slices.Clone(body.Stmts), func(s *ir.Stmt) bool { return !s.IsAccess() && s.Blocks == nil })
	for i, s := range accesses {
		if s.Op != ir.Store || sh.runs[s] != nil {
			continue
		}
		r := sh.runFrom(accesses[i:])
		if r == nil {
			continue
		}
		members, end := slices.Concat(r.Stores, r.Loads), 1+slices.Index(accesses, r.Last)
		if end < len(members) || slices.ContainsFunc(accesses[end-len(members):end], func(s *ir.Stmt) bool { return !slices.Contains(members, s) }) {
			continue
		}
		for _, member := range members {
			sh.runs[member] = r
		}
	}
}

// runFrom returns the run whose earliest store starts stmts, or nil.
func (sh *Shapes) runFrom(stmts []*ir.Stmt) *Run {
	first := stmts[0]
	r := &Run{Stride: sh.Address(first).Stride}
	if r.Stride <= 0 || r.Stride > longestElement || r.Stride >= 4 && r.Stride == elementSize(first) {
		return nil
	}
	for _, s := range stmts {
		if s.Op == ir.Store && sameButConstant(s, first) {
			r.Stores, r.Last = append(r.Stores, s), s
		}
	}
	slices.SortStableFunc(r.Stores, func(a, b *ir.Stmt) int { return cmp.Compare(displacement(a), displacement(b)) })
	if !sh.tiles(r.Stores, r.Stride) {
		return nil
	}
	for _, s := range r.Stores {
		switch x := s.Args[3]; {
		case sh.Uniform(x):
		case x.Op() == ir.Load:
			r.Loads = append(r.Loads, x.Def)
		default:
			r.Woven = true
		}
	}
	if r.Woven || r.Loads != nil && (len(r.Loads) != len(r.Stores) || !sh.tiles(r.Loads, r.Stride)) {
		if r.Woven, r.Loads = true, nil; !r.canWeave() {
			return nil
		}
	}
	return r
}

// canWeave reports whether the fields are numbers that fill a word or half of one, or a few wide ones of one size.
func (r *Run) canWeave() bool {
	size := elementSize(r.Stores[0])
	if len(r.Stores) < 2 || len(r.Stores) > 4 || slices.ContainsFunc(r.Stores, func(s *ir.Stmt) bool {
		t := s.Args[3].Type
		return !t.IsInteger() && !t.IsFloat() || r.Stride > WordBytes && elementSize(s) != size
	}) {
		return false
	}
	return r.Stride == 2 || r.Stride == WordBytes || size == 4 || size == 8 && len(r.Stores) == 2
}

// tiles reports whether accesses, in their order, cover one stride of memory. Each must be aligned within it.
func (sh *Shapes) tiles(accesses []*ir.Stmt, stride int64) bool {
	first, covered := accesses[0], int64(0)
	for _, s := range accesses {
		size := elementSize(s)
		if !sameButConstant(s, first) || displacement(s) != displacement(first)+covered || covered%size != 0 || stride%size != 0 {
			return false
		}
		covered += size
	}
	return covered == stride && sh.Address(first).Stride == stride
}

func elementSize(access *ir.Stmt) int64 { return int64(access.Args[0].Array.Elem.Size()) }

func displacement(access *ir.Stmt) int64 { return Split(access.Args[2]).Constant }

// sameButConstant reports whether the addresses of two accesses differ by their displacements alone.
func sameButConstant(a, b *ir.Stmt) bool {
	return a.Args[1] == b.Args[1] && slices.Equal(Split(a.Args[2]).Terms, Split(b.Args[2]).Terms)
}
