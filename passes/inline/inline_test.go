package inline_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp/interptest"
	"github.com/futgen/futgen/passes/inline"
)

func TestRewrites(t *testing.T) {
	const square = "\nfunc square(x:f32) { y = mul x, x; yield y }"
	interptest.Rewrites(t, inline.Run, "", []interptest.Case{
		{Name: "nested",
			Before: `region f(x:f32) { y = call fourth x [exact independent]; z = call square y; yield z }
				func fourth(x:f32) { y = call square x; z = call square y; yield z }` + square,
			After: `region f(x:f32) { y = mul x, x [exact]; z = mul y, y [exact]; w = mul z, z; yield w }
				func fourth(x:f32) { y = call square x; z = call square y; yield z }` + square},
		{Name: "kernel", Before: `region f() { call k 0, 1 }
			kernel k(lo:i64, hi:i64) { screma lo, hi (i) { yield true } neutral {} combine {} }`},
	})
}

func TestDeclinesExponentialGrowth(t *testing.T) {
	const depth = 100
	text := "region f() { call f0 }\n"
	for i := range depth {
		text += fmt.Sprintf("func f%d() { call f%d; call f%[2]d }\n", i, i+1)
	}
	err := inline.Run(interptest.Parse(t, text+fmt.Sprintf("func f%d() {}", depth)))
	if _, declined := errors.AsType[*ir.Declined](err); !declined {
		t.Errorf("got %v, want it declined", err)
	}
}

func TestRandomPrograms(t *testing.T) { interptest.Preserves(t, inline.Run, 100) }
