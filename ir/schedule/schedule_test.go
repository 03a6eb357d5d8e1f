package schedule

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// tileAll tiles each outermost band of several members, with a wavefront if it has no parallel loop.
func tileAll(p *Plan, t Tree, size int64) {
	switch t := t.(type) {
	case Sequence:
		for _, child := range t {
			tileAll(p, child, size)
		}
	case *Band:
		if len(t.Members) == 1 {
			tileAll(p, t.Child, size)
		} else if p.Tile(t, slices.Repeat([]int64{size}, len(t.Members))); !t.Members[0].Coincident {
			t.Wavefront(2)
		}
	}
}

// TestKernels runs each nest of testdata, as scheduled and in tiles, and compares trees and code with a golden file.
func TestKernels(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			s := parse(string(source))
			var got strings.Builder
			for _, c := range []struct {
				options Options
				tile    int64
			}{{Options{OuterCoincidence: true}, 0}, {Options{true, true}, 3}, {Options{}, 4}} {
				p, err := New(s, c.options)
				if err != nil {
					t.Fatal(err)
				}
				fmt.Fprintf(&got, "== %+v\n%v", c.options, p)
				if c.tile > 0 {
					tileAll(p, p.Tree, c.tile)
				}
				code, err := p.Code()
				if err != nil {
					t.Fatalf("%v\n%v", err, p)
				}
				fmt.Fprintf(&got, "-- code, tiles of %d\n%s", c.tile, s.Format(code))
				checkAgainstSource(t, s, code, []int64{5, 11, 9}, []int64{7, 3, 10}, []int64{1, 1, 1}, []int64{0, 4, 4}, []int64{4, -1, 5})
			}

			golden := strings.TrimSuffix(file, ".txt") + ".golden"
			if *update {
				if err := os.WriteFile(golden, []byte(got.String()), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if want, _ := os.ReadFile(golden); got.String() != string(want) {
				t.Errorf("differs from %s; -update rewrites it:\n%s", golden, &got)
			}
		})
	}
}

func BenchmarkKernels(b *testing.B) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		source, _ := os.ReadFile(file)
		s := parse(string(source))
		b.Run(filepath.Base(file), func(b *testing.B) {
			for b.Loop() {
				p, err := New(s, Options{})
				if err != nil {
					b.Fatal(err)
				}
				tileAll(p, p.Tree, 32)
				if _, err := p.Code(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestTooManyConflicts(t *testing.T) {
	stores := strings.Repeat("a[i] = a[i+1] + a[i+2] + a[i+3] + a[i+4]\n", 20)
	if _, err := New(parse("for i := range span(0, n) {"+stores+"}"), Options{}); !errors.Is(err, ErrTooHard) || !strings.Contains(err.Error(), "accesses") {
		t.Errorf("got %v, and not a refusal before any access is compared", err)
	}
}
