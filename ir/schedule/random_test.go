package schedule

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Uint64("seeds", 80, "the number of random nests")

// A nestWriter writes random source for parse. Every index stays between -1 and 8 while parameters are at most 6.
type nestWriter struct {
	*rand.Rand
	statements int
}

func (w *nestWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *nestWriter) subscript(loops []string) string {
	if len(loops) == 0 || w.IntN(12) == 0 {
		return w.pick("0", "1", "n", "f()")
	}
	i := w.pick(loops...)
	return w.pick(i, i, i, i, i, i+"+1", i+"-1", i+"+"+w.pick(loops...), "2*"+i, "n-"+i)
}

func (w *nestWriter) access(loops []string) string {
	switch w.IntN(8) {
	case 0:
		return "tmp"
	case 1:
		return w.pick("x", "tmpRow") + "[" + w.subscript(loops) + "]"
	}
	return w.pick("a", "b", "c", "d") + "[" + w.subscript(loops) + "][" + w.subscript(loops) + "]"
}

func (w *nestWriter) block(loops []string) string {
	var b strings.Builder
	if len(loops) > 0 && w.IntN(4) == 0 {
		b.WriteString(w.pick("tmp = 0\n", "tmp = 0\n", "for z := range span(0, 8) { tmpRow[z] = 0 }\n"))
	}
	for n := 1 + w.IntN(2); n > 0 && w.statements < 4; n-- {
		switch i := fmt.Sprint("i", len(loops)); {
		case w.IntN(3) >= len(loops):
			first, end := w.pick(append(loops, "0", "0", "1", "-1")...), w.pick(append(loops, "n", "n", "m", "n+1", "4")...)
			fmt.Fprintf(&b, "for %s := range span(0+%s, %s) {\n%s}\n", i, strings.Replace(first, "-", "0-", 1), end, w.block(append(slices.Clip(loops), i)))
		case w.IntN(6) == 0:
			fmt.Fprintf(&b, "if %s %s %s {\n%s}\n", w.pick("", "2*")+w.pick(loops...), w.pick("<", "<", "=="), w.pick(append(loops, "m", "2")...), w.block(loops))
		default:
			w.statements++
			fmt.Fprintf(&b, "%s %s %s + %s\n", w.access(loops), w.pick("=", "=", "=", "+=", "|="), w.access(loops), w.pick("1", w.access(loops)))
		}
	}
	return b.String()
}

// transform tiles bands, and turns them into wavefronts, at random.
func (w *nestWriter) transform(p *Plan, t Tree, mayTile int) {
	switch t := t.(type) {
	case Sequence:
		for _, child := range t {
			w.transform(p, child, mayTile)
		}
	case *Band:
		if mayTile > 0 && w.IntN(2) == 0 {
			var sizes []int64
			for range t.Members {
				sizes = append(sizes, w.Int64N(5))
			}
			p.Tile(t, sizes)
			mayTile--
		}
		if w.IntN(3) == 0 {
			t.Wavefront(2 + w.IntN(2))
		}
		w.transform(p, t.Child, mayTile)
	}
}

func TestRandomNestsAgreeWithTheirSource(t *testing.T) {
	var tooHard uint64
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := nestWriter{Rand: rand.New(rand.NewPCG(seed, 1))}
			source := w.block(nil)
			t.Log(source)
			s := parse(source)
			p, err := New(s, Options{w.IntN(2) == 0, w.IntN(2) == 0})
			if err != nil {
				t.Fatal(err)
			}
			w.transform(p, p.Tree, 2)
			t.Log(p)
			code, err := p.Code()
			if errors.Is(err, ErrTooHard) {
				tooHard++
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			t.Log(s.Format(code))
			checkAgainstSource(t, s, code, []int64{6, 5}, []int64{3, 6}, []int64{1, 2}, []int64{0, 3}, []int64{4, -1})
		})
	}
	if tooHard > *seeds/20 {
		t.Errorf("%d of %d nests were too hard", tooHard, *seeds)
	}
}
