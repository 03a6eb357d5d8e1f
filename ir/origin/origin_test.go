package origin_test

import (
	"strings"
	"testing"

	"github.com/futgen/futgen/ir/interp/interptest"
	"github.com/futgen/futgen/ir/origin"
)

func TestOf(t *testing.T) {
	for body, want := range map[string]string{
		`r = window p, 1`: "p",
		`a = alloc 1; o = offset a, 1, 0, 1; r = select c, o, 0:ptr`:                               "a",
		`r = if c { a = load rows, p, 0; yield a } else { yield q }`:                               "a q",
		`r, s = loop 0, 9, p, q (i, x, y) { yield true, y, x }`:                                    "p q",
		`r = while 0:ptr (x) { a = alloc 1; s = select c, x, a; yield c, s } test (x) { yield c }`: "a",
	} {
		f := interptest.Parse(t, "array rows ptr; region f(c:bool, p:ptr, q:ptr, rows:@rows) { "+body+"; yield r }").Region()
		var names []string
		for _, root := range origin.Trace(f).Of(f.Body.Yield[0]) {
			names = append(names, root.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}
