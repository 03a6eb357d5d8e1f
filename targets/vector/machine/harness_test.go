package machine_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/irtext"
	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/amd64"
	"github.com/futgen/futgen/targets/vector/arm64"
	"github.com/futgen/futgen/targets/vector/machine"
)

// A sample is a kernel in brief.
type sample struct {
	name string
	// arrays lists "x:f32" for one element per iteration, "x:f32*3" for three, and "x:f32*0+50" for a fixed fifty.
	// An array of pointers refers to the elements of the array before it.
	arrays  string
	params  string // such as "a:f32, n:i64"
	sums    []sum
	inits   map[string]string // for the sums that cannot start as any number
	combine string            // takes each s and s.other to s; if empty, the operator of each sum does
	// body is the text of an iteration i, in which "v = x[i]" loads and "x[i] = v" stores. An accumulator's next
	// value is the last that has its name, and the init of s is s.init.
	body string

	prefix     bool  // the body reads its accumulators
	tame       bool  // see the driver
	lengths    []int // tailLengths if nil
	origin     int   // see the driver
	chunked    bool  // a range of 300 is several chunks
	interleave int   // chosen by the compiler if zero
}

// A sum is an accumulator.
type sum struct{ name, typ, op, neutral string }

// tailLengths leaves every tail after up to two of a kernel's widest gangs, unless those are very wide.
func tailLengths(k *machine.Kernel) (lengths []int) {
	for n := range min(75, 2*k.Forms[len(k.Forms)-1].Code.Lanes+11) {
		lengths = append(lengths, n)
	}
	return append(lengths, 300, 301)
}

var (
	edgeLengths = []int{5003, 13, 70}

	arrayPattern = regexp.MustCompile(`(\w+):(\w+)(?:\*(\d+))?(?:\+(\d+))?`)
	loadPattern  = regexp.MustCompile(`(\w+) = (\w+)\[(\w+)\]`)
	storePattern = regexp.MustCompile(`(\w+)\[(\w+)\] = (\w+)`)
)

func typeNamed(name string) ir.Type {
	t := ir.Bool
	for t.String() != name {
		t++
	}
	return t
}

// expand returns the sample's IR, and its arrays as the driver describes them. Versions of arrays are not threaded,
// since neither the vectoriser nor the interpreter reads them.
func (s sample) expand(name string) (source, arrays string) {
	params, versions, sizes := "lo:i64, hi:i64", "", map[string]int{}
	for _, m := range arrayPattern.FindAllStringSubmatch(s.arrays, -1) {
		elem := typeNamed(m[2])
		sizes[m[1]] = elem.Size()
		source += fmt.Sprintf("array %s %s\n", m[1], elem)
		params += fmt.Sprintf(", %s.p:ptr", m[1])
		versions += fmt.Sprintf(", %s:@%[1]s", m[1])
		arrays += fmt.Sprintf("{%d, %s, %s},", elem, cmp.Or(m[4], "0"), cmp.Or(m[3], "1"))
	}
	if s.params != "" {
		params += ", " + s.params
	}
	body := loadPattern.ReplaceAllStringFunc(s.body, func(load string) string {
		m := loadPattern.FindStringSubmatch(load)
		return fmt.Sprintf("at = mul %s, %d; %s = load %s, %[4]s.p, at", m[3], sizes[m[2]], m[1], m[2])
	})
	body = storePattern.ReplaceAllStringFunc(body, func(store string) string {
		m := storePattern.FindStringSubmatch(store)
		return fmt.Sprintf("at = mul %s, %d; stored = store %s, %[3]s.p, at, %s", m[2], sizes[m[1]], m[1], m[3])
	})
	var names, neutrals, others []string
	var inits, carried, combine, assign string
	for _, sum := range s.sums {
		params += fmt.Sprintf(", %s.init:%s", sum.name, sum.typ)
		inits += ", " + cmp.Or(s.inits[sum.name], sum.name+".init")
		carried += ", " + sum.name
		names, others, neutrals = append(names, sum.name), append(others, sum.name+".other"), append(neutrals, sum.neutral)
		combine += fmt.Sprintf("%s = %s %[1]s, %[1]s.other; ", sum.name, sum.op)
		assign = strings.Join(names, ", ") + " = "
	}
	combine = cmp.Or(s.combine, combine)
	list := func(words ...[]string) string { return strings.Join(slices.Concat(words...), ", ") }
	source += fmt.Sprintf("kernel %s(%s%s) {\n", name, params, versions)
	flags := ""
	if s.prefix {
		flags = "[prefix]"
	}
	source += fmt.Sprintf("%sscrema lo, hi%s %s (i%s) {\n%s\nyield true%[4]s\n", assign, inits, flags, carried, body)
	source += fmt.Sprintf("} neutral { yield %s } combine (%s) { %syield %s }\n", list(neutrals), list(names, others), combine, list(names))
	return source + "yield " + list(names) + "\n}\n", arrays
}

func parse(t testing.TB, source string) *ir.Func {
	t.Helper()
	program, err := irtext.Parse(source)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return program.Funcs[0]
}

// scantFuel makes a kernel pause every few iterations.
const scantFuel = 200

var archs = []*machine.Arch{amd64.Arch, arm64.Arch}

func plan(t *testing.T, f *ir.Func) *vector.Plan {
	t.Helper()
	p, err := vector.NewPlan(f)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// compileSample compiles a kernel in every form that it can have, and uses each on every range that it can run.
func compileSample(arch *machine.Arch, plan *vector.Plan, interleave int) *machine.Kernel {
	k, sets := &machine.Kernel{Plan: plan}, []*machine.ISA{arch.Base}
	if arch.Wide != nil && !plan.Scans() {
		sets = append(sets, arch.Wide)
	}
	for _, set := range sets {
		var compiled *machine.Form
		if interleave == 0 {
			compiled = set.Best(plan)
		} else {
			compiled, plan.Quick = set.Compile(plan, interleave, scantFuel), nil
		}
		compiled.Shortest = plan.Least(set.VectorBytes)
		k.Forms = append(k.Forms, compiled)
	}
	return k
}

// runners returns the commands that run the driver with each instruction set of arch that this machine has or emulates.
func runners(arch *machine.Arch) []string {
	_, noEmulator := exec.LookPath("qemu-aarch64")
	switch {
	case runtime.GOOS != "linux":
	case arch == amd64.Arch && cpu.X86.HasAVX512F:
		return []string{"./driver", "env GODEBUG=cpu.avx512f=off ./driver"}
	case arch == amd64.Arch && cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2,
		arch == arm64.Arch && runtime.GOARCH == arch.Name:
		return []string{"./driver"}
	case arch == arm64.Arch && noEmulator == nil:
		return []string{"qemu-aarch64 ./driver"}
	}
	return nil
}

// differ builds the samples into the driver, vets them, and runs them against the interpreter.
func differ(t *testing.T, samples []sample) {
	t.Parallel()
	for _, arch := range archs {
		t.Run(arch.Name, func(t *testing.T) { differOn(t, arch, samples) })
	}
}

func differOn(t *testing.T, arch *machine.Arch, samples []sample) {
	if runners(arch) == nil {
		t.Skip("the driver needs Linux, and the processor or its emulator")
	}
	var kernels []*machine.Kernel
	var table, portable strings.Builder
	for i, s := range samples {
		name := "k" + strconv.Itoa(i)
		source, arrays := s.expand(name)
		k := compileSample(arch, plan(t, parse(t, source)), s.interleave)
		if s.chunked {
			k.Plan.Chunk = min(k.Plan.Chunk, 128)
		}
		kernels = append(kernels, k)
		params, results := k.Signature()
		resume := "nil"
		if k.Plan.Pauses && !k.Plan.LoosePointers {
			resume = name + "Resume"
		}
		if s.lengths == nil {
			s.lengths = tailLengths(k)
		}
		fmt.Fprintf(&table, "{%q, %q, %s, %s, []array{%s}, %t, %d, %d, %#v},\n", s.name, source, name, resume, arrays, s.tame, k.Forms[0].Shortest, s.origin, s.lengths)
		fmt.Fprintf(&portable, "func %sPortable(%s) (%s) { portableCalls++; return }\n", name, params, results)
	}
	goFile, asmFile, err := arch.Files("// Code generated by a test. DO NOT EDIT.", "main", "github.com/futgen/futgen/runtimes/rt", kernels)
	if err != nil {
		t.Fatal(err)
	}
	checkWords(t, asmFile)
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/driver")); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"go.mod":     "module driver\ngo 1.26.0\n",
		"go.work":    fmt.Sprintf("go 1.26.0\nuse .\nuse %q\n", root),
		"kernels.go": string(goFile),
		"kernels.s":  string(asmFile),
		"table.go":   fmt.Sprintf("package main\nimport \"unsafe\"\nvar kernels = []kernel{\n%s}\n%s", &table, &portable),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, command := range append([]string{"go build -ldflags=-s -gcflags=-dwarf=false -o driver", "go vet"}, runners(arch)...) {
		words := strings.Fields(command)
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOFLAGS=", "GOARCH="+arch.Name, "GOWORK="+filepath.Join(dir, "go.work"))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
}
