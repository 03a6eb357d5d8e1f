package trial

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/sys/cpu"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	race   = flag.Bool("racing", false, "also run the cases under the race detector, which needs cgo")
)

func TestCases(t *testing.T) {
	folders, err := os.ReadDir("testdata")
	must(t, err)
	m := NewModule(t)
	var sample []string
	for _, folder := range folders {
		if folder.Name() == derivatives {
			continue
		}
		t.Run(folder.Name(), func(t *testing.T) {
			dir := filepath.Join("testdata", folder.Name())
			c, err := m.Add(folder.Name(), os.DirFS(dir))
			must(t, err)
			must(t, c.CheckWants())
			if len(sample) == 0 || slices.Contains(sampled, folder.Name()) {
				sample = append(sample, "./"+folder.Name()+"/...")
			}
			checkGolden(t, c, filepath.Join(dir, "output.golden"))
			checkPatterns(t, c, filepath.Join(dir, "output.patterns"))
		})
	}
	if WantsNEON() {
		must(t, m.Run(NEON))
		return
	}
	if testing.Short() {
		must(t, m.Run(Default))
		return
	}
	variants := []Variant{Default, NoAVX2, PureGo, Sequential}
	if cpu.X86.HasAVX512F {
		variants = append(variants, NoAVX512)
	}
	if *race {
		variants = append(variants, Race)
	}
	errs := []error{m.Run(variants...), m.Vet("", "./..."), m.Vet("purego,futgen_seq", sample...)}
	for _, platform := range []string{"darwin/arm64", "windows/amd64", "linux/386", "js/wasm"} {
		errs = append(errs, m.CrossBuild(platform, sample...))
	}
	must(t, errors.Join(errs...))
}

// sampled lists the folders that are built for every platform, beside the first that runs. All would take too long.
var sampled = []string{"generics", "golden", "memory", "tails"}

// derivatives is the folder whose cases are too dear to build in every variant. Their nests are of the usual kinds.
const derivatives = "derivatives"

func TestDerivatives(t *testing.T) {
	m := NewModule(t)
	c, err := m.Add(derivatives, os.DirFS(filepath.Join("testdata", derivatives)))
	must(t, err)
	must(t, errors.Join(c.CheckWants(), m.Run(Default)))
	if !testing.Short() {
		must(t, m.Vet("", "./..."))
	}
}

// checkGolden compares the Go files of a case's entries with the golden file, if there is one.
func checkGolden(t *testing.T, c *Case, golden string) {
	want, err := os.ReadFile(golden)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	must(t, err)
	var got strings.Builder
	output := os.DirFS(filepath.Join(c.Dir, "gen"))
	must(t, fs.WalkDir(output, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasPrefix(path, "internal/") {
			return err
		}
		text, err := fs.ReadFile(output, path)
		got.WriteString("-- " + path + " --\n" + string(text))
		return err
	}))
	if *update {
		must(t, os.WriteFile(golden, []byte(got.String()), 0o666))
	} else if got.String() != string(want) {
		t.Errorf("the output differs from %s; run go test -update and review the change", golden)
	}
}

// checkPatterns looks in a case's output for what shows that an optimisation took place. Each line of the list, if
// there is one, has a file and a regular expression.
func checkPatterns(t *testing.T, c *Case, list string) {
	lines, err := os.ReadFile(list)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	must(t, err)
	for line := range strings.Lines(string(lines)) {
		file, pattern, _ := strings.Cut(strings.TrimSpace(line), " ")
		text, err := os.ReadFile(filepath.Join(c.Dir, "gen", file))
		if must(t, err); !regexp.MustCompile(pattern).Match(text) {
			t.Errorf("nothing in %s matches %s", file, pattern)
		}
	}
}

// A false promise of independence is the one way to get wrong results from a correct compiler.
const mistaken = `package mistaken

// call: Plain[int32](n)
//
//futgen:entry
func Smear(x []int32) {
	//futgen:independent
	for i := 1; i < len(x); i++ { // want "stays Go"
		x[i] += x[i-1]
	}
}

// call compiled: x := Plain[int32](n+1); x[1:], x[:n]
// call fallback: Plain[int32](n), Plain[int32](n)
// call: Plain[int32](n), nil
//
//futgen:entry
func Negate(y, x []int32) {
	for i := range y {
		y[i] = -x[i]
	}
}
`

func TestMistakesAreReported(t *testing.T) {
	m := NewModule(t)
	c, err := m.Add("mistaken", fstest.MapFS{"m.go": {Data: []byte(mistaken)}})
	must(t, err)
	got := fmt.Sprint(c.CheckWants(), m.Run(Default))
	wants := []string{
		"m.go:8: no note matches", "unwanted: m.go:19:",
		`m.go:13: Negate, no tag: the claim "compiled" is false`,
		`m.go:14: Negate, no tag: the claim "fallback" is false`,
		"m.go:15: Negate, no tag: the source panics",
	}
	if hasAssembly {
		wants = append(wants, "against the source: argument 0[")
	}
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

func TestHuntReportsMistakes(t *testing.T) {
	m := NewModule(t)
	_, err := m.Add("mistaken", fstest.MapFS{"m.go": {Data: []byte(mistaken)}})
	must(t, err)
	if got := fmt.Sprint(m.Hunt(Default)); hasAssembly && !regexp.MustCompile(`Smear, .* and assembly, against portable: argument 0\[`).MatchString(got) {
		t.Errorf("the wrong result is missing from:\n%s", got)
	}
}
