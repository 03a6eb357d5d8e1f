// Package trial tests the compiler from Go source to running code. It generates packages into one temporary module,
// builds that once for each variant, and compares each generated function with its source.
//
// To add a test, add a function to a folder under testdata, or add a folder:
//
//	// call vector: 2, Plain[float32](n), Plain[float32](n)
//	// call vector: x := Plain[float32](n); 2, x, x
//	// call fallback: x := Plain[float32](n+1); 2, x[:n], x[1:]
//	//
//	//futgen:entry
//	func Saxpy(a float32, x, y []float32) {
//		for i := range x { // want "parallel and vectorised"
//			y[i] += a * x[i]
//		}
//	}
//
// # Wants
//
// Every note that the compiler makes for -explain must match a regular expression in a want comment on its line,
// and every such expression must match.
//
// # Calls
//
// A call line holds claims, a colon, any statements, and the arguments. Those may use n, rows and cols, where n is
// rows*cols, and the exported names of the case and of package driver. Each call is made at all of [driver.Sizes] and
// with 1, 2 and 7 cores, and with a guard page at each end of its slices in turn. Results, what they share, memory and
// panics must equal the source's, bit for bit. Since the source text would pass that test too, claims say what must
// happen at the largest size:
//
//	compiled   a guard passes and none fails
//	parallel   compiled, and a loop is offered to other cores
//	vector     parallel, and assembly runs in the variants that have it
//	blocked    a blocked matrix product runs, and is offered to other cores
//	plain      no blocked matrix product runs
//	reordered  a nest runs in the order that the scheduler found
//	inorder    none does
//	launched   a region runs on the GPU, in the variant that has one
//	onhost     none does
//	alone      no loop is offered to other cores
//	fallback   a guard fails
//	tail       a tail runs; compiled is then about its nests
//	makesN     tail, and it takes N blocks from the heap, for N up to 2
//	recycles   a block comes from the pool, or from an earlier iteration
//	source     no compiled code is even tried
//	panics     the source panics, which otherwise it must not
//	any        the source may panic or not
//	near       floats may differ from the source's in their last digits
//	[T,U]      the type arguments of a generic entry
//
// # Derivatives
//
// With the word grad, vjp, jvp or hvp among its claims, a line calls that derivative in place of the entry. Beside the
// comparison above, it must then agree with finite differences of the source, be the same on any number of cores, and
// agree closely with the entry's jvp, if that has the same parameters. The claim shared says that arguments which
// overlap are one variable. Such cases are in the folder derivatives: go test -run Derivatives.
//
// To run one folder: go test -run Cases/NAME. With -short, only the default variant is built.
package trial

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/futgen/futgen/generator"
)

const (
	futgenPath = "github.com/futgen/futgen"
	modulePath = "example.com/trial"
)

// A Module is a temporary module of cases.
type Module struct {
	Miniature bool // nests are reordered at any size, in tiny tiles
	Small     bool // no call is made at the largest size
	CUDA      bool // the output has its variant for a GPU, and only the notes about that are kept

	dir     string
	calls   []*Call
	hunting bool
}

// NewModule returns an empty module that can import futgen's packages and their dependencies.
func NewModule(t *testing.T) *Module {
	t.Helper()
	root, err := goCommand(".", nil, "list", "-m", "-f", "{{.Dir}}")
	must(t, err)
	root = strings.TrimSpace(root)
	m := &Module{dir: t.TempDir()}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		must(t, m.write(name, text))
	}
	_, err = goCommand(m.dir, nil, "mod", "edit", "-module", modulePath,
		"-require", futgenPath+"@v0.0.0", "-replace", futgenPath+"="+root)
	must(t, err)
	return m
}

// A Case is a source package in a module, after generating.
type Case struct {
	Dir   string
	Notes []string // the compiler's notes, from which -explain is made
	Calls []*Call  // in the order of the source

	wants []want
}

var gpuNote = regexp.MustCompile(`: loop (can run on a GPU|stays on the CPU)`)

// Add copies source into the module as the package name, and generates its entries.
func (m *Module) Add(name string, source fs.FS) (*Case, error) {
	c := &Case{Dir: filepath.Join(m.dir, name)}
	if err := os.CopyFS(c.Dir, source); err != nil {
		return nil, err
	}
	err := generator.Run(generator.Options{Dir: c.Dir, Out: "gen", Explain: true, Notes: &c.Notes, NoCUDA: !m.CUDA, Miniature: m.Miniature})
	if err == nil {
		err = c.readComments(name, source)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(c.Dir))
	}
	if m.CUDA {
		c.Notes = slices.DeleteFunc(c.Notes, func(note string) bool { return !gpuNote.MatchString(note) })
	}
	m.calls = append(m.calls, c.Calls...)
	return c, nil
}

// Vet runs go vet on the cases and output that match a pattern such as ./...
func (m *Module) Vet(tags string, patterns ...string) error {
	_, err := goCommand(m.dir, nil, append([]string{"vet", "-trimpath", "-tags", tags}, patterns...)...)
	return err
}

// RunMain runs a program that may import the cases' output, with FUTGEN_TRACE set. It returns both its outputs.
func (m *Module) RunMain(tags string, source []byte) (stdout, stderr string, err error) {
	binary := filepath.Join(m.dir, "_main", "main.exe")
	if err := m.write("_main/main.go", source); err != nil {
		return "", "", err
	}
	if _, err := goCommand(m.dir, nil, "build", "-trimpath", "-buildvcs=false", "-tags", tags, "-o", binary, "./_main"); err != nil {
		return "", "", err
	}
	var trace strings.Builder
	cmd := exec.Command(binary)
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "FUTGEN_TRACE=1"), &trace
	out, err := cmd.Output()
	return string(out), trace.String(), err
}

// CrossBuild compiles the cases and their output for a platform such as js/wasm.
func (m *Module) CrossBuild(platform string, patterns ...string) error {
	goos, goarch, _ := strings.Cut(platform, "/")
	_, err := goCommand(m.dir, []string{"GOOS=" + goos, "GOARCH=" + goarch, "CGO_ENABLED=0"}, append([]string{"build", "-trimpath"}, patterns...)...)
	return err
}

func (m *Module) write(name string, text []byte) error {
	path := filepath.Join(m.dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666))
}

// goCommand runs go. Builds pass -trimpath, without which the cache would miss in each new temporary folder.
func goCommand(dir string, env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), append(env, "GOWORK=off")...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s go %s: %w\n%s", strings.Join(env, " "), strings.Join(args, " "), err, &complaints)
	}
	return string(out), nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
