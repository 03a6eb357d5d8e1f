package machine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random kernel")
	kernels   = flag.Uint64("kernels", 40, "the number of random kernels")
)

func TestRandomKernels(t *testing.T) {
	var samples []sample
	for seed := *firstSeed; seed < *firstSeed+*kernels; seed++ {
		samples = append(samples, randomSample(seed))
	}
	differ(t, samples)
}

// An inventor writes a random body. Its values are uniform, linear and varying, and its loops all end.
type inventor struct {
	*rand.Rand
	text  strings.Builder
	types []ir.Type
	scope []named
	count int
}

type named struct {
	name string
	typ  ir.Type
}

func randomSample(seed uint64) sample {
	g := &inventor{Rand: rand.New(rand.NewPCG(seed, 2)), scope: []named{{"i", ir.I64}, {"hi", ir.I64}}}
	s := sample{
		name: fmt.Sprint("seed ", seed), interleave: 1 + g.IntN(4), lengths: []int{1, 5, 8, 19, 32, 47, 77},
		sums: []sum{{"total", "i64", "add", "0"}},
	}
	g.types = []ir.Type{ir.Bool, ir.I64, one(g, numbers), one(g, numbers)}
	var params []string
	for k, t := range g.types {
		s.arrays += fmt.Sprintf("in%d:%s*2+8 out%[1]d:%[2]s*2 ", k, t)
		params = append(params, fmt.Sprintf("p%d:%s", k, t))
		g.scope = append(g.scope, named{fmt.Sprint("p", k), t})
		g.define(t, "in%d[i]", k)
	}
	g.block(3, 12)
	for k, t := range g.types {
		g.printf("j = mul i, 2; out%d[j] = %s\n", k, g.pick(t))
	}
	g.printf("total = add total, %s", g.pick(ir.I64))
	s.params, s.body = strings.Join(params, ", "), g.text.String()
	return s
}

func one[T any](g *inventor, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *inventor) printf(format string, args ...any) { fmt.Fprintf(&g.text, format, args...) }

func (g *inventor) fresh(t ir.Type) named {
	g.count++
	return named{fmt.Sprint("v", g.count), t}
}

func (g *inventor) define(t ir.Type, format string, args ...any) string {
	v := g.fresh(t)
	if strings.HasPrefix(format, "convert") {
		g.printf("%s:%s = ", v.name, t)
	} else {
		g.printf("%s = ", v.name)
	}
	g.printf(format+"\n", args...)
	g.scope = append(g.scope, v)
	return v.name
}

// pick returns a value of type t, more likely a recent one.
func (g *inventor) pick(t ir.Type) string {
	found := slices.DeleteFunc(slices.Clone(g.scope), func(v named) bool { return v.typ != t })
	return found[max(g.IntN(len(found)), g.IntN(len(found)))].name
}

// operand is like pick, but may return a constant.
func (g *inventor) operand(t ir.Type) string {
	switch {
	case g.IntN(5) > 0:
		return g.pick(t)
	case t == ir.Bool:
		return one(g, []string{"true", "false"})
	}
	return fmt.Sprintf("%d:%s", g.IntN(5), t)
}

func (g *inventor) block(depth, size int) {
	for range 1 + g.IntN(size) + size/2 {
		k := g.IntN(len(g.types))
		t, number := g.types[k], one(g, g.types[1:])
		switch choice := g.IntN(12); {
		case choice == 0 && depth > 0:
			g.branch(depth - 1)
		case choice == 1 && depth > 0:
			g.loop(depth - 1)
		case choice == 2:
			g.define(t, "in%d[%s]", k, g.define(ir.I64, one(g, []string{"and %s, 7", "add i, 3 // %s"}), g.pick(ir.I64)))
		case choice == 3:
			g.printf("j = mul i, 2; j = add j, 1; out%d[j] = %s\n", k, g.pick(t))
		case choice == 4:
			g.define(t, "select %s, %s, %s", g.pick(ir.Bool), g.operand(t), g.operand(t))
		case choice <= 6:
			g.define(ir.Bool, "%s %s, %s", one(g, []string{"lt", "le", "eq", "ne"}), g.pick(number), g.operand(number))
		case t == ir.Bool && choice == 7:
			g.define(t, "not %s", g.pick(t))
		case t == ir.Bool:
			g.define(t, "%s %s, %s", one(g, []string{"and", "or", "xor", "eq"}), g.pick(t), g.operand(t))
		case choice == 7 && t != number:
			g.define(t, "convert %s", g.pick(number))
		case t.IsFloat() && choice == 8:
			g.define(t, "fma %s, %s, %s", g.operand(t), g.operand(t), g.operand(t))
		default:
			g.define(t, "%s %s, %s", one(g, []string{"add", "sub", "mul", "min", "max"}), g.operand(t), g.operand(t))
		}
	}
}

// outputs invents some values for a statement to define.
func (g *inventor) outputs() (values []named) {
	for range 1 + g.IntN(3) {
		values = append(values, g.fresh(one(g, g.types)))
	}
	return values
}

func nameList(values []named, name func(named) string) string {
	var list []string
	for _, v := range values {
		list = append(list, name(v))
	}
	return strings.Join(list, ", ")
}

func (g *inventor) declared(values []named) string {
	return nameList(values, func(v named) string { return v.name })
}

func (g *inventor) operands(like []named) string {
	return nameList(like, func(v named) string { return g.operand(v.typ) })
}

func (g *inventor) branch(depth int) {
	results, outer := g.outputs(), len(g.scope)
	g.printf("%s = if %s {\n", g.declared(results), g.pick(ir.Bool))
	for _, end := range []string{"} else {", "}"} {
		g.block(depth, 5)
		g.printf("yield %s\n%s\n", g.operands(results), end)
		g.scope = g.scope[:outer]
	}
	g.scope = append(g.scope, results...)
}

func (g *inventor) loop(depth int) {
	lo := one(g, []string{"0", "i", g.define(ir.I64, "and %s, 3", g.pick(ir.I64))})
	hi := g.define(ir.I64, "add %s, %s", one(g, []string{lo, "1"}), g.define(ir.I64, "and %s, 3", g.operand(ir.I64)))
	carried, counter, outer := g.outputs(), g.fresh(ir.I64), len(g.scope)
	names, isWhile := g.declared(carried), g.IntN(3) == 0
	if isWhile {
		g.printf("%s, %s = while %s, %s (%[1]s, %[2]s) {\n", counter.name, names, lo, g.operands(carried))
	} else {
		g.printf("%s = loop %s, %s, %s (%s, %[1]s) {\n", names, lo, hi, g.operands(carried), counter.name)
	}
	g.scope = append(append(g.scope, counter), carried...)
	g.block(depth, 6)
	again := one(g, []string{"true", g.pick(ir.Bool)})
	if isWhile {
		g.printf("next = add %s, 1; yield %s, next, %s\n", counter.name, again, g.operands(carried))
		g.printf("} test (%s, %s) { more = lt %[1]s, %[3]s; yield more }\n", counter.name, names, hi)
	} else {
		g.printf("yield %s, %s\n}\n", again, g.operands(carried))
	}
	g.scope = append(g.scope[:outer], carried...)
}
