package machine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
)

// hasLoad reports whether a test holds for some load of a sample.
func hasLoad(t *testing.T, s sample, test func(*lanes.Shapes, *ir.Stmt) bool) bool {
	source, _ := s.expand("k")
	screma := parse(t, source).Body.Stmts[0]
	shapes := lanes.Analyze(screma)
	for load := range screma.All() {
		if load.Op == ir.Load && test(shapes, load) {
			return true
		}
	}
	return false
}

func TestWords(t *testing.T) {
	overlapping, gathered, stored := fieldsOf("u8", 3, 0, 3), fieldsOf("i8", 4, 0, 3), fieldsOf("u8", 4, 0, 3)
	overlapping.arrays = strings.Replace(overlapping.arrays, "*3", "*3+1", 1)
	gathered.name, gathered.arrays = "gathered", strings.Replace(gathered.arrays, "*4", "*0+32", 1)
	gathered.body = "r = and i, 7\n" + strings.ReplaceAll(gathered.body, "mul i,", "mul r,")
	stored.name, stored.body = "a store in between", strings.Replace(stored.body, "\n", "; k = add j, 3; a[k] = x0\n", 1)
	words := []sample{fieldsOf("u8", 4, 0, 1, 2, 3), fieldsOf("i8", 5, 4, 2, 1, 3), fieldsOf("i16", 2, 1, 0), fieldsOf("u16", 3, 0, 1, 2), overlapping, gathered}
	samples := append(words, fieldsOf("u8", 4, 0, 1, 2), stored)
	for i, s := range samples {
		if found := hasLoad(t, s, func(sh *lanes.Shapes, load *ir.Stmt) bool { return sh.Word(load) != nil }); found != (i < len(words)) {
			t.Errorf("%s: has a word: %t", s.name, found)
		}
	}
	differ(t, samples)
}

func TestPlateaus(t *testing.T) {
	plateau := func(elem string, shift int) sample {
		return sample{
			name:   fmt.Sprint(elem, " at a shift of ", shift),
			arrays: fmt.Sprintf("a:%s*1+5 out:%[1]s", elem),
			body:   fmt.Sprintf("j = add i, 5; j = shr j, %d; x = a[j]; out[i] = x", shift),
		}
	}
	plateaus := []sample{plateau("u8", 3), plateau("i8", 4), plateau("i16", 3), plateau("u32", 5), plateau("u64", 6)}
	samples := append(plateaus, plateau("u8", 2))
	for i, s := range samples {
		if found := hasLoad(t, s, func(sh *lanes.Shapes, load *ir.Stmt) bool { return sh.Plateau(load) != nil }); found != (i < len(plateaus)) {
			t.Errorf("%s: has a plateau: %t", s.name, found)
		}
	}
	differ(t, samples)
}
