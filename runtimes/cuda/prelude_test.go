//go:build cuda

package cuda

import (
	_ "embed"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

//go:embed testdata/prelude.cu
var preludeTestSource string

var preludeModule = Module{Name: "prelude", Source: preludeTestSource}

func preludeKernel(name string) *Kernel { return &Kernel{Module: &preludeModule, Name: "test_" + name} }

// An affine is the Map of the kernels.
type affine struct{ scale, shift uint32 }

func (f affine) then(g affine) affine { return affine{g.scale * f.scale, g.scale*f.shift + g.shift} }

// affines returns n random maps, and what each prefix of them makes of the kernels' start.
func affines(n int) (maps, prefixes []affine) {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	prefixes = []affine{{3, 5}}
	for i := range n {
		maps = append(maps, affine{random.Uint32() | 1, random.Uint32()})
		prefixes = append(prefixes, prefixes[i].then(maps[i]))
	}
	return maps, prefixes
}

// transact runs launch on two slices, which it may change.
func transact[A, B any](t *testing.T, a []A, b []B, launch func(c *Call, a, b Ptr)) {
	t.Helper()
	c := Begin(nil, testPos, 0)
	defer c.End()
	first, second := mapAll(c, a, Update), mapAll(c, b, Update)
	c.Start()
	launch(c, c.Addr(first), c.Addr(second))
	if !c.Commit() {
		t.Fatal(c.err)
	}
}

// A scan seldom looks back far, so this sets the tiles up by hand.
func TestLookBack(t *testing.T) {
	onDevice(t, always)
	const n, hasTotal, hasPrefix = 300, 1 << 32, 2 << 32
	maps, prefixes := affines(n)
	for known := -1; known < n; known++ { // the nearest tile that has its prefix; those before it have nothing
		tiles, total := make([][2]uint64, n), []affine{prefixes[0]}
		for i := max(known, 0); i < n; i++ {
			tiles[i] = [2]uint64{hasTotal | uint64(maps[i].scale), hasTotal | uint64(maps[i].shift)}
			if i == known {
				tiles[i] = [2]uint64{hasPrefix | uint64(prefixes[i+1].scale), hasPrefix | uint64(prefixes[i+1].shift)}
			}
		}
		transact(t, tiles, total, func(c *Call, tiles, total Ptr) {
			c.Each(preludeKernel("look_back"), 32, tiles, n, total)
		})
		equal(t, total, prefixes[n:])
	}
}

func TestScansAndFoldsKeepOrder(t *testing.T) {
	onDevice(t, always)
	for _, n := range []int64{0, 1, 33, 256, 257, 3000, 50_001, largest()} {
		maps, prefixes := affines(int(n))
		totals := make([]affine, 2)
		transact(t, maps, totals, func(c *Call, maps, totals Ptr) {
			c.Reduce(preludeKernel("fold"), n, 8, maps, Word(n), totals)
			c.Scan(preludeKernel("scan"), n, 8, maps, Word(n), totals+8)
		})
		equal(t, maps, prefixes[1:])
		equal(t, totals, slices.Repeat(prefixes[n:], 2))
	}
}

func TestBinsInSharedAndGlobalMemory(t *testing.T) {
	onDevice(t, always)
	const n = 3000
	random, terms := rand.New(rand.NewPCG(1, 2)), make([]int64, n)
	for i := range terms {
		terms[i] = int64(random.Uint64()) >> random.IntN(64)
	}
	for _, bins := range []int{3, 7} {
		type histograms struct {
			wide   [7]int64
			narrow [8]uint8
		}
		got, want := make([]histograms, 1), make([]histograms, 1)
		for i, term := range terms {
			want[0].wide[i%bins] += term
			want[0].narrow[i%bins] += uint8(term)
		}
		transact(t, got, terms, func(c *Call, got, terms Ptr) {
			c.Each(preludeKernel("bins"), n, got, got+7*8, Word(bins), terms, n)
		})
		equal(t, got, want)
	}
}

// largest is a size at which the blocks of a real device race each other.
func largest() int64 {
	if os.Getenv("CUDAEMU") != "" {
		return 2
	}
	return 20_000_003
}
