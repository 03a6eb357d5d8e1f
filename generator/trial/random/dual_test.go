package random

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/derive"
)

var interpreted = flag.Int("interpreted", 30, "how many programs to differentiate and interpret")

// TestInterpretedDerivatives is like TestDerivatives, but builds nothing, and so gets through many more programs.
func TestInterpretedDerivatives(t *testing.T) {
	dir, sources := t.TempDir(), map[string]string{"go.mod": "module example.com/programs\n\ngo 1.26\n"}
	for seed := *from; seed < *from+*interpreted; seed++ {
		sources[fmt.Sprintf("d%d.go", seed)] = SmoothSources(packageName, fmt.Sprint("D", seed)).Example(seed)
	}
	for name, text := range sources {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	pkg, err := load.Load(load.Config{Dir: dir, Out: filepath.Join(dir, "gen")})
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range pkg.Entries {
		if err := compareModes(pkg, entry); err != nil {
			t.Errorf("%s: %v\n%s", entry.Name, err, sources[pkg.Position(entry.Decl.Pos()).File])
		}
	}
}

// compareModes holds the first derivative of an entry against its second, a JVP, and that against finite differences.
func compareModes(pkg *load.Package, entry *load.Entry) error {
	var modes [2]dual
	for k := range modes {
		if err := modes[k].compile(pkg, entry, entry.Derivatives[k]); err != nil {
			return err
		}
	}
	const step = 1e-7
	for _, size := range [][2]int{{0, 2}, {1, 1}, {2, 3}, {5, 1}, {5, 7}} {
		reverse, err := modes[0].run(size, 0)
		var forward [3]projection
		for k := 0; k < len(forward) && err == nil; k++ {
			forward[k], err = modes[1].run(size, float64(k-1)*step)
		}
		if err != nil {
			return fmt.Errorf("at %v: %w", size, err)
		}
		want, slope := forward[1], (forward[2].value-forward[0].value)/(2*step)
		if !(math.Abs(reverse.value-want.value) < 1e-12 && math.Abs(reverse.slope-want.slope) < 1e-11 && math.Abs(slope-want.slope) < 1e-6) {
			return fmt.Errorf("at %v: reverse mode gives %v, forward mode %v, and finite differences %v", size, reverse, want, slope)
		}
	}
	return nil
}

// A dual is a derivative, as far as the passes for a whole function take it.
type dual struct {
	*load.Derivative
	*lower.Whole
	derive.Problem
	results int
}

func (d *dual) compile(pkg *load.Package, entry *load.Entry, asked *load.Derivative) (err error) {
	d.Derivative, d.results = asked, entry.Func.Signature().Results().Len()
	if d.Whole, err = lower.Function(&lower.Source{Info: pkg.Info, Sizes: pkg.Sizes, Declarations: pkg}, entry.Decl, false, d.Mode); err != nil {
		return err
	}
	d.SetApart()
	for _, in := range d.Inputs {
		if in.Result == 0 && slices.Contains(d.Params, in.Var) {
			if d.Seeds = append(d.Seeds, in.Params[0]); !d.Spare && lower.IsFlatSlice(in.Var.Type()) {
				d.Flat = append(d.Flat, in.Params[0])
			}
		}
	}
	return slices.Concat(passes.Basic, passes.Derivative(&d.Problem, d.Mode != load.JVP, d.Mode == load.JVP), passes.Whole).Run(d.Program, nil)
}

// A projection is the results of a call, and their derivative along a direction, each weighed by the cotangents.
type projection struct{ value, slope float64 }

// A store is an interpreter's memory, with the operands of one size in it.
type store struct {
	interp.Machine
	rows, cols int
}

// floats returns the same numbers whenever it is given the same names.
func (s *store) floats(operand, role string) []float64 {
	seed, x := uint64(0), make([]float64, s.rows*s.cols)
	for _, c := range operand + role {
		seed = 31*seed + uint64(c)
	}
	if operand == "a" || operand == "cotangent0" {
		x = make([]float64, 1)
	}
	for i, random := 0, rand.New(rand.NewPCG(seed, 0)); i < len(x); i++ {
		x[i] = 8*random.Float64() - 4
	}
	return x
}

// put returns the address of an operand that holds the given floats.
func (s *store) put(operand string, x []float64) uint64 {
	var words []uint64
	for _, v := range x {
		words = append(words, math.Float64bits(v))
	}
	switch operand {
	case "a", "cotangent0":
		return s.Alloc(ir.U64, words...)
	case "m":
		var table []uint64
		for i := range s.rows {
			table = append(table, s.Alloc(ir.U64, words[i*s.cols:][:s.cols]...), uint64(s.cols), uint64(s.cols))
		}
		return s.Alloc(ir.U64, s.Alloc(ir.U64, table...), uint64(s.rows), uint64(s.rows))
	}
	return s.Alloc(ir.U64, s.Alloc(ir.U64, words...), uint64(len(x)), uint64(len(x)))
}

// weigh returns the inner product of weights and the floats of the operand at an address.
func (s *store) weigh(operand string, address uint64, weights []float64) (sum float64) {
	words := s.Read(ir.U64, address)
	switch {
	case operand == "m":
		table := s.Read(ir.U64, words[0])
		words = nil
		for i := range s.rows {
			words = append(words, s.Read(ir.U64, table[3*i])...)
		}
	case operand != "a" && operand != "cotangent0":
		words = s.Read(ir.U64, words[0])
	}
	for i, w := range weights {
		sum += w * math.Float64frombits(words[i])
	}
	return sum
}

// run calls the derivative at a step of h along the direction.
func (d *dual) run(size [2]int, h float64) (p projection, err error) {
	s, f := &store{rows: size[0], cols: size[1]}, d.Program.Region()
	n, args, names := s.rows*s.cols, make([]uint64, len(f.Body.Params)), map[int]string{}
	for _, in := range d.Inputs {
		k, name := in.Params[0], in.Var.Name()
		if at := slices.Index(d.Cotangents, in.Var); in.Result > 0 {
			name = fmt.Sprint("cotangent", (in.Result-1)%d.results)
		} else if at >= 0 {
			name = fmt.Sprint("cotangent", at)
		}
		names[k] = name
		x, direction := s.floats(name, "value"), s.floats(name, "direction")
		switch count, isCount := map[string]int{"n": n, "rows": s.rows, "cols": s.cols}[name]; {
		case in.Result > 0:
			args[k] = s.Alloc(ir.U64, 0, 0, 0)
		case isCount:
			args[k] = s.Alloc(ir.U64, uint64(count))
		case name == "at":
			for i, v := range x {
				x[i] = math.Float64frombits(math.Float64bits(v) % uint64(n))
			}
			args[k] = s.put(name, x)
		default:
			for i := 0; i < len(x) && slices.Contains(d.Seeds, k); i++ {
				x[i] += h * direction[i]
			}
			args[k] = s.put(name, x)
		}
	}
	for _, shadow := range slices.Concat(d.Adjoints, d.Tangents) {
		x := s.floats(names[shadow.Of], "direction")
		if d.Mode != load.JVP || !slices.Contains(d.Seeds, shadow.Of) {
			clear(x)
		}
		args[shadow.Param] = s.put(names[shadow.Of], x)
	}
	if _, err := s.Run(f, args...); err != nil {
		return p, err
	}

	for _, in := range d.Inputs {
		k, weights := in.Params[0], s.floats(names[in.Params[0]], "value")
		if d.results == 1 {
			weights = []float64{1}
		}
		if in.Result > d.results {
			p.slope += s.weigh(names[k], args[k], weights)
		} else if in.Result > 0 {
			p.value += s.weigh(names[k], args[k], weights)
		}
	}
	for _, shadow := range d.Adjoints {
		if slices.Contains(d.Seeds, shadow.Of) {
			p.slope += s.weigh(names[shadow.Of], args[shadow.Param], s.floats(names[shadow.Of], "direction"))
		}
	}
	return p, nil
}
