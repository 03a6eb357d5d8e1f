package random

import (
	"fmt"
	"slices"
	"strings"
)

// The idioms in this file have inner loops: over a window, a row, or the depth of a product.

// borders are the ways to bring an index @ within 0..$, for one that is at most 3 outside.
var borders = []string{"min(max(@, 0), $-1)", "max(min(@, $-1), 0)", "(@+3*$)%$", "((@)%$+$)%$",
	"func(k int) int { if k < 0 { k = -k }; if k >= $ { k = 2*$ - 2 - k }; return max(k, 0) }(@)",
	"func(k int) int { if k < 0 { return 0 } else if k >= $ { return $ - 1 }; return k }(@)"}

func (d *idiom) stencil() string {
	height, width, depth := oneOf(d.writer, 0, 1, 1, 2), 1+d.pick(3), oneOf(d.writer, 1, 1, 1, 3, 4)
	src, dst := d.data("in", d.in, Length{n: depth}), d.data("out", d.out, Length{n: depth})
	border, rows, cols := oneOf(d.writer, with(borders, "inside", "inside", "skip", "skip")...), "rows", "cols"
	if height == 0 && d.rarely(2) {
		rows, cols = "1", "n"
	}
	element := func(name, y, x string) string {
		if depth == 1 {
			return fmt.Sprintf("%s[(%s)*%s+%s]", name, y, cols, x)
		}
		return fmt.Sprintf("%s[((%s)*%s+%s)*%d+c]", name, y, cols, x, depth)
	}
	step := oneOf(d.writer, "sum += %s(%s * %s)", "sum += %s(%s * %s)", "sum += %s(%s * %s)", "sum = max(sum, %s(%s), %s)")
	tap := func(dy, dx, weight string) string {
		y, x := "y+"+dy, "x+"+dx
		if strings.Contains(border, "@") {
			y, x = strings.NewReplacer("@", y, "$", rows).Replace(border), strings.NewReplacer("@", x, "$", cols).Replace(border)
		}
		text := fmt.Sprintf(step, d.wide, d.widened(element(src, y, x)), weight)
		if border == "skip" {
			return fmt.Sprintf("if %s >= 0 && %[1]s < %s && %s >= 0 && %[3]s < %s {\n%s\ncount++\n}\n", y, rows, x, cols, text)
		}
		return text + "\n"
	}
	weights := d.weights(2*height+1, 2*width+1)
	body, reach := "", fmt.Sprint(width)
	switch form := d.pick(4); {
	case form == 0 && height < 2:
		for k, weight := range weights {
			body += tap(fmt.Sprintf("(%d)", k/(2*width+1)-height), fmt.Sprintf("(%d)", k%(2*width+1)-width), weight)
		}
	default:
		table := "weights"
		if form == 1 {
			table, reach = d.data("in", d.wide, Length{more: len(weights)}), oneOf(d.writer, reach, fmt.Sprintf("(%s%%%d)", d.offset(), width+1))
		} else {
			body = fmt.Sprintf("weights := [...]%s{%s}\n", d.wide, list(weights))
		}
		body += fmt.Sprintf("for dy := -%d; dy <= %[1]d; dy++ {\nfor dx := -%s; dx <= %[2]s; dx++ {\n%s}\n}\n", height, reach,
			tap("dy", "dx", fmt.Sprintf("%s[(dy+%d)*%d+dx+%d]", table, height, 2*width+1, width)))
	}
	d.exact, d.fuel = isFloat(d.wide), 4
	body = fmt.Sprintf("var sum, count %s = 0, 1\n%s_, _ = sum, count\n%s = %s", d.wide, body, element(dst, "y", "x"),
		d.result("sum", "sum", "(sum/count)", fmt.Sprintf("(sum/%s)", d.constant(d.wide)), d.widened(element(src, "y", "x"))))
	if depth > 1 {
		body = fmt.Sprintf("for c := range %d {\n%s\n}", depth-d.pick(2), body)
	}
	if border != "inside" {
		height, width = 0, 0
	}
	return fmt.Sprintf("for y := %d; y < %s-%[1]d; y++ {\nfor x := %[3]d; x < %[4]s-%[3]d; x++ {\n%[5]s\n}\n}", height, rows, width, cols, body)
}

// weights returns a column times a row, or nearly.
func (d *idiom) weights(height, width int) (weights []string) {
	factors := func(n int) (line []int64) {
		for range n {
			line = append(line, oneOf[int64](d.writer, 1, 1, 1, 2, 2, 4, 6, 0, -1, -2, 15))
		}
		return line
	}
	row := factors(width)
	for _, u := range factors(height) {
		for _, v := range row {
			weights = append(weights, fmt.Sprintf("(%d)", fitting(d.wide, u*v)))
		}
	}
	if d.rarely(4) {
		weights[d.pick(len(weights))] = d.constant(d.wide)
	}
	return weights
}

// folding returns a statement that folds a function of x and y into target.
func (d *idiom) folding(target, x, y string) string {
	if isFloat(d.wide) && !d.regrouped {
		d.exact = true
	}
	forms := []string{"$t += $T($x * $y)", "$t += $T($x * $y)", "$t -= $T($x * $y)", "$t += $T(($x - $y) * ($x - $y))", "$t += max($x, $y) - min($x, $y)",
		"$t = min($t, $x + $y)", "if v := $T($x * $y); v > $t {\n$t = v\n}", "if $x > $y {\n$t++\n}"}
	if d.regrouped {
		forms = append(forms, "$t += $x * $y", "$t += $x * $y")
	} else {
		forms = append(forms, "$t += "+d.blend(d.wide, x, y), "$t = $T($t*3) + $x - $y")
	}
	return strings.NewReplacer("$t", target, "$T", d.wide.String(), "$x", x, "$y", y).Replace(oneOf(d.writer, forms...))
}

// mayRegroup decides whether the program's float sums are to be small enough for any order.
func (d *idiom) mayRegroup() { d.regrouped = isFloat(d.wide) && !d.rarely(3) }

func (d *idiom) product() string {
	const deepest = 45
	d.mayRegroup()
	a, b := d.data("in", d.in, Length{rows: deepest}), d.data("in", d.in, Length{cols: deepest})
	x := d.widened(a + oneOf(d.writer, "[i*depth+k]", "[i*depth+k]", "[k*rows+i]", "[i*45:][k]"))
	y := d.widened(b + oneOf(d.writer, "[k*cols+j]", "[k*cols+j]", "[j*depth+k]"))
	cell := oneOf(d.writer, "[i*cols+j]", "[i*cols+j]", "[j*rows+i]")
	loops := []string{"for i := range rows {", oneOf(d.writer, "for j := range cols {", "for j := range cols {", "for j := 1; j < cols-1; j++ {"), "for k := range depth {"}
	head := fmt.Sprintf("depth := (rows*7 + cols) %% %d\n", deepest+1)
	if d.rarely(2) {
		body := "_ = k\n" + d.folding(d.data("out", d.wide, Length{n: 1})+cell, x, y)
		for len(loops) > 0 {
			at := d.pick(len(loops))
			body = loops[at] + "\n" + body + "\n}"
			loops = slices.Delete(loops, at, at+1)
		}
		return head + body
	}
	c := d.data("out", d.out, Length{n: 1}) + cell
	start := oneOf(d.writer, "0", "100", convert(c, d.out, d.wide), d.data("in", d.wide, Length{cols: 1})+"[j]")
	return fmt.Sprintf("%s%s\n%s\nvar sum %s = %s\n%s\n_ = k\n%s\n}\n%s = %s\n}\n}", head, loops[0],
		oneOf(d.writer, loops[1], loops[1], "for j := range min(i+1, cols) {", "for j := i; j < cols; j++ {"), d.wide, start, loops[2], d.folding("sum", x, y), c, d.result("sum"))
}

// rowFolds reduces each row of a matrix, or each column, with a vector.
func (d *idiom) rowFolds() string {
	d.mayRegroup()
	x := d.widened(d.data("in", d.in, Length{n: 1}) + oneOf(d.writer, "[i*cols+j]", "[i*cols+j]", "[i*cols:][j]", "[j*rows+i]"))
	y := d.widened(d.data("in", d.in, Length{n: 1, cols: 1}) + oneOf(d.writer, "[j]", "[j]", "[cols-1-j]", "[i*cols+j]"))
	inner := oneOf(d.writer, "for j := range cols {", "for j := range cols {", "for j := range min(i, cols) {", "for j := 1; j < cols; j += 2 {") + "\n_ = j\n"
	if d.rarely(5) {
		return fmt.Sprintf("for i := range rows {\n_ = i\n%s%s\n}\n}", inner, d.folding(d.data("out", d.wide, Length{rows: 1, cols: 1})+oneOf(d.writer, "[i]", "[j]"), x, y))
	}
	steps := d.folding("p", x, y)
	if d.rarely(3) {
		steps += "\n" + d.folding("q", y, x)
	}
	use := d.data("out", d.out, Length{rows: 1}) + "[i] = " + d.result("p", "p", "q")
	switch d.pick(6) {
	case 0:
		use = fmt.Sprintf("if p > %s {\n%[1]s, %s = p, i\n}", d.accumulator(d.wide).Name, d.accumulator(intType).Name)
	case 1:
		use += fmt.Sprintf("\nfor j := range cols {\n%s[i*cols+j] = %s\n}", d.data("out", d.out, Length{n: 1}), d.result("p", x))
	}
	return fmt.Sprintf("%s\n_ = i\nvar p, q %s = 0, 1\n%s%s\n}\n_, _ = p, q\n%s\n}", d.counting("i", "rows"), d.wide, inner, steps, use)
}

// nearest finds for each short row the best of a few others.
func (d *idiom) nearest() string {
	d.mayRegroup()
	dims, centres := oneOf(d.writer, "2", "3", "4", "1 + rows%5", "cols % 6"), oneOf(d.writer, "3", "rows % 9", "1 + cols%8")
	step := d.folding("sum", d.widened(d.data("in", d.in, Length{n: 5})+"[i*dims+k]"), d.widened(d.data("in", d.in, Length{more: 40})+"[c*dims+k]"))
	label := oneOf(d.writer, intType, int32Type, uint8Type)
	use := fmt.Sprintf("%s[i] = %s(at)", d.data("out", label, Length{n: 1}), label)
	if d.rarely(3) {
		use += "\n" + d.data("out", intType, Length{more: 9}) + "[at]++"
	}
	return fmt.Sprintf("dims := %s\n_ = dims\nfor i := range n {\nvar best %s = 100\nat := 0\nfor c := range %s {\nvar sum %[2]s\nfor k := range dims {\n_ = k\n%[4]s\n}\n"+
		"if %[5]ssum %[6]s best {\nbest, at = sum, c\n}\n}\n%[7]s\n}", dims, d.wide, centres, step, oneOf(d.writer, "", "c == 0 || "), oneOf(d.writer, "<", "<=", ">"), use)
}
