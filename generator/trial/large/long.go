package large

import "strconv"

// Long holds ordinary programs, whose size is a number of statements.
var Long = map[string]Shape{
	"arithmetic": func(n int) string { return mapped(each(n, "v = v*0.5 + @")) },
	"live": func(n int) string {
		return mapped(each(n/2, "t# := v * @") + each(n/2, "v = v*0.5 + t#"))
	},
	"branches": func(n int) string {
		return mapped(each(n/4, "if v > # {\nv -= y[i]\n} else {\ny[i] += @\n}\nv *= 1.5"))
	},
	"exits": func(n int) string {
		return mapped(each(n/3, "if v == @ {\ncontinue\n}\nv = v*0.5 + @"))
	},
	"loads": func(n int) string {
		return entry(last(n, "for i := range len(x) - # {") + "v := 0.0\n" + each(n, "v += x[i+#] * @") + "y[i] = v\n}\n")
	},
	"stores": func(n int) string {
		return entry(last(n, "for i := range len(y) / # {") + each(n, "y[i*"+strconv.Itoa(n)+"+#] = x[i] * @") + "}\n")
	},
	"sums": func(n int) string {
		return entry(each(n/3, "s# := 0.0") + "for _, v := range x {\n" + each(n/3, "s# += v * @") + "}\n" + each(n/3, "sum += s#"))
	},
	"loops": func(n int) string { return entry(each(n/2, "for i := range x {\ny[i] += x[i] * @\n}")) },
	"tail": func(n int) string {
		return entry("t0 := x\n" + each(n/3, "t@ := make([]float64, len(x))\nfor i := range t@ {\nt@[i] = t#[i]*0.5 + x[i]\n}") + last(n/3, "copy(y, t#)"))
	},
	"stencils": func(n int) string {
		return entry("t0 := x\n" + each(n/3, "t@ := make([]float64, len(x))\nfor i := 1; i < len(x)-1; i++ {\nt@[i] = t#[i-1] - t#[i+1]\n}") + last(n/3, "copy(y, t#)"))
	},
	"helpers": func(n int) string {
		return entry(each(n/3, "h#(x, y)"), each(n/3, "func h#(x, y []float64) {\nfor i := range x {\ny[i] += x[i] * @\n}\n}"))
	},
	"calls": func(n int) string {
		return mapped("v = h0(v)\n", each(n, "func h#(v float64) float64 { return h@(v*0.5 + @) }"), last(n, "func h#(v float64) float64 { return v }"))
	},
	"gradient": differentiated(func(n int) string {
		return entry("for _, v := range x {\n" + each(n, "v = v*v*0.5 + 1.0/@") + "sum += v\n}\n")
	}),
	"gradients": differentiated(func(n int) string { return entry(each(n/2, "for _, v := range x {\nsum += v * v * @\n}")) }),
}

// Entries is a package of so many entries.
func Entries(count int) string {
	return "package p\n\n" + each(count, "//futgen:entry\nfunc F#(x, y []float64) (sum float64) {\nfor i := range x {\ny[i] += x[i] * @\nsum += y[i]\n}\nreturn sum\n}\n")
}
