package cse_test

import (
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp/interptest"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/simplify"
)

func TestRewrites(t *testing.T) {
	region := func(body string) string {
		if body == "" {
			return ""
		}
		return "region f(i:i64, j:i64, x:f64, c:bool, p:ptr, q:ptr, a:@a, twin:@twin, far:@far) {\n" + body + "\n}"
	}
	var cases []interptest.Case
	for _, c := range [][3]string{
		{"commuted", `s = add i, j; u = add j, i; yield s, u`, `s = add i, j; yield s, s`},
		{"ordered", `s = sub i, j; u = sub j, i`},
		{"keys", `s = add x, x; u = add x, x [exact]; e = lib x "math.Exp"; l = lib x "math.Log"
			v = window p, i [size=4]; w = window p, i [size=8]; m:i32 = convert i; n:u32 = convert i`},
		{"scoped", `if c { s = add i, j } else { s = add i, j }; s = add i, j`},
		{"branches", `v = if c { v = load a, p, i; yield v } else { yield j }; w = if c { w = load a, p, i; yield w } else { yield j }; yield w`,
			`v = if c { v = load a, p, i; yield v } else { yield j }; yield v`},
		{"branches around a twin's store", `v = if c { v = load a, p, i; yield v } else { yield j }; twin = store twin, q, i, j
			w = if c { w = load a, p, i; yield w } else { yield j }`},
		{"guards", `assume c "one"; assume c "two"; k = check c, i; l = check c, i; m = check c, j; yield l`,
			`assume c "one"; k = check c, i; m = check c, j; yield k`},
		{"forwarded", `a = store a, p, i, j; k = add i, 8; a = store a, p, k, 0; v = load a, p, i; yield v`,
			`a = store a, p, i, j; k = add i, 8; a = store a, p, k, 0; yield j`},
		{"other offset", `v = load a, p, i; a = store a, p, j, 0; w = load a, p, i`},
		{"other base", `v = load a, p, 0; a = store a, q, 8, 0; w = load a, p, 0`},
		{"twin", `v = load a, p, i; twin = store twin, q, j, 0; w = load a, p, i`},
		{"alone", `v = load a, p, i; far = store far, q, j, 0; w = load a, p, i; yield w`,
			`v = load a, p, i; far = store far, q, j, 0; yield v`},
		{"later in a loop", `v = load a, p, i
			twin = loop 0, j, twin (k, twin) { w = load a, p, i; twin = store twin, q, k, 0; yield true, twin }`},
		{"other arm", `v = load a, p, i
			a, r = if c { a = store a, p, j, 0; yield a, 0 } else { w = load a, p, i; yield a, w }; u = load a, p, i`,
			`v = load a, p, i
			a, r = if c { a = store a, p, j, 0; yield a, 0 } else { yield a, v }; u = load a, p, i`},
	} {
		cases = append(cases, interptest.Case{Name: c[0], Before: region(c[1]), After: region(c[2])})
	}
	interptest.Rewrites(t, cse.Run, "array a i64; array twin i64; memory far alone; array far i64", cases)
}

func TestRandomPrograms(t *testing.T) {
	interptest.Preserves(t, func(p *ir.Program) error {
		for range 2 {
			cse.Func(p.Region())
			simplify.Func(p.Region())
		}
		return nil
	}, 400)
}
