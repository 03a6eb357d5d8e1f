package golang

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
)

// memoryOperation writes an Alloc or an Offset.
func (w *writer) memoryOperation(s *ir.Stmt) expr {
	switch {
	case s.Op == ir.Offset:
		return call(w.qualified("rt", "Offset"), w.operand(s.Args[0]), w.bytes(s.Args[1], s.Size), w.operand(s.Args[2]), w.operand(s.Args[3]))
	case s.Text != "":
		return call(w.qualified("rt", "AllocOf")+"["+w.layout(s.Text)+"]", w.operand(s.Args[0]))
	}
	size, contents := w.bytes(s.Args[0], s.Size), ""
	if s.Flags&ir.Uninit != 0 {
		contents = "Uninit"
	}
	switch {
	case s.Flags&ir.Pooled != 0:
		return call(w.scratch.names[s]+"."+cmp.Or(contents, "Zeroed"), size)
	case len(s.Args) > 1:
		return call(w.qualified("rt", "Reuse"+contents), w.operand(s.Args[1]), size)
	}
	return call(w.qualified("rt", "Alloc"+contents), size)
}

// A scratchPlan says where the rt.Scratch of each Pooled Alloc is declared and released. That is around the
// outermost loop that one goroutine runs it in, and otherwise from the Alloc to its last use.
type scratchPlan struct {
	declaredBefore, releasedAfter map[*ir.Stmt][]*ir.Stmt
	names                         map[*ir.Stmt]string
}

func planScratch(f *ir.Func) scratchPlan {
	p := scratchPlan{map[*ir.Stmt][]*ir.Stmt{}, map[*ir.Stmt][]*ir.Stmt{}, map[*ir.Stmt]string{}}
	p.block(origin.Trace(f), f.Body, nil)
	return p
}

func (p scratchPlan) block(t *origin.Tracer, b *ir.Block, outermost *ir.Stmt) {
	for _, s := range b.Stmts {
		if s.Op == ir.Alloc && s.Flags&ir.Pooled != 0 {
			first, last := outermost, outermost
			if outermost == nil {
				first, last = s, lastUse(t.Follow(s, b), s, b)
			}
			p.declaredBefore[first], p.releasedAfter[last] = append(p.declaredBefore[first], s), append(p.releasedAfter[last], s)
		}
		around := outermost
		if s.Op == ir.SegOp {
			around = nil
		} else if around == nil && s.Op.IsLoop() {
			around = s
		}
		for _, inner := range s.Blocks {
			p.block(t, inner, around)
		}
	}
}

func lastUse(reach *origin.Reach, alloc *ir.Stmt, b *ir.Block) *ir.Stmt {
	for _, s := range slices.Backward(b.Stmts) {
		if reach.Passed || reach.UsedBy(s) {
			return s
		}
	}
	return alloc
}

// withScratch writes s between what the plan puts before and after it.
func (w *writer) withScratch(s *ir.Stmt) {
	runtime, owner := "rt", ""
	if w.onDevice() {
		runtime, owner = "cuda", "gpu"
	}
	for _, alloc := range w.scratch.declaredBefore[s] {
		w.scratch.names[alloc] = w.names.fresh(alloc.Result().Name + " scratch")
		w.line("var %s %s", w.scratch.names[alloc], w.qualified(runtime, "Scratch"))
	}
	w.stmt(s)
	for _, alloc := range w.scratch.releasedAfter[s] {
		w.line("%s.Release(%s)", w.scratch.names[alloc], owner)
	}
}

// bytes writes the size of count elements.
func (w *writer) bytes(count *ir.Value, size int64) expr {
	switch {
	case count.IsConst(): // which may overflow, behind a check that always fails
		return w.constant(ir.Int64(count.Int() * size))
	case size == 1:
		return w.operand(count)
	}
	return binary(w.operand(count), token.MUL, w.constant(ir.Int64(size)))
}

// layout writes a struct type that has pointers where the Text of an Alloc has.
func (w *writer) layout(words string) string {
	var fields []string
	for k, word := range words {
		t := ir.U64.Go()
		if word == 'p' {
			t = w.qualified("unsafe", "Pointer")
		}
		fields = append(fields, fmt.Sprintf("%c%d %s", word, k, t))
	}
	return "struct{ " + strings.Join(fields, "; ") + " }"
}
