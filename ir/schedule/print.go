package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/futgen/futgen/ir/affine"
)

// A printer writes indented lines.
type printer struct {
	*Scop
	strings.Builder
	index string // the prefix of loop variables
}

func (p *printer) line(depth int, format string, args ...any) {
	fmt.Fprintf(p, strings.Repeat("  ", depth)+format+"\n", args...)
}

var variable = regexp.MustCompile(`v-?\d+`)

// text returns an expression or a constraint with the Scop's names.
func (p *printer) text(e fmt.Stringer) string {
	return variable.ReplaceAllStringFunc(e.String(), func(name string) string {
		v, _ := strconv.Atoi(name[1:])
		if k := -1 - v; 0 <= k && k < len(p.Params) {
			return p.Params[k]
		}
		return p.index + name[1:]
	})
}

func list[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}

// String returns the tree. A band has a line for each member, with its rows over each statement's indices i0, i1, ...
func (p *Plan) String() string {
	out := printer{Scop: p.scop, index: "i"}
	for _, private := range p.privates {
		out.line(0, "private %s in %d loops", p.scop.Arrays[private.array].Name, private.loops)
	}
	out.tree(p.Tree, 0)
	return out.String()
}

func (p *printer) tree(t Tree, depth int) {
	switch t := t.(type) {
	case Leaf:
		p.line(depth, "%s", p.Statements[t].Name)
	case Sequence:
		p.line(depth, "sequence")
		for _, child := range t {
			p.tree(child, depth+1)
		}
	case *Band:
		if t.Wave > 1 {
			p.line(depth, "band, wavefront of %d", t.Wave)
		} else {
			p.line(depth, "band")
		}
		for _, m := range t.Members {
			text := list(t.Statements(), ", ", func(s int) string { return p.Statements[s].Name + ": " + p.text(m.Rows[s]) })
			if m.Size > 1 {
				text += fmt.Sprintf("; tiles of %d", m.Size)
			}
			if m.Coincident {
				text += "; coincident"
			}
			p.line(depth, "| %s", text)
		}
		p.tree(t.Child, depth+1)
	}
}

// Format returns code as indented text, with the names of s and the loop variables c0, c1, ...
func (s *Scop) Format(code Code) string {
	out := printer{Scop: s, index: "c"}
	out.code(code, 0)
	return out.String()
}

func (p *printer) code(code Code, depth int) {
	for _, step := range code {
		switch step := step.(type) {
		case *Loop:
			keyword := "for"
			if step.Parallel {
				keyword = "parallel for"
			}
			p.line(depth, "%s c%d = %s .. %s", keyword, step.Var, p.bounds(step.Lower, "max", "ceil"), p.bounds(step.Upper, "min", "floor"))
			p.code(step.Body, depth+1)
		case *If:
			p.line(depth, "if %s", list(step.Conditions, " && ", func(c affine.Constraint) string { return p.text(c) }))
			p.code(step.Body, depth+1)
		case *Scope:
			p.line(depth, "new %s[%s]", p.Arrays[step.Array].Name, list(step.Copies, ", ", func(s Span) string {
				return p.text(s.Count) + " from " + p.text(s.First)
			}))
			p.code(step.Body, depth+1)
		case *Instance:
			p.line(depth, "%s(%s)", p.Statements[step.Statement].Name, list(step.Indices, ", ", func(e affine.Expr) string { return p.text(e) }))
		}
	}
}

func (p *printer) bounds(bounds []Bound, extreme, rounding string) string {
	text := list(bounds, ", ", func(b Bound) string {
		if b.Divisor == 1 {
			return p.text(b.Expr)
		}
		return fmt.Sprintf("%s(%s, %d)", rounding, p.text(b.Expr), b.Divisor)
	})
	if len(bounds) == 1 {
		return text
	}
	return extreme + "(" + text + ")"
}
