package lanes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/irtext"
	"github.com/futgen/futgen/ir/lanes"
)

// scremas parses a body, as that of a Screma over i, and returns that Screma and those inside it.
func scremas(t *testing.T, body string) (found []*ir.Stmt) {
	t.Helper()
	program, err := irtext.Parse(`array a f32
		array bytes u8
		func f(n:i64, p:ptr, flag:bool, a:@a, bytes:@bytes) {
			screma 0, n (i) {` + body + `; yield true } neutral {} combine {}
		}`)
	if err != nil {
		t.Fatal(err)
	}
	for s := range program.Funcs[0].Body.All() {
		if s.Op == ir.Screma {
			found = append(found, s)
		}
	}
	return found
}

func TestShapes(t *testing.T) {
	uniform, varying := lanes.Shape{}, lanes.Shape{Kind: lanes.Varying}
	linear := func(stride int64) lanes.Shape { return lanes.Shape{Kind: lanes.Linear, Stride: stride} }
	for _, test := range []struct {
		body string
		want lanes.Shape // of the last value named r
	}{
		{"r = load a, p, n", uniform},
		{"x = mul i, 12; r = sub n, x", linear(-12)},
		{"x = mul n, i; r = add x, i", linear(0)},
		{"r = mul i, i", varying},
		{"r = shl i, 64", varying},
		{"x = mul i, 4294967297; r:i32 = convert x", linear(1)},
		{"x:i32 = convert i; r:i64 = convert x", varying},
		{"r = if flag { yield i } else { x = add i, n; yield x }", linear(1)},
		{"r = if flag { yield i } else { yield n }", varying},
		{"c = lt i, n; r = if c { yield 1 } else { yield 2 }", varying},
		{"r = loop 0, n, i (k, x) { y = add x, n; yield true, y }", linear(1)},
		{"r, s = loop 0, n, 0, 0 (k, x, y) { z = add y, i; yield true, y, z }", varying},
		{"s = loop 0, i, 0 (k, x) { r = add x, k; yield true, r }", uniform},
		{"r = loop 0, i, 0 (k, x) { y = add x, k; yield true, y }", varying},
		{"r = while 0 (x) { y = add x, 1; yield true, y } test (x) { c = lt x, i; yield c }", varying},
	} {
		screma := scremas(t, test.body)[0]
		var r *ir.Value
		for s := range screma.All() {
			if len(s.Results) > 0 && s.Results[0].Name == "r" {
				r = s.Results[0]
			}
		}
		if got := lanes.Analyze(screma).Of(r); r == nil || got != test.want {
			t.Errorf("%s: got %v, want %v", test.body, got, test.want)
		}
	}
}

func TestChoiceOfLanes(t *testing.T) {
	const nest = `s = screma 0, n, 0.0:f32 (j, s) { %s; s = add s, term; yield true, s
		} neutral { yield -0.0:f32 } combine (x, y) { z = add x, y; yield z }`
	const product = "u = mul %s, 4; x = load a, p, u; v = mul %s, 4; y = load a, p, v; term = mul x, y"
	for _, test := range []struct {
		name, body string
		outer      bool
	}{
		{"matrix by vector", "row = mul i, n; k = add row, j; " + fmt.Sprintf(product, "k", "j"), false},
		{"vector by matrix", "row = mul j, n; k = add row, i; " + fmt.Sprintf(product, "k", "j"), true},
		{"all pairs of structs", `u = mul j, 16; x = load a, p, u; v = add u, 4; y = load a, p, v
			w:f32 = convert n; d = sub x, w; e = mul d, y; term = sqrt e`, true},
	} {
		both := scremas(t, fmt.Sprintf(nest, test.body))
		scalar, outer := lanes.Cost(both[0])
		_, inner := lanes.Cost(both[1])
		inner *= lanes.Trips(both[1])
		if outer < inner != test.outer || min(outer, inner) >= scalar {
			t.Errorf("%s costs %.1f as Go, %.1f with outer lanes and %.1f with inner ones", test.name, scalar, outer, inner)
		}
	}
}

func TestCostOfRunningTotals(t *testing.T) {
	for body, faster := range map[string]bool{
		"c = lt x, 0.5; d = select c, 1, 0; if c { o = mul s, 4; b = store a, p, o, x } else {}; s = add s, d": true,
		"d:i64 = convert x; s = add s, d; s = mul s, 3":                                                        false,
	} {
		screma := scremas(t, `s = screma 0, n, 0 [prefix] (j, s) { o = mul j, 4; x = load a, p, o; `+body+`; yield true, s
			} neutral { yield 0 } combine (x, y) { z = add x, y; yield z }`)[1]
		if scalar, vector := lanes.Cost(screma); vector < scalar/2 != faster || !faster && vector < 1e9 {
			t.Errorf("%s costs %.1f as Go and %.1f as a lane", body, scalar, vector)
		}
	}
}

func TestByteGathersStayScalar(t *testing.T) {
	const tap = "k = add k, 1; k = min k, n; x = load bytes, p, k; w:i64 = convert x; w = mul w, 6; s = add s, w; "
	if scalar, vector := lanes.Cost(scremas(t, "k = max i, 0; s = add n, 0; "+strings.Repeat(tap, 25)+"s = neg s")[0]); vector < scalar {
		t.Errorf("it costs %.1f as Go and %.1f as a lane", scalar, vector)
	}
}
