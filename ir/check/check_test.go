package check_test

import (
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/check"
	"github.com/futgen/futgen/ir/interp/interptest"
	"github.com/futgen/futgen/ir/irtext"
)

func wantError(t *testing.T, p *ir.Program, want string) {
	t.Helper()
	if err := check.Program(p); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q for\n%s", err, want, irtext.Print(p))
	}
}

func TestInvalidText(t *testing.T) {
	region := func(body string) string { return "region f(i:i64, x:f32, c:bool, p:ptr, a:@a, b:@b) {" + body + "}" }
	kernel := func(body string) string { return "kernel k(lo:i64, hi:i64, p:ptr) {" + body + "}" }
	const idle = " (j) { yield true } neutral {} combine {}"
	for _, test := range [][2]string{
		{region(`y = add i, x [f.go:3:4]`), "f: add at f.go:3:4: argument 1 is f32, want i64"},
		{region(`y = rem x, x`), "argument 0 cannot be f32"},
		{region(`y = neg i, i`), "want 1 arguments, have 2"},
		{region(`y = shl i, i`), "want u64"},
		{region(`y:i64 = bitcast x`), "f32 cannot become i64"},
		{region(`y = select c, a, a`), "cannot be a version of a"},
		{region(`a = store a, p, 0, x`), "argument 3 is f32"},
		{region(`y = if c { yield i } else { yield x }`), "arm yield 0 is f32"},
		{region(`a2 = store a, p, 0, i; v = load a, p, 0`), "a is used after it is consumed"},
		{region(`if c { a2 = store a, p, 0, i } else {}; yield a`), "used after it is consumed"},
		{region(`a2 = if c { yield a } else { yield a }; yield a`), "used after it is consumed"},
		{region(`yield a, a`), "consumed twice"},
		{region(`loop 0, i (j) { a2 = store a, p, 0, i; yield true }`), "in a loop that does not carry it"},
		{region(`a2 = loop 0, i, a (j, a3) { v = load a, p, 0; yield true, a3 }`), "used after it is consumed"},
		{region(`a, b = loop 0, i, a, b (j, a, b) { yield true, b, a }`), "is a version of b, want a version of a"},
		{region(`a = while a (a) { yield true, a } test (a) { a = store a, p, 0, i; yield c }`), "only the body"},
		{region(`a2 = call g a; yield a`) + "; func g(a:@a) { yield a }", "used after it is consumed"},
		{region(`if c { assume c } else {}`), "not in the outermost block"},
		{region(`if c { a = store a, p, 0, i } else {}; assume c`), "follows a store"},
		{region(`screma 0, i (j) { yield c } neutral {} combine {}`), "must always go on"},
		{region(`s = screma 0, i, x (j, s) { yield true, s } neutral { yield 0 } combine (s, u) { yield s }`), "neutral yield"},
		{region(`segop 0, i` + idle), "not allowed at this stage"},
		{"stage seq;" + region(`screma 0, i`+idle), "only be the loop of a kernel"},
		{kernel(``), "must end with a screma"},
		{kernel(`screma 0, hi` + idle), "first two parameters"},
		{kernel(`q = div lo, hi; screma lo, hi` + idle), "not speculable"},
		{kernel(`screma lo, hi (j) { w = window p, j; yield true } neutral {} combine {}`), "not allowed inside a kernel"},
	} {
		p, err := irtext.Parse("array a i64; array b i64;" + test[0])
		if err != nil {
			t.Fatalf("%v in %s", err, test[0])
		}
		wantError(t, p, test[1])
	}
}

func TestDamagedStructure(t *testing.T) {
	for want, damage := range map[string]func(p *ir.Program, stmts []*ir.Stmt){
		"not in scope":           func(p *ir.Program, s []*ir.Stmt) { p.Region().Body.Yield = s[1].Blocks[0].Yield },
		"defined twice":          func(_ *ir.Program, s []*ir.Stmt) { s[1].Blocks[1] = s[1].Blocks[0] },
		"wrong Def":              func(_ *ir.Program, s []*ir.Stmt) { s[0].Result().Def = s[1] },
		"uses nil":               func(_ *ir.Program, s []*ir.Stmt) { s[0].Args[0] = nil },
		"wrong number of blocks": func(_ *ir.Program, s []*ir.Stmt) { s[1].Blocks = nil },
		"not in the program":     func(p *ir.Program, _ []*ir.Stmt) { p.Funcs = p.Funcs[:1] },
		"cycle":                  func(p *ir.Program, s []*ir.Stmt) { s[2].Callee = p.Region() },
	} {
		p := interptest.Parse(t, `region f(c:bool) { d = not c; r = if d { e = not d; yield e } else { yield c }; call g }
			func g() {}`)
		damage(p, p.Region().Body.Stmts)
		wantError(t, p, want)
	}
}

func TestRandomProgramsAreValidAndRoundTrip(t *testing.T) {
	for seed := range uint64(50) {
		for _, p := range []*ir.Program{interptest.Random(seed), interptest.RandomScalars(seed)} {
			text := irtext.Print(p)
			if again := irtext.Print(interptest.Parse(t, text)); again != text {
				t.Fatalf("got\n%s\nwant\n%s", again, text)
			}
		}
	}
}
