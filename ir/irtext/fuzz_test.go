package irtext_test

import (
	"strings"
	"testing"

	"github.com/futgen/futgen/ir/check"
	"github.com/futgen/futgen/ir/irtext"
)

// FuzzParse asks of any text that it is refused with a line number, or breaks the checker's rules, or else is printed as
// a text that means the same.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		strings.ReplaceAll(everything, "~", "`"),
		"func f(x:f32) { x = add x, 1; y = lt x, inf; z = select y, x, nan; yield z }",
		"array a u8\nregion r(p:ptr, a:@a) { v = load a, p, 0; w = shl v, 3; a = store a, p, 1, w [fold=or]; yield a }",
		"region r(n:i64) { s = loop 0, n, 0 (i, s) { c = check true, i \"why\"; s = add s, c; yield true, s }; yield s }",
		"region r(n:i64) { x = try g n { yield 0 }; yield x }\nforeign region g(n:i64) { yield n }",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := irtext.Parse(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("the error has no line: %v", err)
			}
			return
		}
		if check.Program(p) != nil {
			return
		}
		printed := irtext.PrintWithPositions(p)
		if p, err = irtext.Parse(printed); err == nil {
			err = check.Program(p)
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, printed)
		}
		if again := irtext.PrintWithPositions(p); again != printed {
			t.Fatalf("printed\n%s\nand then\n%s", printed, again)
		}
	})
}
