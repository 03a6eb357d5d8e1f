package rewrite_test

import (
	"strings"
	"testing"

	"github.com/futgen/futgen/generator/rewrite"
)

// plans returns the plan of each entry of source, and the compiler that made it.
func plans(t *testing.T, source string) (all []*rewrite.Plan, compilers []*fakeCompiler) {
	m := newModule(t)
	m.write("source.go", "package awkward\n"+source)
	pkg := m.load()
	for _, entry := range pkg.Entries {
		c := &fakeCompiler{pkg: pkg}
		plan, err := rewrite.New(pkg).Plan(entry, c)
		m.must(err)
		all, compilers = append(all, plan), append(compilers, c)
	}
	return all, compilers
}

func TestInstancesAreBounded(t *testing.T) {
	all, compilers := plans(t, `
type wide interface{ ~int8 | ~int16 | ~int32 | ~int64 | ~int | ~float32 | ~string }

//futgen:entry
func Listed[T wide]() { for range 2 {} }

//futgen:entry
func Common[T interface{ wide; int8 | uint8 | int16 }]() { for range 2 {} }

//futgen:entry
func Many[A, B, C, D, E, F, G, H, I, J, K, L wide]() { for range 2 {} }
`)
	for k, want := range []int{5, 2, 16} {
		noted := strings.Contains(all[k].Notes[0].Text, "the others run its source")
		if got := len(compilers[k].sites); got != want || noted != (want == 16) {
			t.Errorf("entry %d has %d instances, not %d, and the notes %v", k, got, want, all[k].Notes)
		}
	}
}

func TestEntriesWithEffectsAreNotChecked(t *testing.T) {
	source := `
import ("errors"; "math"; "os"; "sync")

type box struct{ f func(); mu sync.Mutex; n int }

func (b *box) bump() { b.n++ }

var (table [4]int; rows [][]int; shared box; failure = errors.New(""); _ = math.Pi; _ = os.Args)
`
	cases := [][2]string{
		{"x[0] = table[1] + rows[0][len(rows)] + shared.n; for range rows {}; _ = failure", ""},
		{"g := func() { b.bump() }; g(); _ = math.Exp(1)", ""},
		{"var wg sync.WaitGroup; wg.Add(1); go wg.Done(); wg.Wait()", ""},
		{"table[0]++", "may write or share table"},
		{"rows[0][0] = 1", "may write or share rows"},
		{"x = table[:]", "may write or share table"},
		{"for _, x = range rows {}", "may write or share rows"},
		{"b = &shared", "may write or share shared"},
		{"shared.bump()", "may write or share shared"},
		{"b.f()", "a function that it is given"},
		{"f()", "a function that it is given"},
		{"m[0] = 1", "uses a map"},
		{"v.(*box).bump()", "looks into an interface"},
		{"b.mu.Lock()", "calls Lock"},
		{"os.Exit(1)", "calls Exit"},
		{"go b.bump()", "leaves a goroutine running"},
	}
	for k, c := range cases {
		source += "\n//futgen:entry\nfunc F" + string(rune('a'+k)) + "x(x []int, b *box, f func(), m map[int]int, v any) {\n" + c[0] + "\n//futgen:independent\nfor range 1 {}\n}\n"
	}
	all, _ := plans(t, source)
	for k, c := range cases {
		if why := all[k].Unchecked(); !strings.Contains(why, c[1]) || c[1] == "" && why != "" {
			t.Errorf("%s: got %q, want %q", c[0], why, c[1])
		}
	}
}
