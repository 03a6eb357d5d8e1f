package programs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/futgen/futgen/generator/trial"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func generate(t *testing.T, name string) (*trial.Module, *trial.Program) {
	t.Helper()
	if !trial.HasAssembly() {
		t.Skip("the wanted output is that of assembly")
	}
	m := trial.NewModule(t)
	p, err := m.AddProgram(name, os.DirFS(filepath.Join("testdata", name)))
	must(t, err)
	must(t, p.Generate())
	return m, p
}

func expect(t *testing.T, p *trial.Program, folder, tags string, lines ...string) {
	t.Helper()
	got, err := p.Run(folder, tags)
	must(t, err)
	if want := strings.Join(lines, "\n") + "\n"; got != want {
		t.Errorf("with the tags %q, got:\n%swant:\n%s", tags, got, want)
	}
}

func edit(t *testing.T, p *trial.Program, name, from, to string) {
	t.Helper()
	path := filepath.Join(p.Dir, name)
	text, err := os.ReadFile(path)
	if must(t, err); !strings.Contains(string(text), from) {
		t.Fatalf("%s lacks %q", name, from)
	}
	must(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(text), from, to)), 0o666))
}

func TestInPlace(t *testing.T) {
	m, p := generate(t, "inplace")
	lines := []string{
		"method same: true regions: 4 vector: true",
		"generic same: true regions: 1 vector: true",
		"exact same: true regions: 1 vector: true",
		"regrouped same: false regions: 1 vector: true",
		"once", // an entry with effects is not run twice
	}
	expect(t, p, ".", "", append(lines, "allocates: false")...)
	expect(t, p, ".", "futgen_check", append(lines, "allocates: true")...)
	must(t, m.Vet("futgen_check", "./..."))
	if bridges, _ := filepath.Glob(filepath.Join(p.Dir, "*bridge*")); len(bridges) > 0 {
		t.Errorf("there is a bridge: %v", bridges)
	}

	// Broken and stale output is replaced, and what an old name left behind is deleted.
	edit(t, p, "0_futgen_canvasbrighten_entry.go", "func ", "<<<<<<< ours\nfunc ")
	edit(t, p, "main.go", "fastRoots", "quickRoots")
	must(t, p.Generate())
	for _, pattern := range []string{"*fastroots*", "gen/fastroots"} {
		if left, _ := filepath.Glob(filepath.Join(p.Dir, pattern)); len(left) > 0 {
			t.Errorf("%v are left", left)
		}
	}
	must(t, m.Vet("", "./..."))
}

func TestCheckCatchesPlantedDifferences(t *testing.T) {
	m, p := generate(t, "checked")
	must(t, m.Vet("futgen_check", "./..."))
	edit(t, p, "checked.go", "y[i] += a * x[i] * weights[1]", "y[i] += a * x[i] * weights[2]") // the output is now stale
	expect(t, p, "./show", "futgen_check",
		"smear vector: true panic: futgen_check: checked.Smear differs from its source: argument 1[2] is 2, not 3",
		"saxpy vector: true panic: futgen_check: checked.saxpy differs from its source: argument 3[999] is 4, not 6",
		"overlap vector: false panic: <nil>",
		"short vector: false panic: runtime error: index out of range [0] with length 0",
		"softmax vector: true panic: <nil>",
	)
}

func TestSourceImportsItsOutput(t *testing.T) {
	_, p := generate(t, "importing")
	expect(t, p, ".", "futgen_check", "2000 true")
	edit(t, p, "gen/total/total.go", "return sum(x)", "return sum(x) + 1")
	if _, err := p.Run(".", "futgen_check"); err == nil || !strings.Contains(err.Error(), "main.Total differs from its source: result 1 is 2001, not 2000") {
		t.Errorf("the outcome is %v", err)
	}
}

func TestSourceCallsItsDerivatives(t *testing.T) {
	m, p := generate(t, "derivatives")
	for _, tags := range []string{"", "futgen_check"} {
		expect(t, p, ".", tags, "49 {42 14}", "49 28", "[3 2] 2 [3 10] 1", "9 6 2", "0")
	}
	must(t, m.Vet("", "./..."))
}
