package random

import (
	"fmt"
	"reflect"
	"strings"

	"pgregory.net/rapid"

	"github.com/futgen/futgen/generator/trial/driver"
)

// Idioms returns a generator of programs in the shapes that passes look for, which [Programs] would seldom hit upon.
func Idioms(name string) *rapid.Generator[*Program] {
	return rapid.Custom(func(t *rapid.T) *Program {
		w := &writer{Program: &Program{Name: name}, t: t, read: map[string]bool{}, fuel: maxConstructs / 2}
		d := &idiom{writer: w, in: oneOf(w, samples...), out: oneOf(w, samples...), wide: oneOf(w, wideTypes...)}
		if w.rarely(2) {
			d.out = d.in
		}
		if isFloat(d.in) && !w.rarely(6) || w.rarely(8) {
			d.wide = d.in
		}
		w.palette = []reflect.Type{d.wide, d.in}
		w.body = oneOf(w, d.pixels, d.pixels, d.pixels, d.pixels, d.stencil, d.stencil, d.stencil, d.product, d.rowFolds, d.rowFolds,
			d.nearest, d.failing, d.text, d.complexes, d.carried, d.carried)()
		var results []string
		if w.returned != nil {
			results = []string{"nil"}
		}
		for _, result := range w.Results {
			results = append(results, result.Name)
		}
		w.body = d.prelude + strings.ReplaceAll(w.body, accumulators, strings.TrimPrefix(list(results), "nil")) + "\nreturn " + list(results)
		w.Calls = []Call{w.separateCall(), w.shortCall(), w.overlappingCall()}
		if d.regrouped { // its sums are exact only while nothing feeds them back
			w.Calls = w.Calls[:2]
			for _, p := range w.Params {
				p.flavour = driver.SmallValues
			}
		}
		return w.Program
	})
}

var (
	int16Type, uint16Type = reflect.TypeFor[int16](), reflect.TypeFor[uint16]()
	int32Type, uint32Type = reflect.TypeFor[int32](), reflect.TypeFor[uint32]()

	samples   = with(floats, uint8Type, uint8Type, uint8Type, uint8Type, reflect.TypeFor[int8](), int16Type, int16Type, uint16Type, int32Type, uint32Type, intType)
	wideTypes = with(floats, intType, intType, intType, int32Type, int32Type, uint32Type, uint32Type, int16Type, uint16Type, reflect.TypeFor[uint64]())
)

// An idiom reads elements of one type, computes in a second and stores a third.
type idiom struct {
	*writer
	in, wide, out reflect.Type
	prelude       string // statements before the loop
	regrouped     bool   // it has float sums of small whole numbers, and is not exact
}

// data returns a new flat parameter.
func (w *writer) data(prefix string, elem reflect.Type, length Length) string {
	p := w.param(prefix, flat, elem)
	if p.length = length; w.rarely(4) {
		p.flavour = driver.ExtremeValues
	}
	return p.Name
}

func (d *idiom) widened(x string) string { return convert(x, d.in, d.wide) }

func (d *idiom) result(terms ...string) string {
	return d.stored(d.blend(d.wide, terms...), d.wide, d.out)
}

// total folds a blend of some terms into a new accumulator.
func (d *idiom) total(terms ...string) string {
	t := oneOf(d.writer, d.wide, intType, uint32Type, d.out)
	d.exact = d.exact || isFloat(t)
	form := oneOf(d.writer, "%s += %s", "%s += %s", "%s += %s", "%s = max(%[1]s, %s)", "if v := %[2]s; v < %[1]s {\n%[1]s = v\n}", "if %[2]s > 9 {\n%[1]s++\n}")
	return fmt.Sprintf(form, d.accumulator(t).Name, convert(d.blend(d.wide, terms...), d.wide, t))
}

// channels returns the parts of pixel i in a new slice, and the statements that go before and after their use.
func (d *idiom) channels(prefix string, elem reflect.Type) (before string, parts []string, after string) {
	count, px := oneOf(d.writer, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 8), d.fresh("px")
	each := func(format string, args ...any) {
		for k := range count {
			parts = append(parts, fmt.Sprintf(format, append(args, k)...))
		}
	}
	var fields []reflect.StructField
	for k := range count {
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", k), Type: elem})
	}
	if d.rarely(4) {
		fields = append(fields, reflect.StructField{Name: "Other", Type: oneOf(d.writer, samples...)})
	}
	switch d.pick(8) {
	case 0:
		each("%s[i].F%d", d.data(prefix, reflect.StructOf(fields), Length{n: 1}))
	case 1:
		name := d.data(prefix, reflect.StructOf(fields), Length{n: 1})
		if each("%s.F%d", px); prefix == "out" {
			after = fmt.Sprintf("%s[i] = %s\n", name, px)
		}
		before = fmt.Sprintf("%s := %s[i]\n", px, name)
	case 2:
		each("%s[%d]", px)
		before = fmt.Sprintf("%s := &%s[i]\n", px, d.data(prefix, reflect.ArrayOf(count, elem), Length{n: 1}))
	case 3:
		each("%s[%d]", px)
		before = fmt.Sprintf("%s := %s[i*%d : i*%[3]d+%[3]d : i*%[3]d+%[3]d]\n", px, d.data(prefix, elem, Length{n: count}), count)
	case 4:
		name := d.data(prefix, elem, Length{n: count})
		each("%s[%d]", name)
		after = fmt.Sprintf("%s = %[1]s[%d:]\n", name, count)
	case 5:
		each("%s[i+n*%d]", d.data(prefix, elem, Length{n: count}))
	default:
		each("%s[%d*i+%d]", d.data(prefix, elem, Length{n: count}), count)
	}
	if before != "" {
		before += "_ = " + px + "\n"
	}
	return before, parts, after
}

// overPixels runs body for each i up to n.
func (d *idiom) overPixels(body string) string {
	if d.rarely(4) {
		return "for y := range rows {\nfor x := range cols {\ni := y*cols + x\n_ = i\n" + body + "\n}\n}"
	}
	return d.upToN() + "\n" + body + "\n}"
}

// reading declares a term for each channel of one or two new slices.
func (d *idiom) reading() (text string, terms, parts []string, after string) {
	for range 1 + d.pick(2) {
		first, more, last := d.channels("in", d.in)
		text, parts, after = text+first, append(parts, more...), after+last
	}
	for _, part := range parts {
		terms = append(terms, d.fresh("v"))
		text += fmt.Sprintf("%s := %s\n_ = %[1]s\n", terms[len(terms)-1], d.widened(part))
	}
	if d.rarely(3) {
		v := d.fresh("v")
		text, terms = text+d.sideReading(v, terms), append(terms, v)
	}
	return text, terms, parts, after
}

// sideReading declares v from elements at an odd index, as a rule in a branch. Where that is never taken for odd rows,
// the slice is too short for the index.
func (d *idiom) sideReading(v string, terms []string) string {
	at := oneOf(d.writer, index{"i", Length{n: 1}}, index{"n-1-i", Length{n: 1}}, index{"3*i", Length{n: 3}}, index{"4*i", Length{n: 4}},
		index{"i>>3", Length{n: 1}}, index{"(i+" + d.offset() + ")>>" + oneOf(d.writer, "3", "4", "6"), Length{n: 1, more: 1}}, index{"i%cols", Length{cols: 1}})
	side, elements := d.data("in", d.in, at.length.plus(3)), []string{}
	for k := range oneOf(d.writer, 1, 1, 2, 4) {
		elements = append(elements, d.widened(fmt.Sprintf("%s[%s+%d]", side, at.text, k)))
	}
	if isInteger(d.wide) && d.rarely(3) {
		elements[0] = "(" + elements[0] + " >> (i & 7) & 1)"
	}
	test := d.blend(d.wide, terms...) + " > " + d.constant(d.wide)
	form := oneOf(d.writer, "%.0s%s", "if %s {\n%s\n}", "if %s {\n%s\n}", "if rows%%2 == 0 && %s {\n%s\n}", "if %s && rows%%2 == 0 {\n%s\n}")
	if strings.Contains(form, "rows") {
		d.prelude += fmt.Sprintf("%s = %[1]s[:len(%[1]s)*(1-rows%%2)]\n", side)
	}
	return fmt.Sprintf("var %s %s\n%s\n_ = %[1]s\n", v, d.wide, fmt.Sprintf(form, test, v+" = "+strings.Join(elements, " + ")))
}

func (d *idiom) pixels() string {
	text, terms, parts, after := d.reading()
	if d.rarely(4) {
		if text += d.total(terms...) + "\n"; !d.rarely(3) {
			return d.overPixels(text + after)
		}
	}
	if d.in != d.out || !d.rarely(4) {
		first, more, last := d.channels("out", d.out)
		text, parts, after = text+first, more, after+last
	}
	var stores string
	for _, part := range parts {
		switch d.fuel = 6; d.pick(12) {
		case 0:
		case 1:
			stores += part + " = 100\n"
		case 2, 3, 4:
			stores += part + " = " + convert(oneOf(d.writer, terms...), d.wide, d.out) + "\n"
		default:
			stores += part + " = " + d.result(terms...) + "\n"
		}
	}
	if d.rarely(6) {
		stores = fmt.Sprintf("if %s > %s {\n%s}\n", d.blend(d.wide, terms...), d.constant(d.wide), stores)
	}
	return d.overPixels(text + stores + after)
}

// failing leaves by a cold path, which some sizes take.
func (d *idiom) failing() string {
	d.returned = []reflect.Type{reflect.TypeFor[error]()}
	sentinel := d.fresh("err" + d.Name + "_")
	d.helpers = append(d.helpers, fmt.Sprintf("var %s = errors.New(%[1]q)", sentinel))
	text, terms, _, after := d.reading()
	lines := []string{d.data("out", d.out, Length{n: 1}) + "[i] = " + d.result(terms...), d.total(terms...)}
	lines = oneOf(d.writer, lines, lines[:1], lines[1:])
	for range 1 + d.pick(2) {
		test := fmt.Sprintf(oneOf(d.writer, "%s == 3 && rows%%2 == 0", "%s > 1 && i >= n-cols%%4", "i == n/2 && %s > 2", "%s == 77", "cols%%5 == 0 || %s == 101"), d.blend(d.wide, terms...))
		exit := oneOf(d.writer, "return "+sentinel+accumulators, `return fmt.Errorf("at %d", i)`+accumulators, `return errors.New("bad")`+accumulators, `panic("bad")`)
		at := d.pick(len(lines) + 1)
		lines = with(lines[:at], with([]string{"if " + test + " {\n" + exit + "\n}"}, lines[at:]...)...)
	}
	return d.overPixels(text + strings.Join(lines, "\n") + "\n" + after)
}

func (d *idiom) text() string {
	p := d.param("text", text, uint8Type)
	p.length, d.in = Length{n: 1, more: 3}, uint8Type
	out, here := d.data("out", d.out, Length{n: 1}), d.widened(p.Name+"[i]")
	switch d.pick(5) {
	case 0:
		return fmt.Sprintf("for i := range rows {\nvar h int32\nfor at, r := range %s[i*cols:(i+1)*cols] {\nh = h*31 + r + int32(at)\n%s}\n%s[i*cols] = %s(h)\n}",
			p.Name, oneOf(d.writer, "", "if r == 0xfffd {\nbreak\n}\n", "if r < 128 {\ncontinue\n}\nh++\n"), out, d.out)
	case 1:
		return d.overPixels(fmt.Sprintf("switch %s[i:i+%s] {\ncase \"\\x01\\x02\", \"\\xff\\xff\":\n%s[i] = 1\ncase \"\\x00\", \"\":\n%s\ncase \"\\x04\\x00\\x03\":\n%[3]s[i] = %[5]s\n}",
			p.Name, oneOf(d.writer, "1", "2", "3", "i%4"), out, d.total(here), d.result(here)))
	case 2:
		return fmt.Sprintf("for i, b := range []byte(%s[:n]) {\nif 'a' <= b && b <= 'z' {\nb -= 32\n}\n%s[i] = %s\n}", p.Name, out, d.result(d.widened("b"), here))
	}
	next := d.widened(p.Name + "[i+1]")
	return d.overPixels(oneOf(d.writer, out+"[i] = "+d.result(here, next), d.total(here, next)))
}

func (d *idiom) complexes() string {
	t, part := reflect.TypeFor[complex128](), float64Type
	if d.exact = true; d.rarely(2) {
		t, part = reflect.TypeFor[complex64](), floats[0]
	}
	x, y := d.data("in", t, Length{n: 2}), d.data("out", t, Length{n: 1})
	var value func(height int) string
	value = func(height int) string {
		if height == 0 {
			return oneOf(d.writer, x+"[i]", x+"[i+n]", x+"[2*i+1]", y+"[i]", d.input(scalar, t).Name)
		}
		form := oneOf(d.writer, "($a + $b)", "($a - $b)", "$T($a * $b)", "$T($a * $b)", "(-$a)", "$T($a * (0.5 - 2i))", "complex(imag($a), -real($b))",
			"$T(complex64($a))", "$T(complex128($a) * complex128($b))", "complex(real($a), 0)")
		return strings.NewReplacer("$a", value(height-1), "$b", value(d.pick(height)), "$T", t.String()).Replace(form)
	}
	z := value(1 + d.pick(3))
	switch d.pick(6) {
	case 0:
		return d.overPixels(d.accumulator(t).Name + " += " + z)
	case 1:
		return d.overPixels(fmt.Sprintf("z := %s\n%s[i] = %s", z, d.data("out", part, Length{n: 1}), d.blend(part, "real(z)", "imag(z)")))
	case 2:
		return d.overPixels(fmt.Sprintf("z := %s\nfor k := 0; k < 6 && real(z) < 4 && z != %s; k++ {\nz = %s(z*z) + %[2]s\n}\n%[4]s[i] = z", z, value(0), t, y))
	}
	return d.overPixels(y + "[i] = " + z)
}

// carried is a loop with a dependence that some pass removes or lives with.
func (d *idiom) carried() string {
	d.out = d.in
	x, y, acc := d.data("out", d.in, Length{n: 1, more: 40}), d.data("out", d.in, Length{n: 2}), d.accumulator(d.wide).Name
	at := func(i string) string { return d.widened(x + "[" + i + "]") }
	here, beats := at("i"), oneOf(d.writer, "<", ">", "<=", ">=")
	var body string
	switch d.pick(9) {
	case 0, 1:
		body = x + "[i] = " + d.result(here, at("i+1"), at("i+"+oneOf(d.writer, "2", "7", "33", d.offset())))
	case 2:
		body = fmt.Sprintf("v := %s\n%s[i] = %s\n%s = v", d.blend(d.wide, here), y, d.result("v", acc), acc)
		d.exact = true
	case 3:
		body = fmt.Sprintf("if %s[i] %s %[1]s[%[3]s] {\n%[3]s = i\n}", x, beats, d.accumulator(intType).Name)
		return fmt.Sprintf("%s = 0\n%s", d.Results[1].Name, d.overPixels(body))
	case 4:
		body = fmt.Sprintf("if v := %s; i == 0 || v %s %s {\n%[3]s, %s = v, i\n}", d.blend(d.wide, here), beats, acc, d.accumulator(intType).Name)
	case 5:
		kept := d.accumulator(intType).Name
		body = fmt.Sprintf("if %s %s %s {\n%s[%s] = %s\n%[5]s++\n}", d.blend(d.wide, here), beats, d.constant(d.wide), oneOf(d.writer, x, y), kept, d.result(here))
		return kept + " = 0\n" + d.overPixels(body)
	case 6:
		d.exact = true
		body = fmt.Sprintf("%s += %s\n%s[i] = %s", acc, d.blend(d.wide, here), oneOf(d.writer, x, y), d.result(acc, here))
	case 7:
		bins, size := oneOf(d.writer, intType, int32Type, uint16Type, uint8Type), oneOf(d.writer, 2, 4, 8, 16, 256)
		body = fmt.Sprintf("%s[int(%s)&%d]%s", d.data("out", bins, Length{more: size}), d.blend(d.wide, here), size-1, oneOf(d.writer, "++", " += "+convert(x+"[i+1]", d.in, bins)))
	default:
		body = fmt.Sprintf("if v := %s; v %s %s && i > n-cols*3 {\n%s = v\nbreak\n}", d.blend(d.wide, here, at("i+1")), beats, d.constant(d.wide), acc)
	}
	return d.overPixels(body)
}
