package cold

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// Foresee is the pass that moves to the head of the guard each cold check whose condition follows from the region's
// parameters. Of the branches around it, it heeds those that do too.
func Foresee(p *ir.Program) error {
	if Remaining(p) == nil {
		return nil
	}
	body := p.Region().Body
	f := &foresight{head: &ir.Builder{Block: &ir.Block{}}, early: map[*ir.Value]*ir.Value{}, checked: ir.Subst{}}
	for _, v := range body.Params {
		f.early[v] = v
	}
	f.block(body, nil)
	body.Stmts = append(f.head.Block.Stmts, body.Stmts...)
	f.checked.Apply(body)
	return nil
}

type foresight struct {
	head    *ir.Builder
	early   map[*ir.Value]*ir.Value // each value as the head computes it, or nil if it cannot
	checked ir.Subst
}

// An arm is the first or second block of a branch.
type arm struct {
	branch *ir.Stmt
	second bool
}

func (f *foresight) block(b *ir.Block, around []arm) {
	b.Stmts = slices.DeleteFunc(b.Stmts, func(s *ir.Stmt) bool {
		for k, inner := range s.Blocks {
			if s.Op == ir.If {
				f.block(inner, append(slices.Clip(around), arm{s, k == 1}))
			} else {
				f.block(inner, around)
			}
		}
		return isCold(s) && f.assume(s, around)
	})
}

func (f *foresight) assume(check *ir.Stmt, around []arm) bool {
	f.head.Pos = check.Pos
	ok := f.ahead(check.Args[0])
	if ok == nil || ok == ir.False && len(around) > 0 && f.ahead(around[len(around)-1].branch.Args[0]) == nil {
		return false
	}
	for _, a := range around {
		if elsewhere := f.ahead(a.branch.Args[0]); elsewhere != nil {
			if !a.second {
				elsewhere = f.head.Op(ir.Not, elsewhere)
			}
			ok = f.head.Op(ir.Or, elsewhere, ok)
		}
	}
	f.head.Assume(ok, noneTaken)
	f.checked[check.Result()] = check.Args[1]
	return true
}

// ahead returns v as computed at the head, or nil.
func (f *foresight) ahead(v *ir.Value) *ir.Value {
	if v.IsConst() {
		return v
	}
	if early, seen := f.early[v]; seen || v.Def == nil || !v.Def.Speculable() {
		return early
	}
	f.early[v] = nil
	operands := ir.Subst{}
	for _, arg := range v.Def.Args {
		early := f.ahead(arg)
		if early == nil {
			return nil
		}
		if early != arg {
			operands[arg] = early
		}
	}
	clone := operands.CloneStmt(v.Def)
	f.head.Append(clone)
	f.early[v] = clone.Result()
	return f.early[v]
}
