package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// rangeFunc lowers a range over a function, as a call of it whose argument runs the loop's body.
func (l *lowerer) rangeFunc(s *ast.RangeStmt, label *types.Label) {
	l.evaluateCalls(s.X)
	iterator, receiver := l.callee(ast.Unparen(s.X))
	home, source, running := l.frame, l.Source, l.scope.declare("running", ir.True)
	yield := func(args []value) []value {
		defer func(f *frame, s *Source) { l.frame, l.Source = f, s }(l.frame, l.Source)
		l.frame, l.Source = home, source
		home.iterators++
		defer func() { home.iterators-- }()
		l.b.Check(l.scope.read(running), ir.True, "range function continued iteration after function for loop body returned false")
		left := []ast.Expr{s.Key, s.Value}[:len(args)]
		l.evaluateCalls(left...)
		l.assign(left, args)
		again := l.iteration(s.Body, label)
		if again != ir.True {
			l.scope.write(running, again)
		}
		return []value{scalar{again}}
	}
	first := len(l.b.Block.Stmts)
	l.apply(iterator, append(receiver, function{name: "the loop's body", builtin: yield}), nil)
	l.scope.write(running, ir.False) // should the iterator have kept yield

	// If the iterator is one loop, that loop is what the range statement became.
	loops := slices.DeleteFunc(slices.Clone(l.b.Block.Stmts[first:]), func(s *ir.Stmt) bool { return !s.Op.IsLoop() })
	if len(loops) == 1 {
		loops[0].Pos = l.b.Pos
		l.markLoop(loops[0], s)
	}
}

// A functionPlace is a variable of function type that starts nil. It is known for as long as it is assigned only in
// the block that declares it.
type functionPlace struct {
	name   string
	scope  *scope
	value  value
	loaded bool
}

func (p *functionPlace) load(*lowerer) value {
	p.loaded = true
	return p.value
}

func (p *functionPlace) store(l *lowerer, v value) {
	if _, known := v.(function); known && l.scope == p.scope {
		p.value = v
		return
	}
	if _, known := p.value.(function); known && p.loaded {
		l.decline("the assignment to "+p.name, "is of a value that is not compiled")
	}
	p.value, p.scope = opaque{}, nil
}
