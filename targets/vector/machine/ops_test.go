package machine_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
)

var (
	integers = []ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.U8, ir.U16, ir.U32, ir.U64}
	numbers  = append([]ir.Type{ir.F32, ir.F64}, integers...)
	scalars  = append([]ir.Type{ir.Bool}, numbers...)
)

// expressions returns text that computes r from x, y and z of type t and the count n, for each operation on t.
func expressions(t ir.Type) (texts []string) {
	add := func(operands, ops string) {
		for op := range strings.FieldsSeq(ops) {
			texts = append(texts, "r = "+op+" "+operands)
		}
	}
	add("x, y", "eq ne")
	texts = append(texts, "c = eq x, y; r = select c, z, x")
	if t == ir.Bool {
		add("x, y", "and or xor")
		add("x", "not")
		return texts
	}
	add("x, y", "add sub mul min max lt le")
	add("x", "neg")
	for _, to := range numbers {
		if to != t {
			texts = append(texts, fmt.Sprintf("r:%s = convert x", to))
		}
	}
	if t.IsFloat() {
		add("x, y", "div")
		add("x", "abs sqrt floor ceil trunc roundeven")
		add("x, y, z", "fma")
		return append(texts, fmt.Sprintf("r:%s = bitcast x", t.Unsigned()))
	}
	add("x, y", "and or xor")
	add("x", "not")
	add("x, n", "shl shr")
	if t.Size() == 8 { // operands that are all small, or only just not, are divided in another way
		texts = append(texts, "p = shr x, 33; q = shr y, 50; q = or q, 1; r = div p, q", "p = shr x, 32; q = shr y, 33; q = or q, 1; r = rem p, q")
	}
	return append(texts,
		"m:u64 = convert y; r = shl x, m", "m:u64 = convert y; r = shr x, m",
		"c = ne y, 0; r = if c { q = div x, y; yield q } else { yield z }",
		"c = ne y, 0; r = if c { q = rem x, y; yield q } else { yield z }")
}

// withConstants returns text that computes r from x of type t and a constant, where that has code of its own.
func withConstants(t ir.Type) (texts []string) {
	var constants []string
	ops := []string{"mul", "min", "max", "lt", "sub"}
	if t.IsFloat() {
		constants = []string{"0.0", "-0.0", "1.5", "-inf", "nan"}
	} else {
		ops = append(ops[:1], "div", "rem")
		top := uint64(1) << (t.Bits() - 1)
		for _, n := range []uint64{1, 2, 3, 7, 16, 100, top, top - 1, top + 1, ^uint64(0), ^uint64(6)} {
			if t.IsSigned() {
				constants = append(constants, fmt.Sprint(int64(t.Wrap(n))))
			} else {
				constants = append(constants, fmt.Sprint(t.Wrap(n)))
			}
		}
		for _, n := range []int{0, 1, t.Bits() - 1, t.Bits(), 64, 1 << 32} {
			texts = append(texts, fmt.Sprint("r = shl x, ", n), fmt.Sprint("r = shr x, ", n))
		}
	}
	for _, op := range ops {
		for _, c := range constants {
			texts = append(texts, fmt.Sprintf("r = %s x, %s", op, c))
		}
	}
	return texts
}

// operationSamples stores each expression in an array of its own, both on varying operands and on uniform ones.
func operationSamples(t *testing.T, typ ir.Type, texts []string) []sample {
	arrays := fmt.Sprintf("a:%s b:%[1]s d:%[1]s counts:u64", typ)
	var body string
	for k, text := range texts {
		probe := parse(t, fmt.Sprintf("func f(x:%s, y:%[1]s, z:%[1]s, n:u64) { %s; yield r }", typ, text))
		result := probe.Body.Yield[0].Type
		arrays += fmt.Sprintf(" out%d:%s", k, result)
		body += fmt.Sprintf("%s; out%d[i] = r\n", text, k)
		if result.IsInteger() && result.Size() < 8 { // shows bits that a narrow store would hide
			arrays += fmt.Sprintf(" wide%d:i64", k)
			body += fmt.Sprintf("w:i64 = convert r; wide%d[i] = w\n", k)
		}
	}
	uniformLengths := make([]int, 100)
	for i := range uniformLengths {
		uniformLengths[i] = 1
	}
	return []sample{
		{name: "varying " + typ.String(), arrays: arrays, lengths: edgeLengths, body: "x = a[i]; y = b[i]; z = d[i]; n = counts[i]\n" + body},
		{name: "uniform " + typ.String(), arrays: arrays, lengths: uniformLengths, body: "y = b[0]; z = d[0]\n" + body, params: fmt.Sprintf("x:%s, n:u64", typ)},
	}
}

func TestOperations(t *testing.T) {
	var samples []sample
	for _, typ := range scalars {
		texts := expressions(typ)
		if typ != ir.Bool {
			texts = append(texts, withConstants(typ)...)
		}
		for some := range slices.Chunk(texts, 12) {
			samples = append(samples, operationSamples(t, typ, some)...)
		}
	}
	differ(t, samples)
}

func TestAccesses(t *testing.T) {
	// Each pattern computes an element j below 3*hi that belongs to iteration i alone.
	patterns := map[string]string{
		"contiguous": "twice = mul hi, 2; j = add i, twice",
		"reversed":   "last = sub hi, 1; j = sub last, i",
		"strided":    "k = mul i, 3; j = add k, 2",
		"stepped":    "odd = and hi, 1; step = add odd, 2; j = mul i, step",
		"scattered":  "odd = and i, 1; k = mul i, 3; j = add k, odd",
		"indexed":    "k:i32 = convert i; m = mul k, 3; j:i64 = convert m",
	}
	var samples []sample
	for _, name := range slices.Sorted(maps.Keys(patterns)) {
		for _, typ := range []ir.Type{ir.Bool, ir.I8, ir.U16, ir.F32, ir.I64} {
			samples = append(samples, sample{
				name:   name + " " + typ.String(),
				arrays: fmt.Sprintf("a:%s*3 b:%[1]s*3 flags:bool", typ),
				body:   patterns[name] + "; x = a[j]; y = b[j]; b[j] = x; c = flags[i]; if c { a[j] = y } else {}",
			})
		}
	}
	differ(t, samples)
}
