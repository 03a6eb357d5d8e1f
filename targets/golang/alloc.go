package golang

import (
	"fmt"
	"go/token"
	"strings"

	"github.com/futgen/futgen/ir"
)

// memoryOperation writes an Alloc or an Offset.
func (w *writer) memoryOperation(s *ir.Stmt) expr {
	switch {
	case s.Op == ir.Offset:
		return call(w.qualified("rt", "Offset"), w.operand(s.Args[0]), w.bytes(s.Args[1], s.Size), w.operand(s.Args[2]), w.operand(s.Args[3]))
	case s.Text != "":
		return call(w.qualified("rt", "AllocOf")+"["+w.layout(s.Text)+"]", w.operand(s.Args[0]))
	case s.Flags&ir.Uninit != 0:
		return call(w.qualified("rt", "AllocUninit"), w.bytes(s.Args[0], s.Size))
	}
	return call(w.qualified("rt", "Alloc"), w.bytes(s.Args[0], s.Size))
}

// bytes writes the size of count elements.
func (w *writer) bytes(count *ir.Value, size int64) expr {
	switch {
	case count.IsConst(): // which may overflow, behind a check that always fails
		return w.constant(ir.Int(ir.I64, count.Int()*size))
	case size == 1:
		return w.operand(count)
	}
	return binary(w.operand(count), token.MUL, w.constant(ir.Int(ir.I64, size)))
}

// layout writes a struct type that has pointers where the Text of an Alloc has.
func (w *writer) layout(words string) string {
	var fields []string
	for k, word := range words {
		t := ir.U64
		if word == 'p' {
			t = ir.Ptr
		}
		fields = append(fields, fmt.Sprintf("%c%d %s", word, k, w.typeName(t)))
	}
	return "struct{ " + strings.Join(fields, "; ") + " }"
}
