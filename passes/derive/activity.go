package derive

import (
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// An analysis is what is known of a function that is to be differentiated.
type analysis struct {
	*tree
	*spaces
	polys *poly.Table

	nodes    map[*ir.Array]*ir.Value // stands for an array and its twins in the graph of values
	isLoaded map[*ir.Array]bool
	active   map[*ir.Value]bool
	users    map[*ir.Value]int // how many times a value passes its derivative to an active one

	rows map[[2]*ir.Stmt]*ir.Stmt // what rowOf has found, since it is asked for each pair of accesses
}

// analyse finds the values that lie between the seeds and the outcome. That is what f yields, the operands of each
// TangentOf, and what the parameters in outputs reach.
func analyse(f *ir.Func, seeds, outputs []int) *analysis {
	t := newTree(f.Body)
	a := &analysis{tree: t, spaces: findSpaces(t), polys: poly.NewTable(), nodes: map[*ir.Array]*ir.Value{}}
	a.isLoaded, a.rows = map[*ir.Array]bool{}, map[[2]*ir.Stmt]*ir.Stmt{}
	for _, array := range (&ir.Stmt{Blocks: []*ir.Block{f.Body}}).Reads() {
		a.isLoaded[array] = true
	}
	var shared []*ir.Array
	for _, array := range a.arrays {
		a.nodes[array] = &ir.Value{Type: array.Elem}
		if k := slices.IndexFunc(shared, func(other *ir.Array) bool { return ir.Twins(array, other) }); k >= 0 {
			a.nodes[array] = a.nodes[shared[k]]
		}
		shared = append(shared, array)
	}
	floatsFrom := func(params []int) (nodes []*ir.Value) {
		for _, array := range a.reachable(a.params(params)) {
			if array.Elem.IsFloat() {
				nodes = append(nodes, a.nodes[array])
			}
		}
		return nodes
	}

	outcome := append(ir.Scalars(f.Body.Yield), floatsFrom(outputs)...)
	feeds, fedBy := map[*ir.Value][]*ir.Value{}, map[*ir.Value][]*ir.Value{}
	for s := range f.Body.All() {
		if s.Op == ir.Lib && s.Text == TangentOf {
			outcome = append(outcome, s.Args[0])
			continue
		}
		a.eachEdge(s, func(from, to *ir.Value) { feeds[from], fedBy[to] = append(feeds[from], to), append(fedBy[to], from) })
	}
	varied, useful := closure(floatsFrom(seeds), feeds), closure(outcome, fedBy)
	a.active, a.users = map[*ir.Value]bool{}, map[*ir.Value]int{}
	for v := range varied {
		a.active[v] = useful[v]
		for _, to := range feeds[v] {
			if useful[to] {
				a.users[v]++
			}
		}
	}
	for _, v := range outcome {
		a.users[v]++
	}
	return a
}

func (a *analysis) params(positions []int) (params []*ir.Value) {
	for _, k := range positions {
		params = append(params, a.body.Params[k])
	}
	return params
}

// eachEdge calls edge for each way in which s passes on a change. Integers are included, since they may hold the bits
// of a float.
func (a *analysis) eachEdge(s *ir.Stmt, edge func(from, to *ir.Value)) {
	switch {
	case s.Op == ir.Load:
		edge(a.nodes[arrayOf(s)], s.Result())
	case s.Op == ir.Store:
		edge(s.Args[3], a.nodes[arrayOf(s)])
	case len(s.Blocks) > 0:
		eachFlow(s, edge)
	case s.Op == ir.Check:
		edge(s.Args[1], s.Result())
	case s.Op.IsScalar() && !isStep(s):
		for _, arg := range s.Args {
			edge(arg, s.Result())
		}
	}
}

func closure(from []*ir.Value, edges map[*ir.Value][]*ir.Value) map[*ir.Value]bool {
	reached := map[*ir.Value]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; !reached[v] && !v.IsConst() {
			reached[v], queue = true, append(queue, edges[v]...)
		}
	}
	return reached
}

// isActive reports whether a derivative flows through an array.
func (a *analysis) isActive(array *ir.Array) bool { return a.active[a.nodes[array]] }

// mayAlias reports whether two accesses are to one array, or to twins.
func (a *analysis) mayAlias(x, y *ir.Stmt) bool { return a.nodes[arrayOf(x)] == a.nodes[arrayOf(y)] }

// isLocal reports whether each run of b has its own copy of what an access touches.
func (a *analysis) isLocal(access *ir.Stmt, b *ir.Block) bool {
	return a.within(a.ofArray(arrayOf(access)).home, b)
}

// involves reports whether a derivative flows through s.
func (a *analysis) involves(s *ir.Stmt) bool {
	for inner := range s.All() {
		if inner.IsAccess() && a.isActive(arrayOf(inner)) || len(a.actives(inner.Results)) > 0 {
			return true
		}
	}
	return false
}

func (a *analysis) actives(values []*ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v *ir.Value) bool { return !a.active[v] })
}

// checkRules declines a function in which a derivative would be lost.
func (a *analysis) checkRules() error {
	for s := range a.body.All() {
		switch {
		case len(a.actives(s.Results)) == 0:
		case s.Op == ir.Bitcast:
			return &ir.Declined{Pos: s.Pos, Reason: fmt.Sprintf("the result depends on the bits of the float at %s", s.Pos)}
		case s.Op == ir.Lib && libraryRules[s.Text] == nil:
			return &ir.Declined{Pos: s.Pos, Reason: fmt.Sprintf("%s at %s has no known derivative", s.Text, s.Pos)}
		}
	}
	return nil
}
