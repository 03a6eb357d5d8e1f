package lower

import (
	"go/ast"
	"go/types"

	"github.com/futgen/futgen/ir"
)

// A tail may run the source's goroutines on the spot, which is one of the orders that Go allows, and share their
// loops among cores itself. It does so only where a loop in them calls a function that was passed as an argument:
// such a loop cannot be compiled where it stands.

// A fork is a go statement that is being lowered.
type fork struct {
	around      *ir.Stmt // the innermost loop outside it
	specialised bool     // a loop in it calls a parameter
}

func (l *lowerer) goStmt(s *ast.GoStmt) { l.fork(func() { l.call(s.Call) }) }

func (l *lowerer) fork(run func()) {
	if l.outside == nil || !l.outside.isTail || l.forking != nil {
		l.decline("the goroutine", "is not compiled")
	}
	first := len(l.b.Block.Stmts)
	l.forking = &fork{around: l.scope.innermostLoop()}
	if run(); !l.forking.specialised {
		l.decline("the goroutine", "is not compiled")
	}
	l.noteForked(l.b.Block.Stmts[first:])
	l.forking, l.needsWhole = nil, true
}

func (l *lowerer) noteForked(stmts []*ir.Stmt) {
	for _, s := range stmts {
		if s.Op.IsLoop() {
			l.forked = append(l.forked, s.Pos)
			continue
		}
		for _, arm := range s.Blocks {
			l.noteForked(arm.Stmts)
		}
	}
}

// noteCallee records the call of a function value. A loop that calls a parameter cannot be a region on its own.
func (l *lowerer) noteCallee(e ast.Expr) {
	v, ok := l.named(e).(*types.Var)
	if loop := l.scope.innermostLoop(); ok && v.Kind() == types.ParamVar && loop != nil {
		if l.needsWhole = true; l.forking != nil && loop != l.forking.around {
			l.forking.specialised = true
		}
	}
}

// deferStmt lowers defer wg.Done(). Nothing in its goroutine can tell that it is done at once.
func (l *lowerer) deferStmt(s *ast.DeferStmt) {
	if fn, ok := l.calleeOf(s.Call).(*types.Func); !ok || l.forking == nil || fn.FullName() != "(*sync.WaitGroup).Done" {
		l.decline("the defer statement", "is not compiled")
	}
	l.call(s.Call)
}

// A groupPlace is a sync.WaitGroup that the region declares. Its counter is only checked, since nothing need wait.
type groupPlace struct{ counter *cell }

func isWaitGroup(t types.Type) bool { return types.TypeString(t, nil) == "sync.WaitGroup" }

func (groupPlace) load(*lowerer) value { return opaque{} }

func (groupPlace) store(l *lowerer, _ value) { l.decline("the assignment", "is to a WaitGroup") }

// concurrency lowers a call of a method of sync.WaitGroup, or one that asks for the number of cores.
// It reports whether fn is such.
func (l *lowerer) concurrency(fn *types.Func, args []value) ([]value, bool) {
	switch name := fn.FullName(); {
	case !l.user.ColdPaths || l.outside == nil || !l.outside.isTail:
		return nil, false
	case name == "runtime.NumCPU", name == "runtime.GOMAXPROCS" && args[0].(scalar).Value == ir.Int64(0):
		return []value{scalar{l.lib(name, ir.I64, []*ir.Value{ir.Int64(0)})}}, true
	case len(args) == 0:
		return nil, false
	}
	receiver, _ := args[0].(address)
	group, ok := receiver.place.(groupPlace)
	if !ok {
		return nil, false
	}
	add := func(n *ir.Value) {
		count := l.b.Op(ir.Add, l.scope.read(group.counter), n)
		l.b.Check(l.b.Op(ir.Le, ir.Int64(0), count), ir.True, ir.ColdFault)
		l.scope.write(group.counter, count)
	}
	switch fn.Name() {
	case "Add":
		add(args[1].(scalar).Value)
	case "Done":
		add(ir.Int64(-1))
	case "Wait":
		l.b.Check(l.b.Op(ir.Eq, l.scope.read(group.counter), ir.Int64(0)), ir.True, ir.ColdFault)
	case "Go":
		f, known := args[1].(function)
		if !known {
			return nil, false
		}
		l.fork(func() { l.apply(f, nil, nil) })
	default:
		return nil, false
	}
	return nil, true
}
