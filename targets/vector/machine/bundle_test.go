package machine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir/lanes"
)

// fieldsOf copies some fields of each element, in the given order, to arrays of their own.
func fieldsOf(t string, count int, fields ...int) sample {
	s := sample{name: fmt.Sprint("fields ", fields, " of ", count, " ", t), arrays: fmt.Sprintf("a:%s*%d", t, count)}
	var stores string
	for k, field := range fields {
		s.arrays += fmt.Sprintf(" out%d:%s", k, t)
		s.body += fmt.Sprintf("j = mul i, %d; j = add j, %d; x%d = a[j]\n", count, field, k)
		stores += fmt.Sprintf("out%d[i] = x%[1]d\n", k)
	}
	s.body += stores
	return s
}

func TestBundles(t *testing.T) {
	stored := fieldsOf("i32", 2, 0, 1)
	stored.name, stored.body = "a store in between", strings.Replace(stored.body, "\n", "; k = add j, 1; a[k] = x0\n", 1)
	bundled := []sample{fieldsOf("f32", 2, 1, 0), fieldsOf("i32", 4, 0, 1, 2, 3), fieldsOf("u32", 4, 3, 0), fieldsOf("f64", 2, 0, 1), fieldsOf("i64", 4, 2, 3, 1, 0)}
	samples := append(bundled, fieldsOf("f32", 4, 0, 1, 2), fieldsOf("f64", 2, 1), fieldsOf("i32", 3, 0, 1, 2), stored)
	for i, s := range samples {
		source, _ := s.expand("k")
		screma := parse(t, source).Body.Stmts[0]
		if found := len(lanes.Analyze(screma).Bundles(screma.Body())) > 0; found != (i < len(bundled)) {
			t.Errorf("%s: has a bundle: %t", s.name, found)
		}
	}
	differ(t, samples)
}
