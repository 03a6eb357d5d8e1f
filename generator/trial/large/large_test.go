package large

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/futgen/futgen/generator"
)

// module returns the folder of a new module that holds source.
func module(t testing.TB, source string) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666) }
	if err := errors.Join(write("go.mod", "module example.com/p\n\ngo 1.26\n"), write("p.go", source)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// generate returns what -explain says of source, and the bytes that were allocated. They stand for the work done,
// since they do not depend on what else the machine is doing.
func generate(t *testing.T, source string) (explained string, allocated uint64) {
	t.Helper()
	var report strings.Builder
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if err := generator.Run(generator.Options{Dir: module(t, source), Out: "gen", NoCUDA: true, Explain: true, Report: &report}); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return report.String(), after.TotalAlloc - before.TotalAlloc
}

func TestWorkGrowsLinearly(t *testing.T) {
	for _, test := range []struct {
		name  string
		shape Shape
		size  int
	}{
		{"entries", Entries, 4},
		{"arithmetic", Long["arithmetic"], 100},
		{"calls", Long["calls"], 100},
		{"loops", Long["loops"], 40},
		{"helpers", Long["helpers"], 40},
	} {
		t.Run(test.name, func(t *testing.T) {
			const times, slack = 8, 1.5
			_, small := generate(t, test.shape(test.size))
			explained, large := generate(t, test.shape(times*test.size))
			if !strings.Contains(explained, "loop is parallel") || strings.Contains(explained, "stays Go") {
				t.Errorf("a loop was not compiled:\n%s", explained)
			}
			growth := float64(large) / float64(small)
			if t.Logf("%d times the text allocates %.1f times as much", times, growth); growth > times*slack {
				t.Fail()
			}
		})
	}
}

func TestBudgets(t *testing.T) {
	for _, test := range []struct {
		name   string
		source string
		wants  []string
	}{
		{"doubling", Explosive["doubling"](50), []string{"p.go:6:1: loop stays Go: it exceeds the budget of 20000 operations"}},
		{"closures", Explosive["closures"](50), []string{"p.go:6:1: loop stays Go: it is too large once its calls are inlined"}},
		{"nest", Explosive["nest"](50), []string{"p.go:7:1: loop stays Go: it exceeds the budget of 24 loops within each other", "loop is parallel"}},
		{"switch", Explosive["switch"](250), []string{"p.go:6:1: loop stays Go: it exceeds the budget of 200 branches within each other"}},
		{"slices", Explosive["slices"](70), []string{"p.go:6:1: loop stays Go: it exceeds the budget of 2000 pairs of slices"}},
		{"widecalls", sharing(12, each(2500, "_ = v*0.5 + @")), []string{"p.go:6:1: loop is parallel", "p.go:39:1: loop stays Go: it exceeds the budget of 1000 operations"}},
		{"sums", Long["sums"](800), []string{"loop is parallel", "not vectorised: it exceeds the budget of 256 accumulators"}},
		{"nests", differentiated(func(n int) string { return entry(each(n, "for _, v := range x {\nsum = sum*sum + v\n}")) })(201), []string{"it exceeds the budget of 200 nests in one derivative"}},
		{"tail", Long["tail"](610), []string{"p.go:4:1: F is not compiled as a whole: it exceeds the budget of 200 loops", "loop is parallel and vectorised"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			explained, _ := generate(t, test.source)
			for _, want := range test.wants {
				if !strings.Contains(explained, want) {
					t.Errorf("-explain lacks %q:\n%.2000s", want, explained)
				}
			}
		})
	}
}

func TestDerivativeOverBudgetIsAnError(t *testing.T) {
	err := generator.Run(generator.Options{Dir: module(t, differentiated(Explosive["nest"])(50)), Out: "gen", NoCUDA: true})
	if want := "p.go:4:1: cannot differentiate F: it exceeds the budget of 16 loops within each other"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
