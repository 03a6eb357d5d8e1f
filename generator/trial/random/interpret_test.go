package random

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/generator/trial"
	"github.com/futgen/futgen/generator/trial/driver"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp"
	"github.com/futgen/futgen/ir/irtext"
	"github.com/futgen/futgen/passes"
	"github.com/futgen/futgen/passes/schedule"
)

// lower lowers a chain as a whole, or else the loop that the entry starts with.
func (p *Program) lower(pkg *load.Package, entry *load.Entry) (*lower.Region, error) {
	source := &lower.Source{Info: pkg.Info, Sizes: pkg.Sizes, Declarations: pkg}
	if p.isChain() {
		if region, start, _ := lower.Tail(source, entry.Decl, entry.Exact, 0); region != nil && start == 0 {
			return region, nil
		}
		return nil, ir.Decline("it is not one tail")
	}
	site := lower.Site{Decl: entry.Decl, Loop: entry.Decl.Body.List[0], Exact: entry.Exact}
	if labelled, ok := site.Loop.(*ast.LabeledStmt); ok {
		site.Loop, site.Label = labelled.Stmt, pkg.Info.Defs[labelled.Label].(*types.Label)
	}
	return lower.Loop(source, site)
}

// An interpretation follows one program through the passes.
type interpretation struct {
	*Program
	region   *lower.Region
	source   []*trial.Call // for each of the program's calls, what the source did
	seen     string        // the IR that was last compared
	runs     int           // that got past the complete guard
	launches int           // the same, for a GPU
	err      error

	changedBy []string // the passes of the pipeline Whole that made a difference
}

// follow compares the IR with the source after every pass, and returns the first difference.
func (in *interpretation) follow() error {
	in.region.Program.Library = func(string, ir.Type) *ir.Func { return nil }
	follow := in.followLoop
	if in.isChain() {
		follow = in.followTail
	}
	err := cmp.Or(unlessDeclined(in.followGPU()), unlessDeclined(follow()))
	if err != nil {
		err = fmt.Errorf("%s: %w", in.Name, err)
	}
	return errors.Join(in.err, err)
}

// followGPU runs the pipelines for a GPU on a copy. They must be right for slices that overlap, once the nests are found.
func (in *interpretation) followGPU() error {
	p := in.region.Program.Fork()
	p.Capacities = in.region.Capacities()
	defer func() { in.seen, in.runs, in.launches = "", 0, in.runs }()
	err := passes.Basic.Run(p, nil)
	if err == nil && in.region.Allocates {
		err = passes.WholeGPU.Run(p, nil)
	}
	if err != nil {
		return err
	}
	return passes.GPU(schedule.GPU, nil).Run(p, func(pass string, p *ir.Program) { in.compare(pass, p, true) })
}

// followLoop runs the pipelines, and returns their error.
func (in *interpretation) followLoop() error {
	p := in.region.Program
	// Until the guard is complete, the passes take it for granted that slices do not overlap.
	unguarded := func(pass string, p *ir.Program) { in.compare(pass, p, false) }
	guarded := func(pass string, p *ir.Program) { in.compare(pass, p, true) }
	unguarded("lower", p)
	err := slices.Concat(passes.Basic, passes.Standard).Run(p, unguarded)
	if in.seen, in.runs = "", 0; err == nil {
		guarded("the standard pipeline", p)
		err = passes.CPU.Run(p, guarded)
	}
	if err == nil {
		err = errors.Join(passes.Sequential.Run(p.Clone(), guarded), passes.Multicore.Run(p, guarded))
	}
	return err
}

func unlessDeclined(err error) error {
	if _, declined := errors.AsType[*ir.Declined](err); declined {
		return nil
	}
	return err
}

func (in *interpretation) compare(pass string, p *ir.Program, overlapping bool) {
	text := irtext.Print(p)
	if in.err != nil || text == in.seen {
		return
	}
	in.seen = text
	for k, call := range in.Calls {
		for at, want := range in.source[k].Report.Source {
			if call.Overlaps && !overlapping {
				break
			}
			got, ran := in.run(p.Region(), call, driver.Sizes[at], at%2*3)
			if !ran || p.Stage == ir.GPU && got == (&driver.Outcome{Panic: driver.RuntimeFault}).String() { // the CPU would then run
				continue
			}
			if in.runs++; got != want {
				in.err = fmt.Errorf("%s, interpreted after %s, call %d at %v: %s", in.Name, pass, k+1, driver.Sizes[at], firstDifference(got, want))
				return
			}
		}
	}
}

func firstDifference(got, want string) string {
	gots, wants := strings.Split(got, "\n"), strings.Split(want, "\n")
	k := 0
	for k+1 < min(len(gots), len(wants)) && gots[k] == wants[k] {
		k++
	}
	return fmt.Sprintf("\n got %s\nwant %s", gots[k], wants[k])
}

// run returns the outcome of one call, unless the guard fails.
func (in *interpretation) run(f *ir.Func, call Call, size driver.Size, groups int) (outcome string, ran bool) {
	var err error
	o := driver.Observe(0, func(o *driver.Outcome) {
		args, memory := call.Make(size)
		m := machine{Machine: interp.Machine{Groups: groups, MaxIterations: 1e6}}
		m.share(memory)
		params := make([]uint64, len(f.Body.Params))
		written := make([][resultSize]byte, len(in.resultTypes()))
		for _, input := range in.region.Inputs {
			if input.Result > 0 {
				params[input.Params[0]] = m.Share(written[input.Result-1][:])
				continue
			}
			for k, word := range m.words(args[input.Var.Name()]) {
				params[input.Params[k]] = word
			}
		}
		var results []uint64
		if results, err = m.Run(f, params...); err != nil {
			return
		}
		if in.isChain() {
			for k, t := range in.resultTypes() {
				o.Results = append(o.Results, m.result(t, written[k][:]))
			}
			return
		}
		for k, output := range in.region.Outputs {
			copy(scalarBytes(args[output.Var.Name()]), binary.LittleEndian.AppendUint64(nil, results[k]))
		}
		for _, result := range in.Results {
			o.Results = append(o.Results, args[result.Name])
		}
	})
	defer o.Release()
	switch stop, _ := errors.AsType[*interp.Stop](err); {
	case err == nil && o.Panic != "":
		return "the interpreter crashed", true
	case stop != nil && stop.Kind == interp.GuardFailed:
		return "", false
	case stop != nil && stop.Kind == interp.Panicked:
		o.Panic = driver.RuntimeFault
	case err != nil:
		return err.Error(), true
	}
	return o.String(), true
}

// A machine is an interpreter that works on Go's memory.
type machine struct {
	interp.Machine
	blocks []block
}

type block struct {
	start, size uintptr
	pointer     uint64
}

func (m *machine) share(memory []reflect.Value) {
	for _, slice := range memory {
		bytes := driver.Bytes(slice)
		m.blocks = append(m.blocks, block{slice.Pointer(), uintptr(len(bytes)), m.Share(bytes)})
	}
}

// words returns the bits of a scalar, or the pointer, length and capacity of a slice.
func (m *machine) words(v reflect.Value) []uint64 {
	if v.Kind() != reflect.Slice {
		var word [8]byte
		copy(word[:], scalarBytes(v))
		return []uint64{binary.LittleEndian.Uint64(word[:])}
	}
	header := []uint64{0, uint64(v.Len()), uint64(v.Cap())}
	if v.Type().Elem().Kind() == reflect.Slice {
		var rows []uint64
		for i := range v.Len() {
			rows = append(rows, m.words(v.Index(i))...)
		}
		header[0] = m.Alloc(ir.U64, rows...)
	} else {
		b := m.blocks[slices.IndexFunc(m.blocks, func(b block) bool { return v.Pointer()-b.start <= b.size })]
		header[0] = b.pointer + uint64(v.Pointer()-b.start)
	}
	return header
}

func scalarBytes(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}
