package raise

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A slot is a place that refers to a value.
type slot = **ir.Value

// A flow indexes how values move through a loop.
type flow struct {
	loop   *ir.Stmt
	uses   map[*ir.Value][]slot
	loopOf map[*ir.Value]*ir.Stmt // for the carried parameters of inner loops
}

func newFlow(loop *ir.Stmt) *flow {
	f := &flow{loop, map[*ir.Value][]slot{}, map[*ir.Value]*ir.Stmt{}}
	for use := range loop.Body().Uses() {
		f.uses[*use] = append(f.uses[*use], use)
	}
	for s := range loop.Body().All() {
		if s.Op.IsLoop() {
			for _, param := range s.Carried() {
				f.loopOf[param] = s
			}
		}
	}
	return f
}

// A junction is a point where control picks one of two values: a Select, a result of an If, or a value that an
// inner loop carries.
type junction struct {
	chooser  *ir.Value // the condition, for a Select
	stmt     *ir.Stmt
	arms     [2]slot
	mirrored *ir.Value // the parameter of a While's test that holds the same value
}

// junction returns the junction that defines v, if one does.
func (f *flow) junction(v *ir.Value) (junction, bool) {
	s, carried := f.loopOf[v]
	k := -1
	switch {
	case carried:
		k = slices.Index(s.Carried(), v)
	case v.Op() == ir.Select:
		return junction{chooser: v.Arg(0), arms: [2]slot{&v.Def.Args[1], &v.Def.Args[2]}}, true
	case v.Op() == ir.If:
		s, k = v.Def, slices.Index(v.Def.Results, v)
		return junction{stmt: s, arms: [2]slot{&s.Blocks[0].Yield[k], &s.Blocks[1].Yield[k]}}, true
	case v.Op().IsLoop() && v.Def != f.loop:
		s, k = v.Def, slices.Index(v.Def.Results, v)
	default:
		return junction{}, false
	}
	j := junction{stmt: s, arms: [2]slot{&s.Inits()[k], &s.Nexts()[k]}}
	if s.Op == ir.While {
		j.mirrored = s.Test().Params[k]
	}
	return j, true
}

// A chain is the values through which a carried scalar passes in one iteration, and the uses that pass it on.
type chain struct {
	*flow
	param   *ir.Value
	members map[*ir.Value]bool
	links   map[slot]bool
	derived map[*ir.Value]bool // caches derives
}

func (f *flow) chain(k int) *chain {
	param := f.loop.Carried()[k]
	return &chain{f, param, map[*ir.Value]bool{param: true}, map[slot]bool{}, map[*ir.Value]bool{param: true}}
}

// derives reports whether v may be computed from the chain's parameter.
func (c *chain) derives(v *ir.Value) bool {
	if known, ok := c.derived[v]; ok {
		return known
	}
	c.derived[v] = false
	if j, ok := c.junction(v); ok {
		c.derived[v] = c.derives(*j.arms[0]) // first, since an inner loop's next value leads back here
		c.derived[v] = c.derived[v] || c.derives(*j.arms[1])
	} else if v.Op().IsScalar() {
		c.derived[v] = slices.ContainsFunc(v.Def.Args, c.derives)
	}
	return c.derived[v]
}

// link adds a use to the chain, and reports whether its value is new to it.
func (c *chain) link(use slot) bool {
	isNew := !c.members[*use]
	c.links[use], c.members[*use] = true, true
	return isNew
}

// pass adds what else holds the chain's value at a junction.
func (c *chain) pass(j junction) {
	if j.mirrored != nil {
		c.members[j.mirrored] = true
	}
	if j.stmt != nil && j.stmt.Op.IsLoop() {
		k := slices.IndexFunc(j.stmt.Results, func(v *ir.Value) bool {
			other, _ := c.junction(v)
			return other.arms == j.arms
		})
		c.members[j.stmt.Carried()[k]], c.members[j.stmt.Results[k]] = true, true
	}
}

// isPrivate reports whether nothing but the chain's own links looks at its values.
func (c *chain) isPrivate() bool {
	for v := range c.members {
		if slices.ContainsFunc(c.uses[v], func(use slot) bool { return !c.links[use] }) {
			return false
		}
	}
	return true
}
