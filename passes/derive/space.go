package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A space is a memory together with all the pointers that may point into it.
type space struct {
	merged *space // the space that it has become part of

	// home is the innermost block that holds every use of it. Each run of that block has blocks of its own in the
	// space, so that to run it again makes the space again.
	home *ir.Block
}

func (s *space) find() *space {
	for s.merged != nil {
		s = s.merged
	}
	return s
}

// spaces are those of one function.
type spaces struct {
	pointers map[*ir.Value]*space
	memories map[*ir.Memory]*space
	contents map[*ir.Array]*space // what the pointers in an array point into
	arrays   []*ir.Array          // in the order of the text
}

func spaceIn[K comparable](m map[K]*space, key K) *space {
	if m[key] == nil {
		m[key] = &space{}
	}
	return m[key].find()
}

func (sp *spaces) ofPointer(p *ir.Value) *space  { return spaceIn(sp.pointers, p) }
func (sp *spaces) ofArray(a *ir.Array) *space    { return spaceIn(sp.memories, a.Memory) }
func (sp *spaces) ofContents(a *ir.Array) *space { return spaceIn(sp.contents, a) }

func isPointer(v *ir.Value) bool { return v.Type == ir.Ptr && !v.IsConst() }

func findSpaces(t *tree) *spaces {
	sp := &spaces{pointers: map[*ir.Value]*space{}, memories: map[*ir.Memory]*space{}, contents: map[*ir.Array]*space{}}
	join := func(p *ir.Value, s *space) {
		if isPointer(p) && sp.ofPointer(p) != s {
			sp.ofPointer(p).merged = s
		}
	}
	flow := func(from, to *ir.Value) {
		if isPointer(to) {
			join(from, sp.ofPointer(to))
		}
	}
	for s := range t.body.All() {
		switch {
		case s.IsAccess():
			array := arrayOf(s)
			if !slices.Contains(sp.arrays, array) {
				sp.arrays = append(sp.arrays, array)
			}
			join(s.Args[1], sp.ofArray(array))
			join(elementOf(s), sp.ofContents(array))
		case len(s.Blocks) > 0:
			eachFlow(s, flow)
		default:
			for _, arg := range s.Args {
				flow(arg, s.Result())
			}
		}
	}
	sp.findHomes(t)
	return sp
}

// elementOf returns the value that an access loads or stores.
func elementOf(access *ir.Stmt) *ir.Value {
	if access.Op == ir.Load {
		return access.Result()
	}
	return access.Args[3]
}

func (sp *spaces) findHomes(t *tree) {
	for p, s := range sp.pointers {
		s.find().home = t.around(s.find().home, t.definedIn(p))
	}
	for _, s := range accessesIn(t.body) {
		own := sp.ofArray(arrayOf(s))
		own.home = t.around(own.home, t.blockOf[s])
	}
	for changed := true; changed; {
		changed = false
		for _, array := range sp.arrays {
			held := sp.ofContents(array)
			if home := t.around(held.home, sp.ofArray(array).home); home != held.home {
				held.home, changed = home, true
			}
		}
	}
}

// reachable returns the arrays that some pointers lead to, at any depth.
func (sp *spaces) reachable(pointers []*ir.Value) (arrays []*ir.Array) {
	var queue []*space
	for _, p := range pointers {
		queue = append(queue, sp.ofPointer(p))
	}
	for k := 0; k < len(queue); k++ {
		for _, array := range sp.arrays {
			if sp.ofArray(array) == queue[k] && !slices.Contains(arrays, array) {
				arrays, queue = append(arrays, array), append(queue, sp.ofContents(array))
			}
		}
	}
	return arrays
}

// distinct reports whether two pointers that are both in scope must be to different blocks of a memory that is written.
func (t *tree) distinct(p, q *ir.Value) bool { return t.distinctGiven(p, q, map[[2]*ir.Value]bool{}) }

// distinctGiven works by induction on the iterations of loops, so that buffers which are swapped stay distinct.
func (t *tree) distinctGiven(p, q *ir.Value, given map[[2]*ir.Value]bool) bool {
	if p, q = p.Bare(), q.Bare(); t.birth(p) < t.birth(q) {
		p, q = q, p
	}
	isArgument := func(v *ir.Value) bool {
		return v.Op() == ir.Load && arrayOf(v.Def).Header && arrayOf(v.Def).Memory.Apart
	}
	switch {
	case p == q:
		return p.IsConst()
	case p.Op() == ir.Alloc, q.IsConst(), given[[2]*ir.Value{p, q}]:
		return true
	case isArgument(p) && isArgument(q):
		return arrayOf(p.Def) != arrayOf(q.Def)
	}
	s, k := t.slot(p)
	if s == nil {
		return false
	}
	given[[2]*ir.Value{p, q}] = true
	ps, qs := sources(s, k), [2]*ir.Value{q, q}
	if other, j := t.slot(q); other == s {
		qs = sources(s, j)
	}
	return t.distinctGiven(ps[0], qs[0], given) && t.distinctGiven(ps[1], qs[1], given)
}

// birth orders values that are in scope together by when they are defined.
func (t *tree) birth(v *ir.Value) int {
	if v.Def != nil {
		return t.order[v.Def]
	}
	if owner := t.owner[t.takenBy[v]]; owner != nil {
		return t.order[owner]
	}
	return -1
}
