package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/simplify"
)

// A loop that appends to a slice is lowered twice when it can be. A rehearsal, without stores, counts the elements.
// Then room is made once, and in the real loop an append is only a store and an addition. That is a map if it is
// unconditional, and otherwise a filter, and either can be parallel.

// maxRehearsal is the most operations that counting may take, per iteration.
const maxRehearsal = 48

// A rehearsal is a lowering that drops stores.
type rehearsal struct {
	counted   []*ast.CallExpr // the appends that it counts
	appends   int             // how often one of those was lowered
	appending bool            // one is being lowered

	appended, stored []*ir.Array // by those, and by anything else
}

func (r *rehearsal) drop(array *ir.Array) {
	if r.appending {
		r.appended = append(r.appended, array)
	} else {
		r.stored = append(r.stored, array)
	}
}

func (l *lowerer) appendBuiltin(e *ast.CallExpr) value {
	elem, r := referent(l.typeOf(e)), l.reference(e.Args[0])
	var values []value
	var spread reference
	added := ir.Int64(int64(len(e.Args) - 1))
	if e.Ellipsis.IsValid() {
		spread = l.reference(e.Args[1])
		added = spread.len()
	} else {
		for _, arg := range e.Args[1:] {
			values = append(values, l.expr(arg))
		}
	}
	if c := l.frame.collections[e]; c != nil {
		c.add(l, elem, values[0])
		return r
	}
	if !slices.Contains(l.frame.reserved, e) {
		r = l.reserve(r, elem, added)
	} else if run := l.rehearsal; run != nil && slices.Contains(run.counted, e) {
		run.appends, run.appending = run.appends+1, true
		defer func() { run.appending = false }()
	}
	if e.Ellipsis.IsValid() {
		spread = l.detached(spread, r, elem, added)
		l.requireApart(r, spread, "the append")
		l.copyElements(r, r.len(), spread, elem, added)
	}
	for k, v := range values {
		l.element(r, elem, l.b.Op(ir.Add, r.len(), ir.Int64(int64(k)))).store(l, v)
	}
	r.view[lenField] = l.b.Op(ir.Add, r.len(), added)
	return r
}

// hasNoRoom reports whether r is known to be nil, or new and without capacity.
func hasNoRoom(r reference) bool {
	data := r.view[dataField]
	return r.cap() == ir.Int64(0) && (data.IsConst() || data.Op() == ir.Alloc)
}

// withMemory gives a nil slice a memory to grow into.
func (l *lowerer) withMemory(r reference, elem types.Type, name string) reference {
	if r.memory == nil {
		r.target = target{l.newMemory(name), 0, l.sizeOf(elem)}
	}
	return r
}

// reserve returns r with room for n more elements, which the caller must then write.
func (l *lowerer) reserve(r reference, elem types.Type, n *ir.Value) reference {
	r = l.withMemory(r, elem, "a new slice")
	if r.column != 0 || r.stride != l.sizeOf(elem) {
		l.decline("the append", "is to an array inside a struct")
	}
	if hasNoRoom(r) {
		grown := l.allocate(r.memory, elem, n, n)
		data := grown.view[dataField]
		if isPlain(elem) && l.isDense(elem) {
			data.Def.Flags |= ir.Uninit
		}
		if r.view[dataField].IsConst() {
			grown.view[dataField] = l.b.Op(ir.Select, l.b.Op(ir.Eq, n, ir.Int64(0)), ir.Zero(ir.Ptr), data)
		}
		grown.view[lenField] = ir.Int64(0)
		return grown
	}
	r.widen()
	result, need := l.newPlace("", types.NewSlice(elem), r), l.b.Op(ir.Add, r.len(), n)
	l.when(l.b.Op(ir.Lt, r.cap(), need), func() {
		grown := l.allocate(r.memory, elem, r.len(), l.b.Op(ir.Max, need, l.b.Op(ir.Mul, r.cap(), ir.Int64(2))))
		grown.view[countField] = grown.cap()
		if move := l.copyElements(grown, ir.Int64(0), r, elem, r.len()); l.scope.innermostLoop() != nil {
			move.Flags |= ir.Sequential // it is rare, and not worth a kernel
		}
		result.store(l, grown)
	})
	return result.load(l).(reference)
}

// isDense reports whether the scalars of a plain type fill it, without padding.
func (l *lowerer) isDense(t types.Type) bool {
	size := int64(0)
	for _, v := range flatten(nil, zeroOf(t)) {
		size += int64(v.Type.Size())
	}
	return size == l.sizeOf(t)
}

// An appended is a variable from outside a loop that holds v = append(v, ...).
type appended struct {
	place  *referencePlace
	calls  []*ast.CallExpr
	single bool // each call adds one element
}

// appendedIn finds the variables that a loop appends to, and how many loops deep it does so at most.
func (l *lowerer) appendedIn(loop ast.Stmt) (found []*appended, depth int) {
	ast.PreorderStack(loop, nil, func(node ast.Node, stack []ast.Node) bool {
		v, call := l.selfAppend(node)
		if v == nil || v.Pos() > loop.Pos() && v.Pos() < loop.End() || slices.Contains(l.frame.reserved, call) {
			return !isLiteral(node)
		}
		place, ok := l.variable(v).(*referencePlace)
		if !ok {
			return true
		}
		at := slices.IndexFunc(found, func(a *appended) bool { return a.place == place })
		if at < 0 {
			at, found = len(found), append(found, &appended{place: place, single: true})
		}
		a := found[at]
		a.calls, a.single = append(a.calls, call), a.single && len(call.Args) == 2 && !call.Ellipsis.IsValid()
		depth = max(depth, len(slices.DeleteFunc(slices.Clone(stack), func(n ast.Node) bool { return !load.IsLoop(n) })))
		return true
	})
	return found, depth
}

// selfAppend recognises v = append(v, ...).
func (l *lowerer) selfAppend(node ast.Node) (*types.Var, *ast.CallExpr) {
	s, ok := node.(*ast.AssignStmt)
	if !ok || s.Tok != token.ASSIGN || len(s.Lhs) != 1 {
		return nil, nil
	}
	object := func(e ast.Expr) types.Object {
		id, _ := e.(*ast.Ident)
		return l.Info.Uses[id]
	}
	call, isCall := s.Rhs[0].(*ast.CallExpr)
	v, isVar := object(s.Lhs[0]).(*types.Var)
	if !isCall || !isVar || object(call.Fun) != types.Universe.Lookup("append") || object(call.Args[0]) != v {
		return nil, nil
	}
	return v, call
}

// withRoom lowers a loop, first making room for what it appends if that can be counted cheaply.
func (l *lowerer) withRoom(loop ast.Stmt, lower func()) {
	variables, depth := l.appendedIn(loop)
	variables = slices.DeleteFunc(variables, func(a *appended) bool {
		return !a.single && !hasNoRoom(a.place.load(l).(reference)) // which appends fit the spare room would show
	})
	if len(variables) == 0 || l.rehearsal != nil {
		lower()
		return
	}
	outer := l.frame.reserved
	defer func() { l.frame.reserved = outer }()
	for _, a := range variables {
		l.frame.reserved = slices.Concat(l.frame.reserved, a.calls)
	}
	lengths, isMap := l.rehearse(loop, variables, depth, lower)
	if lengths == nil {
		if l.frame.reserved = outer; !isMap || !l.collect(loop, variables[0], lower) {
			lower()
		}
		return
	}
	var before []reference
	for k, a := range variables {
		old := a.place.load(l).(reference)
		before = append(before, old)
		a.place.store(l, l.reserve(old, a.place.elem, l.b.Op(ir.Sub, lengths[k], old.len())))
	}
	lower()
	for k, a := range variables {
		l.fillSpareRoom(before[k], a.place.load(l).(reference), a.place.elem)
	}
}

// rehearse returns the lengths that the variables will have after the loop. If those take too long to find, it
// reports whether the loop would be a map, were one variable appended to afterwards.
func (l *lowerer) rehearse(loop ast.Stmt, variables []*appended, depth int, lower func()) (lengths []*ir.Value, isMap bool) {
	r, block := &rehearsal{}, &ir.Block{}
	hasRoom := false
	for _, a := range variables {
		r.counted, hasRoom = append(r.counted, a.calls...), hasRoom || !hasNoRoom(a.place.load(l).(reference))
	}
	touches := func() (n int) {
		for _, a := range variables {
			n += a.place.touches
		}
		return n
	}
	l.rehearsal = r
	otherUses := -touches()
	l.within(newScope(l.scope), block, func() {
		lower()
		otherUses += touches() - 2*r.appends // each append loads its variable and stores it
		for _, a := range variables {
			block.Yield = append(block.Yield, a.place.load(l).(reference).len())
		}
	})
	l.rehearsal = nil
	whole := &ir.Stmt{Blocks: []*ir.Block{block}}
	if otherUses > 0 || ir.MayMeet(r.appended, whole.Reads()) {
		return nil, false
	}
	// Spare room may be written after the loop, so nothing else in the loop may write there.
	if hasRoom && (len(variables) > 1 || ir.MayMeet(r.stored, r.appended)) {
		return nil, false
	}
	// The real loop repeats every check. But one may be all that ends a loop, unless it walks a slice.
	if s, ok := loop.(*ast.RangeStmt); ok && depth == 1 && is[*types.Slice](l.typeOf(s.X)) {
		simplify.KeepOnlyResults(block)
	} else if limit := l.likelyLimit(loop); limit != nil && depth == 1 {
		simplify.KeepOnlyResults(block)
		limitIterations(block, limit)
	}
	if ir.MayMeet(r.stored, whole.Reads()) {
		return nil, false
	}
	count, _ := ir.Enclose(block, "count", ir.Plain, l.b.Pos)
	simplify.Func(count)
	if operations, loops := weigh(count.Body); operations > maxRehearsal || loops > depth || !count.Body.IsReproducible() {
		return nil, len(variables) == 1 && depth == 1 && onlyCounts(count.Body)
	}
	if s, ok := loop.(*ast.RangeStmt); ok && hasRoom && depth == 1 && len(r.counted) == 1 && is[*types.Slice](l.typeOf(s.X)) && !l.holdsCall(s.X) && !isPlainCount(count.Body) {
		// With room for an element from every iteration, there is no need to count.
		v := variables[0].place.load(l).(reference)
		return l.b.If(l.b.Op(ir.Le, l.reference(s.X).len(), l.b.Op(ir.Sub, v.cap(), v.len())),
			func(*ir.Builder) []*ir.Value { return []*ir.Value{v.len()} },
			func(b *ir.Builder) []*ir.Value {
				b.Block.Stmts = block.Stmts
				return block.Yield
			}), false
	}
	l.b.Block.Stmts = append(l.b.Block.Stmts, block.Stmts...)
	return block.Yield, false
}

// isPlainCount reports whether a rehearsal has no branch, and so will be replaced by a formula.
func isPlainCount(b *ir.Block) bool { return !b.Contains(ir.If) && !b.Contains(ir.Select) }

// likelyLimit returns one more than the length that a for statement's condition compares with, or nil.
func (l *lowerer) likelyLimit(loop ast.Stmt) *ir.Value {
	s, ok := loop.(*ast.ForStmt)
	if !ok || !l.user.ColdPaths || s.Post == nil {
		return nil
	}
	if _, byOne := s.Post.(*ast.IncDecStmt); byOne {
		return nil // its rehearsal is a plain count, which a check would keep from being closed
	}
	test, ok := s.Cond.(*ast.BinaryExpr)
	if !ok || l.measured(test.Y) == nil {
		return nil
	}
	if r, ok := l.variable(l.measured(test.Y)).load(l).(reference); ok {
		return l.b.Op(ir.Add, r.len(), ir.Int64(1))
	}
	return nil
}

// limitIterations makes it a cold path for a While of b to run more often than limit.
func limitIterations(b *ir.Block, limit *ir.Value) {
	for _, loop := range b.Stmts {
		if loop.Op == ir.While {
			count, _ := loop.Carry(ir.Int64(0))
			body := &ir.Builder{Block: loop.Body(), Pos: loop.Pos}
			body.Check(body.Op(ir.Lt, count, limit), ir.True, ir.ColdFault)
			loop.Nexts()[len(loop.Results)-1] = body.Op(ir.Add, count, ir.Int64(1))
		}
	}
}

// onlyCounts reports whether the loops of b run to their ends, and carry nothing but a length and their own counters.
func onlyCounts(b *ir.Block) bool {
	return !slices.ContainsFunc(b.Stmts, func(s *ir.Stmt) bool {
		carried := len(ir.Scalars(s.Results))
		return s.Op.IsLoop() && (s.Again() != ir.True || carried > 2 || carried > 1 && s.Op != ir.While)
	})
}

func weigh(b *ir.Block) (operations, loops int) {
	for s := range b.All() {
		if s.Op == ir.Window || s.Op == ir.Convert {
			continue
		}
		operations++
		switch {
		case operations > maxRehearsal:
			return operations, loops
		case s.Op == ir.Lib || s.Op == ir.Alloc:
			operations += maxRehearsal
		case (s.Op == ir.Div || s.Op == ir.Rem) && !s.Args[1].IsConst():
			operations += maxRehearsal
		case s.Op.IsLoop():
			loops++
			if !onlyAdds(s) { // so counting cannot be shared among cores
				operations += maxRehearsal
			}
		case s.Op == ir.Call:
			inner, innerLoops := weigh(s.Callee.Body)
			operations, loops = operations+inner, loops+innerLoops
		}
	}
	return operations, loops
}

// onlyAdds reports whether a loop uses what it carries to compute the next values only by adding to it.
func onlyAdds(loop *ir.Stmt) bool {
	for k, next := range loop.Nexts() {
		stepped := next.Op() == ir.Add && slices.ContainsFunc(next.Def.Args, func(v *ir.Value) bool {
			return v == loop.Carried()[k] || v.Op() == ir.Add || v.Op() == ir.Check || v.Op() == ir.Select
		})
		if next.Op().IsScalar() && next.Op() != ir.Select && next.Type != ir.Bool && !stepped {
			return false
		}
	}
	return true
}

// fillSpareRoom makes the writes that the source makes to a slice's spare capacity before it outgrows it.
func (l *lowerer) fillSpareRoom(old, now reference, elem types.Type) {
	if hasNoRoom(old) {
		return
	}
	old.widen()
	l.when(l.b.Op(ir.Lt, old.cap(), now.len()), func() {
		loop := l.copyElements(old, ir.Int64(0), now, elem, old.cap())
		loop.Args[0], loop.Flags = old.len(), loop.Flags|ir.Sequential|ir.Rare
	})
}
