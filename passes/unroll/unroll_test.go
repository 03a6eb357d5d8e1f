package unroll_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp/interptest"
	"github.com/futgen/futgen/passes/unroll"
)

func TestRewrites(t *testing.T) {
	interptest.Rewrites(t, unroll.Run, "array a i64", []interptest.Case{
		{Name: "triangle",
			Before: `func f() {
				s = loop 0, 8, 0 (i, s) { s = loop 0, i, s (j, s) { s = add s, j; yield true, s }; yield true, s }
				yield s }`,
			After: `func f() { yield 56 }`},
		{Name: "early exit",
			Before: `func f(p:ptr, a:@a) {
				v = loop 0, 2, 0 (i, _) { o = mul i, 8; v = load a, p, o; more = eq v, 0; yield more, v }
				yield v }`,
			After: `func f(p:ptr, a:@a) {
				v = load a, p, 0; more = eq v, 0; v = if more { v = load a, p, 8; yield v } else { yield v }
				yield v }`},
		{Name: "tiny outermost", Before: `region f() { s = loop 0, 3, 0 (i, _) { yield true, i }; yield s }`,
			After: `region f() { yield 2 }`},
		{Name: "outermost", Before: `region f(c:bool) { if c { loop 0, 4 (i) { yield true } } else {} }`},
		{Name: "outermost nest", Before: `region f(n:i64) { loop 0, 2 (i) { loop 0, n (j) { yield true }; yield true } }`},
		{Name: "long", Before: `func f() { loop 0, 33 (i) { yield true } }`},
		{Name: "endless", Before: `func f() { loop -9223372036854775808, 9223372036854775807 (i) { yield true } }`},
		{Name: "long nest", Before: `func f(n:i64) { loop 0, 9 (i) { loop 0, n (j) { yield true }; yield true } }`},
		{Name: "large", Before: `func f() { loop 0, 32 (i) {` + strings.Repeat("i = mul i, i;", 19) + `yield true } }`},
	})
}

func TestRemarksOncePerSourceLoop(t *testing.T) {
	p := interptest.Parse(t, `func f(c:bool) {
		loop 0, 4 [f.go:1:1] (i) { loop 0, i [f.go:2:2] (j) { k = check c, j; yield true }; yield true } }`)
	if err := unroll.Run(p); err != nil {
		t.Fatal(err)
	}
	want := []ir.Remark{
		{Pos: ir.Pos{File: "f.go", Line: 1, Col: 1}, Kind: ir.Unrolled},
		{Pos: ir.Pos{File: "f.go", Line: 2, Col: 2}, Kind: ir.Unrolled},
	}
	if !slices.Equal(p.Remarks, want) {
		t.Errorf("got %v, want %v", p.Remarks, want)
	}
}

func TestRandomPrograms(t *testing.T) { interptest.Preserves(t, unroll.Run, 300) }
