package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// The IR has no jumps. A break, continue or return sets its target's flag; the statements after it run only while
// no flag is set, and a loop goes on only then.

type jumpKind uint8

const (
	breakJump jumpKind = iota
	continueJump
	returnJump
)

// A jumpTarget is the end of a statement, of an iteration or of a function.
type jumpTarget struct {
	kind  jumpKind
	label *types.Label
	taken *cell
	jumps int // how many jumps to it have been lowered
}

// withTarget runs fill with a target at its end.
func (l *lowerer) withTarget(kind jumpKind, label *types.Label, fill func()) {
	f := l.frame
	f.targets = append(f.targets, &jumpTarget{kind: kind, label: label, taken: l.scope.declare("done", ir.False)})
	fill()
	f.targets = f.targets[:len(f.targets)-1]
}

// jump goes to the innermost target of a kind, or to the one with the given label.
func (l *lowerer) jump(kind jumpKind, label *types.Label) {
	for _, target := range slices.Backward(l.frame.targets) {
		if target.kind == kind && (label == nil || target.label == label) {
			target.jumps++
			l.scope.write(target.taken, ir.True)
			return
		}
	}
	l.decline("the jump", "leaves the loop early")
}

func (l *lowerer) branchStmt(s *ast.BranchStmt) {
	var label *types.Label
	if s.Label != nil {
		label = l.Info.Uses[s.Label].(*types.Label)
	}
	switch s.Tok {
	case token.BREAK:
		l.jump(breakJump, label)
	case token.CONTINUE:
		l.jump(continueJump, label)
	case token.GOTO:
		l.decline("goto", "is not compiled")
	}
}

// fallsThrough runs fill, and returns whether control reaches its end and not one of the current targets.
func (l *lowerer) fallsThrough(fill func()) *ir.Value {
	targets := slices.Clone(l.frame.targets)
	before := make([]int, len(targets))
	for k, target := range targets {
		before[k] = target.jumps
	}
	fill()
	reached := ir.True
	for k, target := range targets {
		if target.jumps == before[k] {
			continue
		}
		if notTaken := l.b.Op(ir.Not, l.scope.read(target.taken)); reached == ir.True {
			reached = notTaken
		} else {
			reached = l.b.Op(ir.And, reached, notTaken)
		}
	}
	return reached
}

func (l *lowerer) statements(list []ast.Stmt) {
	coldFrom := l.coldFrom(list)
	for k, s := range list {
		if k == coldFrom {
			defer l.at(list[len(list)-1])()
			l.b.Check(ir.False, ir.False, ir.ColdFault)
			l.user.Coverage.note(false, list[k:]...)
			return
		}
		l.user.Coverage.note(true, s)
		if reached := l.fallsThrough(func() { l.labelled(s, nil) }); reached != ir.True && k+1 < len(list) {
			l.when(reached, func() { l.statements(list[k+1:]) })
			return
		}
	}
}
