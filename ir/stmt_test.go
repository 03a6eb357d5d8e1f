package ir_test

import (
	"testing"

	"github.com/futgen/futgen/ir"
)

func TestFuses(t *testing.T) {
	for _, c := range []struct {
		op           ir.Op
		sum, product ir.Flags
		want         [2]bool
	}{
		{ir.Add, ir.Fuse, 0, [2]bool{true, true}},
		{ir.Sub, ir.Fuse, 0, [2]bool{false, true}},
		{ir.Add, 0, 0, [2]bool{}},
		{ir.Add, ir.Fuse, ir.Exact, [2]bool{}},
	} {
		b, x := ir.Reusing(ir.Pos{}), &ir.Value{Type: ir.F64}
		product := b.Op(ir.Mul, x, x)
		sum := b.Op(c.op, product, product).Def
		sum.Flags, product.Def.Flags = c.sum, c.product
		if got := [2]bool{sum.Fuses(0), sum.Fuses(1)}; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
