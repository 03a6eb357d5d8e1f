package trial

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

// A Variant is a way to build and run the output.
type Variant struct {
	name                      string
	flag                      string // for go build
	godebug                   string
	emulated                  bool // it is built for arm64, and runs under qemu-aarch64
	assembly, goroutines, gpu bool
}

var hasAssembly = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA

// The variants.
var (
	Default    = Variant{name: "no tag", flag: "-tags=", assembly: hasAssembly, goroutines: true}
	NoAVX512   = Variant{name: "without AVX-512", flag: "-tags=", godebug: "cpu.avx512f=off", assembly: hasAssembly, goroutines: true}
	NoAVX2     = Variant{name: "without AVX2", flag: "-tags=", godebug: "cpu.avx2=off", assembly: runtime.GOARCH == "arm64", goroutines: true}
	PureGo     = Variant{name: "purego", flag: "-tags=purego", goroutines: true}
	Sequential = Variant{name: "futgen_seq", flag: "-tags=futgen_seq", assembly: hasAssembly}
	Race       = Variant{name: "-race", flag: "-race", goroutines: true}
	NEON       = Variant{name: "arm64", flag: "-tags=emulated", emulated: true, assembly: true, goroutines: true}
	CUDA       = Variant{name: "cuda", flag: "-tags=cuda", gpu: true}
)

func (v Variant) goarch() string {
	if v.emulated {
		return "arm64"
	}
	return runtime.GOARCH
}

// HasGPU reports whether the variant CUDA can run, as it can under .ci/with-cuda-emulator.
func HasGPU() bool { return os.Getenv("FUTGEN_DEVICE") == "cuda" }

// WantsNEON reports whether the tests are asked to run the variant NEON, in place of the others.
func WantsNEON() bool { return os.Getenv("FUTGEN_TEST_NEON") != "" }

// programFolder holds the program that makes the calls. Its underscore hides it from the pattern ./...
const programFolder = "_program"

// Run makes every call in each variant, and returns all that went wrong.
func (m *Module) Run(variants ...Variant) error {
	if len(m.calls) == 0 {
		return nil
	}
	overlay, err := m.instrument()
	if err := errors.Join(err, m.writeProgram()); err != nil {
		return err
	}
	var errs []error
	binaries := map[string]string{}
	for _, v := range variants {
		if binaries[v.flag] == "" {
			binaries[v.flag] = filepath.Join(m.dir, programFolder, fmt.Sprint(len(binaries), ".exe"))
			if err := m.build(binaries[v.flag], overlay, v); err != nil {
				return errors.Join(append(errs, err)...)
			}
		}
		errs = append(errs, m.execute(binaries[v.flag], v))
	}
	return errors.Join(errs...)
}

func (m *Module) build(binary, overlay string, v Variant) error {
	args, unfused := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-overlay", overlay, v.flag, "-o", binary}, ""
	if v.goarch() == "arm64" { // Go may fuse the source's multiply-adds there, and generated code need not
		unfused = " -d=fmahash=qn"
		args = append(args, "-gcflags=all="+unfused)
	}
	if m.hunting { // to save time, the calls are not optimised
		args = append(args, "-gcflags="+modulePath+"/...=-dwarf=false"+unfused, "-gcflags="+modulePath+"/"+programFolder+"/...=-dwarf=false -N -l")
	}
	_, err := goCommand(m.dir, []string{"GOARCH=" + v.goarch()}, append(args, "./"+programFolder)...)
	return err
}

// execute runs the program, and starts it again after each call that kills it.
func (m *Module) execute(binary string, v Variant) error {
	var errs []error
	for next := 0; next < len(m.calls); next++ {
		words := []string{binary, "-from", fmt.Sprint(next), fmt.Sprint("-once=", v.gpu || v.emulated), fmt.Sprint("-small=", m.Small), fmt.Sprint("-hunt=", m.hunting)}
		if v.emulated {
			words = slices.Insert(words, 0, "qemu-aarch64")
		}
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Env = append(cmd.Environ(), "GODEBUG="+v.godebug, "GORACE=halt_on_error=1")
		var complaints strings.Builder
		cmd.Stderr = &complaints
		out, crash := cmd.Output()
		for line := range bytes.Lines(out) {
			call := m.calls[next]
			errs = append(errs, json.Unmarshal(line, &call.Report), call.judge(v))
			next++
		}
		if next < len(m.calls) {
			errs = append(errs, m.calls[next].errorf(v, "%v\n%.2000s", crash, &complaints))
		}
	}
	return errors.Join(errs...)
}

// writeProgram writes a file of calls for each case, and the function main.
func (m *Module) writeProgram() error {
	var packages []string
	for _, c := range m.calls {
		packages = append(packages, c.pkg)
	}
	var errs []error
	var imports, lists string
	for _, pkg := range slices.Compact(packages) {
		calls := slices.DeleteFunc(slices.Clone(m.calls), func(c *Call) bool { return c.pkg != pkg })
		errs = append(errs, m.write(filepath.Join(programFolder, pkg, "calls.go"), callsFile(pkg, calls)))
		imports += fmt.Sprintf("import %s_ %q\n", pkg, modulePath+"/"+programFolder+"/"+pkg)
		lists += pkg + "_.Calls, "
	}
	main := fmt.Sprintf("package main\nimport \"slices\"\nimport %q\n%sfunc main() { driver.Main(slices.Concat(%s)) }\n", driverPath, imports, lists)
	return errors.Join(append(errs, m.write(filepath.Join(programFolder, "main.go"), []byte(main)))...)
}

const driverPath = futgenPath + "/generator/trial/driver"

func callsFile(pkg string, calls []*Call) []byte {
	var imports []string
	var list strings.Builder
	for _, c := range calls {
		imports = append(imports, fmt.Sprintf("%s_ %q", c.folder, modulePath+"/"+pkg+"/gen/"+c.folder))
		pick := fmt.Sprintf("Pick(side, %s%s, %s_.%s%[2]s)", c.source, c.typeArgs, c.folder, c.Entry+c.suffix)
		if c.derivative != "" {
			pick = fmt.Sprintf("Derive(side, %s, Derivative{Shared: %t, %s})", c.source, c.claimed("shared"), c.derivative)
		}
		// The line directive makes the compiler report a mistake at the call line.
		fmt.Fprintf(&list, "//line %s1\n{Near: %t, Seed: %d, Make: func(side *Side, n, rows, cols int) { %s %s(%s) }},\n",
			c.line, c.claimed("near") || c.derivative != "", c.seed(), c.setup, pick, c.args)
	}
	return fmt.Appendf(nil, "package calls\nimport (\n. %q\n. %q\n%s\n)\nvar Calls = []Call{\n%s}\n",
		driverPath, modulePath+"/"+pkg, strings.Join(slices.Compact(imports), "\n"), &list)
}
