package machine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
)

// structs writes the fields of an array of structs, last first. A field "u8" is copied, "u8=7" gets a constant,
// "u8=p" gets a parameter, and "u8=_" is left alone.
func structs(fields ...string) sample {
	s := sample{name: "structs of " + strings.Join(fields, ", ")}
	var stride int
	for _, field := range fields {
		t, _, _ := strings.Cut(field, "=")
		stride += typeNamed(t).Size()
	}
	s.arrays = fmt.Sprintf("from:u8*%d to:u8*%[1]d", stride)
	var params []string
	offset := 0
	for k, field := range fields {
		t, x, _ := strings.Cut(field, "=")
		s.arrays += fmt.Sprintf(" field%d:%s*0", k, t)
		step := fmt.Sprintf("o = mul i, %d; o = add o, %d; ", stride, offset)
		switch x {
		case "":
			x, step = "x", step+fmt.Sprintf("x = load field%d, from.p, o; ", k)
		case "p":
			x = fmt.Sprint("p", k)
			params = append(params, x+":"+t)
		case "_":
			offset += typeNamed(t).Size()
			continue
		}
		s.body = step + fmt.Sprintf("stored = store field%d, to.p, o, %s\n", k, x) + s.body
		offset += typeNamed(t).Size()
	}
	s.params = strings.Join(params, ", ")
	return s
}

var runs = []sample{
	{name: "fields that change places", arrays: "a:u8*2 b:u8*2", body: "j = mul i, 2; k = add j, 1; x = a[j]; y = a[k]; b[j] = y; b[k] = x"},
	structs("u8"), structs("i16"), structs("u8", "u8", "i8"), structs("i32", "u32", "i32"), structs("i64", "i32", "u16", "u8", "i8"),
	structs("i8=p"), structs("bool=p"), structs("i16=p"), structs("u16=258"), structs("u8=p", "u8=7", "i8=p"),
	structs("f32=p", "f32=1.5", "i16=p", "bool=true", "i8=-3"), structs("f64=p", "i64=p", "i32=-1", "u32=p"),
	{name: "a copy that is summed", arrays: "a:u8 b:u8", sums: []sum{{"s", "u8", "add", "0:u8"}}, body: "x = a[i]; b[i] = x; s = add s, x"},
	{name: "a copy, then a fill of its source", arrays: "a:i16 b:i16", body: "x = a[i]; b[i] = x; a[i] = 5"},
}

var notRuns = []sample{
	structs("u8", "u8=_", "u8"), structs("i32=p", "i32=_"), structs("i16", "i16=p"),
	{name: "an exchange", arrays: "a:u8 b:u8", body: "x = a[i]; y = b[i]; a[i] = y; b[i] = x"},
	{name: "a source that changes first", arrays: "a:u8 b:u8", body: "x = a[i]; c = lt x, 9; if c { a[i] = 0 } else {}; b[i] = x"},
	{name: "every other byte", arrays: "a:u8*2 b:u8", body: "j = mul i, 2; x = a[j]; b[i] = x"},
}

func TestRuns(t *testing.T) {
	var samples []sample
	for i, s := range append(runs, notRuns...) {
		source, _ := s.expand("k")
		screma := parse(t, source).Body.Stmts[0]
		shapes, all := lanes.Analyze(screma), true
		for stmt := range screma.All() {
			all = all && (stmt.Op != ir.Store || shapes.Run(stmt) != nil)
		}
		if all != (i < len(runs)) {
			t.Errorf("%s: all its stores are in runs: %t", s.name, all)
		}
		for _, s.interleave = range []int{0, 3} {
			samples = append(samples, s)
		}
	}
	differ(t, samples)
}
