package ir_test

import (
	"testing"

	"github.com/futgen/futgen/ir"
)

// Dependence analysis asks for the same few tests once for each pair of accesses.
func TestReusingBuildsAnExpressionOnce(t *testing.T) {
	b, n := ir.Reusing(ir.Pos{}), &ir.Value{Type: ir.I64}
	for range 100 {
		b.Op(ir.Lt, b.Convert(ir.F64, n), ir.Float(ir.F64, 1))
		b.Convert(ir.F32, n)
	}
	if got := len(b.Block.Stmts); got != 3 {
		t.Errorf("there are %d statements, not 3", got)
	}
	if inner := b.In(&ir.Block{}); inner.Convert(ir.F32, n) == b.Convert(ir.F32, n) {
		t.Error("a builder for another block shares its values")
	}
}
