package large

import "strings"

// Explosive holds programs whose cost could grow much faster than their text.
var Explosive = map[string]Shape{
	"doubling": func(n int) string {
		return mapped("v = h0(v, i)\n", each(n, "func h#(v float64, i int) float64 {\nif i%2 == 0 {\nreturn h@(v+1, i/2)\n}\nreturn h@(v*0.5, i/2)\n}"),
			last(n, "func h#(v float64, _ int) float64 { return v }"))
	},
	"slicedoubling": func(n int) string {
		return mapped("v = h0(x, i)\n", each(n, "func h#(x []float64, i int) float64 {\nif x[i] > # {\nreturn h@(x, i) + 1\n}\nreturn h@(x, i) * 0.5\n}"),
			last(n, "func h#(x []float64, i int) float64 { return x[i] }"))
	},
	"loopdoubling": func(n int) string {
		return entry("h0(x, y)\n", each(n, "func h#(x, y []float64) {\nfor range 1 {\nif len(x) > # {\nh@(x, y)\n} else {\nh@(y, x)\n}\n}\n}"),
			last(n, "func h#(x, y []float64) {\nfor i := range x {\ny[i] += x[i]\n}\n}"))
	},
	"closures": func(n int) string {
		return mapped("f0 := func(v float64) float64 { return v + 1 }\n" +
			each(n, "f@ := func(v float64) float64 {\nif v > # {\nreturn f#(v - 1)\n}\nreturn f#(v * 2)\n}") + last(n, "v = f#(v)"))
	},
	"generics": func(n int) string {
		return mapped("v = h0[int](v)\n", "type left[T any] struct{ _ T }\ntype right[T any] struct{ _ T }",
			each(n, "func h#[T any](v float64) float64 {\nif v > # {\nreturn h@[*T](v - 1)\n}\nreturn h@[*T](v * 2)\n}"),
			last(n, "func h#[T any](v float64) float64 { return v }"))
	},
	"iterators": func(n int) string {
		return entry("for v := range s0(x) {\nsum += v\n}\n",
			each(n, "func s#(x []float64) func(func(float64) bool) {\nreturn func(yield func(float64) bool) {\nfor v := range s@(x) {\nif v > # && !yield(v-1) || v <= # && !yield(v+1) {\nreturn\n}\n}\n}\n}"),
			last(n, "func s#(x []float64) func(func(float64) bool) {\nreturn func(yield func(float64) bool) {\nfor _, v := range x {\nif !yield(v) {\nreturn\n}\n}\n}\n}"))
	},
	"nest": func(n int) string {
		return entry("one := min(1, len(x))\n" + each(n, "for i# := range one {") + "for i := range x {\ny[i" + strings.ReplaceAll(each(n, "+i#"), "\n", "") + "] += x[i]\n}\n" + each(n, "}"))
	},
	"innernest": func(n int) string {
		return mapped(each(n, "for j# := range min(1, i) {\nv += x[j#]") + each(n, "}"))
	},
	"constantnest": func(n int) string {
		return mapped("if i < 0 {\n" + each(n, "for j# := range 2 {\nv = v*0.5 + float64(j#)") + each(n+1, "}"))
	},
	"whiles": func(n int) string {
		return mapped(each(n, "for v > @ {\nif v > 1e3 {\nbreak\n}") + each(n, "v *= 0.5\n}"))
	},
	"ifs": func(n int) string { return mapped(each(n, "if v > -# {\nv -= y[i]\ny[i] += @") + each(n, "}")) },
	"trips": func(n int) string {
		return mapped(last(n, "if v == 12345 {\nfor j := range 1 << # {\nv += float64(j)\n}\n}"))
	},
	"array": func(n int) string {
		return mapped(last(n, "if v == 12345 {\nvar a, b [1 << #]float64\na[i] = v\nb = a\nv = b[1]\n}"))
	},
	"deepstruct": func(n int) string {
		path := "a" + strings.Repeat(".a", n) + ".v"
		return mapped("var a t0\n"+path+" = v\nb := a\nv += b"+path[1:]+"\n", each(n, "type t# struct{\na t@\nb float64\n}"), last(n, "type t# struct{ v float64 }"))
	},
	"conjunction": func(n int) string { return mapped("if " + each(n, "y[i] != v+# &&") + "v > 0 {\nv++\n}\n") },
	"switch":      func(n int) string { return mapped("switch i {\n" + each(n, "case #:\nv += y[i] * @") + "}\n") },
	"widecalls":   func(n int) string { return sharing(n, each(2500, "v = v*0.5 + @")) },
	"slices": func(n int) string {
		return mapped(each(n, "v += s#[i]\ns#[i] = v"), each(n, "var s# []float64"))
	},
	"table": func(n int) string {
		return mapped("table := [...]float64{\n" + each(n, "#.5,") + "}\nv += table[i%len(table)]\n")
	},
	"recursion": func(int) string {
		return mapped("v = even(v, i%9)\n", "func even(v float64, k int) float64 {\nif k == 0 {\nreturn v\n}\nreturn odd(v, k-1) + odd(-v, k-1)\n}",
			"func odd(v float64, k int) float64 { return even(v+1, k/2) }")
	},
}
