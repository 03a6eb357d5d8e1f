package machine_test

import (
	"fmt"
	"testing"

	"github.com/futgen/futgen/targets/vector/amd64"
	"github.com/futgen/futgen/targets/vector/arm64"
)

// product adds to some rows of c the product of two panels. That of b has the given width, and that of a has an
// element for each row.
func product(typ string, rows, width, depth int) sample {
	var loads, steps, stores, sums string
	for r := range rows {
		loads += fmt.Sprintf("j = mul stride, %d; j = add j, i; s%[1]d = c[j]\n", r)
		steps += fmt.Sprintf("j = mul k, %d; j = add j, %d; x = a[j]; p = mul x, y; s%[2]d = add s%[2]d, p [fuse]\n", rows, r)
		stores += fmt.Sprintf("j = mul stride, %d; j = add j, i; c[j] = s%[1]d\n", r)
		sums += fmt.Sprint(", s", r)
	}
	return sample{
		name: fmt.Sprint(rows, " rows of ", typ), tame: true, lengths: []int{1, 16, 48, 32, 64, 77, 127},
		arrays: fmt.Sprintf("a:%s*0+%d b:%[1]s*1+%[3]d c:%[1]s*%[4]d", typ, depth*rows, depth*width, rows),
		body: fmt.Sprintf("stride = add hi, 0; depth = mul hi, 10; depth = min depth, %d\n", depth) + loads +
			fmt.Sprintf("%s = loop 0, depth%s (k%[2]s) {\nj = mul k, %d; j = add j, i; y = b[j]\n", sums[2:], sums, width) +
			steps + "yield true" + sums + " }\n" + stores,
	}
}

func TestTiles(t *testing.T) {
	var samples []sample
	for _, test := range []struct {
		typ   string
		rows  int
		lanes [3]int // with AVX2, AVX-512 and NEON
	}{
		{"f32", 4, [3]int{16, 64, 16}}, {"f32", 6, [3]int{16, 64, 16}}, {"f32", 12, [3]int{8, 32, 8}},
		{"f64", 4, [3]int{8, 32, 8}}, {"f64", 6, [3]int{8, 32, 8}},
	} {
		s := product(test.typ, test.rows, 64, 40)
		source, _ := s.expand("k")
		p := plan(t, parse(t, source))
		forms := append(amd64.Arch.Compile(p).Forms, arm64.Arch.Compile(p).Forms...)
		for i, want := range test.lanes {
			if f := forms[i]; f.Code.Lanes != want || f.SpillShare() > 0.005 {
				t.Errorf("%s has %d lanes and spills %.3f in %s, want %d and next to nothing", s.name, f.Code.Lanes, f.SpillShare(), f.Name, want)
			}
		}
		samples = append(samples, s)
	}
	deep := product("f32", 5, 1, 600) // its loop has several strips, and pauses between them
	deep.lengths, deep.interleave = []int{3, 70}, 2
	samples = append(samples, deep)
	differ(t, samples)
}
