package simplify_test

import (
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp/interptest"
	"github.com/futgen/futgen/passes/simplify"
)

// rewrites runs cases that are the bodies of a region with the same parameters.
func rewrites(t *testing.T, bodies [][3]string) {
	region := func(body string) string {
		if body == "" {
			return ""
		}
		return "region f(i:i64, n:i64, b:u8, x:f32, y:f32, c:bool, d:bool, p:ptr, a:@a) {\n" + body + "\n}"
	}
	var cases []interptest.Case
	for _, c := range bodies {
		cases = append(cases, interptest.Case{Name: c[0], Before: region(c[1]), After: region(c[2])})
	}
	interptest.Rewrites(t, simplify.Run, "array a i64", cases)
}

func TestScalars(t *testing.T) {
	rewrites(t, [][3]string{
		{"offsets", `j = sub i, 1; k = add 3, j; o = mul k, 8; yield o`, `k = mul i, 8; o = add k, 16; yield o`},
		{"length", `e = add i, n; l = sub e, i; yield l`, `yield n`},
		{"floats stay", `s = add x, 0.0; m = mul x, 0.0; z = sub x, x; e = le x, x; q = div x, 3.0; yield s, m, z, e, q`},
		{"no regrouping", `s = add x, 1.0; u = add s, 2.0; yield u`},
		{"flags stay", `s = add 1.0, x [exact fuse]; yield s`, `s = add x, 1.0 [exact fuse]; yield s`},
		{"halving", `q = div x, 2.0; yield q`, `q = mul x, 0.5; yield q`},
		{"reciprocal overflows", `q = div x, 1e-45; yield q`},
		{"not of floats", `l = lt x, y; e = not l; s = select l, x, y; yield e, s`},
		{"byte index", `w:i64 = convert b; u:u64 = convert w; ok = lt u, 256; k = check ok, w; yield k`,
			`w:i64 = convert b; yield w`},
		{"byte too large", `w:i64 = convert b; ok = lt w, 255; yield ok`},
		{"narrow", `w:f64 = convert x; m = neg w; e = lib m "math.Exp" [exact]; r:f32 = convert e; yield r`,
			`m = neg x; e = lib m "math.Exp" [exact]; yield e`},
		{"inexact constant", `w:f64 = convert x; m = mul w, 0.1; r:f32 = convert m; yield r`},
		{"two roundings", `w:f64 = convert x; m = mul w, w; s = add m, w; r:f32 = convert s; yield r`},
		{"wide is wanted", `w:f64 = convert x; e = lib w "math.Exp"; r:f32 = convert e; yield r, e`},
	})
}

func TestChecks(t *testing.T) {
	rewrites(t, [][3]string{
		{"true", `assume true; k = check true, i; yield k`, `yield i`},
		{"unused", `assume d; k = check c, i`},
		{"opaque", `k = check c, 1; o = mul k, 8; yield o`},
		{"dependence", `k = check c, i; j = add k, 1; o = mul j, 0; z = sub k, k; v = load a, p, o; yield v, z`,
			`k = check c, i; o = mul k, 0; z = sub k, k; v = load a, p, o; yield v, z`},
		{"endless", `while { yield true } test { yield c }`},
	})
}

func TestBranches(t *testing.T) {
	rewrites(t, [][3]string{
		{"constant", `r = if false { k = check c, i; yield k } else { yield n }; yield r`, `yield n`},
		{"speculated", `r, a = if c { k = mul i, n; yield k, a } else { yield n, a }; yield r, a`,
			`k = mul i, n; r = select c, k, n; yield r, a`},
		{"division", `r = if c { k = div i, n; yield k } else { yield n }; yield r`},
		{"load", `r = if c { k = load a, p, i; yield k } else { yield n }; yield r`},
		{"lib", `r = if c { e = lib x "math.Exp"; yield e } else { yield y }; yield r`},
		{"known", `l = le n, i; e = or l, c; if e {} else { ok = lt i, n; k = check ok, i }`, `yield`},
		{"merged", `
			a, v = if c { v = load a, p, 8; a = store a, p, 0, i; yield a, v } else { yield a, n }
			e = not c
			a = if e { a = store a, p, 8, v; yield a } else { yield a }
			yield a`, `
			a = if c { a = store a, p, 0, i; yield a } else { a = store a, p, 8, n; yield a }
			yield a`},
	})
}

func TestLoops(t *testing.T) {
	rewrites(t, [][3]string{
		{"empty", `r = loop 3, 3, i (j, s) { k = check c, j; yield true, k }; yield r`, `yield i`},
		{"unchanged and dead", `
			a, u, w, s = loop 0, n, a, i, 0, 0 (j, a, u, w, s) {
				v = load a, p, u; s = add s, v; w = add w, s; yield true, a, u, w, s
			}
			yield a, u, s`, `
			s = loop 0, n, 0 (j, s) { v = load a, p, i; s = add s, v; yield true, s }
			yield a, i, s`},
		{"accumulators", `
			s, u = screma 0, n, 0, 0 (j, s, u) { s = add s, j; yield true, s, u
			} neutral { yield 0, 0 } combine (s, u, v, w) { s = add s, v; yield s, u }
			yield s`},
		{"hoisted", `
			loop 0, n (j) {
				e = lib x "math.Exp"; q = div i, n
				if c { m = mul e, y; l = lib m "math.Log"; v = check d, l; k = check d, q } else {}
				yield true
			}`, `
			e = lib x "math.Exp"; m = mul e, y
			loop 0, n (j) {
				q = div i, n
				if c { l = lib m "math.Log"; v = check d, l; k = check d, q } else {}
				yield true
			}`},
		{"escape time", `
			z, done, r = loop 0, n, x, false, 0 (j, z, done, r) {
				out = lt 4.0, z
				done, r = if out { yield true, j } else { yield done, r }
				rest = not done
				z = if rest { m = mul z, z; z = add m, y; yield z } else { yield z }
				again = not done
				yield again, z, done, r
			}
			rest = not done
			r = if rest { yield n } else { yield r }
			yield r`, `
			z, r = loop 0, n, x, n (j, z, _) {
				out = lt 4.0, z; m = mul z, z; z = add m, y; again = not out; r = select out, j, n
				yield again, z, r
			}
			yield r`},
		{"exit in a branch", `
			done, r = loop 0, n, false, 0 (j, done, r) {
				done, r = if c {
					v = load a, p, j; hit = eq v, i; done = or hit, done; r = select hit, v, r; yield done, r
				} else { yield done, r }
				again = not done
				yield again, done, r
			}
			yield r`, `
			r = loop 0, n, 0 (j, _) {
				done, r = if c { v = load a, p, j; hit = eq v, i; r = select hit, v, 0; yield hit, r } else { yield false, 0 }
				again = not done
				yield again, r
			}
			yield r`},
		{"changes while going on", `
			r = loop 0, n, 0 (j, r) { l = lt r, i; r = select l, j, r; yield l, r }
			yield r`},
	})
}

func TestFunctions(t *testing.T) {
	const callees = "\nfunc pure(c:bool) { yield c }\nfunc fails(c:bool) { k = check c, c }\nfunc outer(c:bool) { call fails c }"
	interptest.Rewrites(t, simplify.Run, "", []interptest.Case{
		{Name: "calls",
			Before: "region f(c:bool) { d = call pure c; call outer c }" + callees,
			After:  "region f(c:bool) { call outer c }" + callees},
		{Name: "idle kernel", Before: "kernel k(lo:i64, hi:i64) { screma lo, hi (i) { yield true } neutral {} combine {} }"},
	})
}

func TestKeepsNameAndPosition(t *testing.T) {
	p := interptest.Parse(t, "func f(i:i64) { last = sub i, 1 [f.go:2:3]; one = sub 2, 1; yield last, one }")
	simplify.Func(p.Funcs[0])
	last, one := p.Funcs[0].Body.Yield[0], p.Funcs[0].Body.Yield[1]
	if last.Op() != ir.Add || last.Name != "last" || last.Def.Pos.String() != "f.go:2:3" || one.Name != "" {
		t.Errorf("got %s = %s at %s, and a constant named %q", last.Name, last.Op(), last.Def.Pos, one.Name)
	}
}

func TestRandomPrograms(t *testing.T) { interptest.Preserves(t, simplify.Run, 600) }
