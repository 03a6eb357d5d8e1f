package irtext_test

import (
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/check"
	"github.com/futgen/futgen/ir/irtext"
)

const everything = `stage mc
array x f32
memory m "[]byte" alone
array m.len i64 in m header
array x'2 u8 in m

region all [a.go:1:2](n:i64, p:ptr, x:@x, lens:@m.len, bytes:@x'2, t:local(t, 24)) {
	%1 = window p, n [size=4]
	%2 = span %1, 0, n
	%3 = rows p, 0, n, 24, 8, 0 [size=1]
	ok = disjoint %2, %3
	assume ok "x and \"m\" are apart; // really" [a.go:3:4]
	x'2, sum = segop 0, n, x, 0.0:f32 [independent] (i, x'3, s) {
		x'4, s'2 = call body i, n, %1, x'3, s
		yield true, x'4, s'2
	} neutral {
		yield -0.0:f32
	} combine (a, b) {
		c = add a, b [exact fuse]
		yield c
	}
	~nan~ = while 1:u8 [sequential] (k) {
		~k[0]~ = shl k, 1
		yield true, ~k[0]~
	} test (k'2) {
		%4 = ne k'2, 0
		yield %4
	}
	r = if ok {
		%5 = lib ~nan~ "bits.Len8"
		%6:f64 = convert %5
		yield %6
	} else {
		yield 1e+100
	}
	yield x'2, r, nan, -inf:f32, 0x7fc00001:f32, 18446744073709551615:u64, 0:ptr, -1
}

kernel body(lo:i64, hi:i64, p:ptr, x:@x, s:f32) {
	x'2, s'2 = screma lo, hi, x, s (i, x'3, s'3) {
		x'4 = store x'3, p, i, 0.1 "x[i]"
		yield true, x'4, s'3
	} neutral {
		yield 0.0:f32
	} combine (a, b) {
		yield a
	}
	yield x'2, s'2
}

vector kernel body(lo:i64, hi:i64, p:ptr, x:@x, s:f32) {
	screma lo, hi [lanes] (i) {
		yield true
	} neutral {
	} combine {
	}
}
`

func TestRoundTrip(t *testing.T) {
	text := strings.ReplaceAll(everything, "~", "`")
	p, err := irtext.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if err := check.Program(p); err != nil {
		t.Fatal(err)
	}
	if got := irtext.PrintWithPositions(p); got != text {
		t.Errorf("got\n%s\nwant\n%s", got, text)
	}
	if got := irtext.Print(p); strings.Contains(got, "a.go") {
		t.Errorf("Print shows positions:\n%s", got)
	}
	if flags := p.Region().Body.Stmts[5].Flags; flags != ir.Independent {
		t.Errorf("the segop has the flags %b", flags)
	}
}

func TestRoundTripOfTails(t *testing.T) {
	const text = `memory bins "int64" fresh
array bins i64

region tail(n:i64, bins:@bins) {
	p = alloc n [uninit pooled size=8]
	sum = call plus n, n, 0 [commutative]
	bins'2 = store bins, p, 0, sum [fold=add]
	r = try nest n {
		yield 0
	}
	yield bins'2, r
}

operator plus(a:i64, b:i64, zero:i64) {
	c = add a, b
	yield c
}

foreign region nest(n:i64) {
	yield n
}
`
	p, err := irtext.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if got := irtext.Print(p); got != text || len(p.Funcs) != 2 {
		t.Errorf("got %d functions:\n%s\nwant 2:\n%s", len(p.Funcs), got, text)
	}
}

func TestShorthand(t *testing.T) {
	p, err := irtext.Parse("func f(info:f32) { info = add info, 1; info = mul 2, info; yield info } // done")
	if err != nil {
		t.Fatal(err)
	}
	want := "func f(info:f32) {\n\tinfo'2 = add info, 1.0\n\tinfo'3 = mul 2.0, info'2\n\tyield info'3\n}\n"
	if got := irtext.PrintFunc(p.Funcs[0]); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestErrors(t *testing.T) {
	for _, test := range [][2]string{
		{"func f() {\n yield y\n}", "line 2: undefined value y"},
		{"func f(x:u8) {\n\n y = add x, 256\n}", "line 3: 256 is not a value of type u8"},
		{"func f(x:u8) { y = convert x }", "line 1: cannot tell the type of y"},
		{"func f(x:@a) {}", "line 1: undefined array a"},
		{"func f() {\n x = plus 1, 2\n}", "line 2: expected an operation, found plus"},
		{"func f() { call f }", "line 1: the call of f is recursive"},
		{"func f() { if true {} }", "line 1: expected else, found }"},
		{"func f() {", "line 1: function f does not end"},
	} {
		if _, err := irtext.Parse(test[0]); err == nil || err.Error() != test[1] {
			t.Errorf("%q: got %v, want %s", test[0], err, test[1])
		}
	}
}

func TestDamagedTextNeverPanics(t *testing.T) {
	words := strings.Split(strings.ReplaceAll(everything, "~", "`"), " ")
	for i := range words {
		p, err := irtext.Parse(strings.Join(words[:i], " ") + " " + strings.Join(words[i+1:], " "))
		if err == nil {
			err = check.Program(p)
		}
		if err != nil && err.Error() == "" {
			t.Errorf("no message without word %d", i)
		}
	}
}
