package random

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futgen/futgen/generator/trial"
	"github.com/futgen/futgen/generator/trial/probe"
)

var (
	hunted = flag.Int("hunt", 4, "the number of seeds for TestHunt")
	build  = flag.Int("build", 250, "the number of them in one build")
)

// A quarry is a generator for TestHunt.
type quarry struct {
	name      string
	prefix    string // of its entries, before the seed
	write     func(name string, seed int) ([]byte, error)
	miniature bool
}

var quarries = []quarry{
	{name: "programs", prefix: "P", write: func(name string, seed int) ([]byte, error) {
		return Programs(name).Example(seed).Source(packageName)
	}},
	{name: "idioms", prefix: "I", write: func(name string, seed int) ([]byte, error) {
		return Idioms(name).Example(seed).Source(packageName)
	}},
	{name: "tails", prefix: "T", write: func(name string, seed int) ([]byte, error) {
		return Tails(name).Example(seed).Source(packageName)
	}},
	{name: "nests", prefix: "N", miniature: true, write: func(name string, seed int) ([]byte, error) {
		return Nests(packageName, name).Example(seed), nil
	}},
}

// A bag counts programs. All but the first two counts are of those that got so far in a call that did not panic.
type bag struct {
	tried, built                                       int
	compiled, parallel, vector, wide, either, portable int
	sequential, reordered, launched                    int
}

// TestHunt compares programs with their compiled forms alone, which is several times as fast as the other tests.
func TestHunt(t *testing.T) {
	for _, q := range quarries {
		t.Run(q.name, func(t *testing.T) {
			var total bag
			for first, end := *from, *from+*hunted; first < end; first += *build {
				t.Run(fmt.Sprint(first), func(t *testing.T) {
					sources := map[string][]byte{}
					for seed := first; seed < min(first+*build, end); seed++ {
						name := fmt.Sprint(q.prefix, seed)
						source, err := q.write(name, seed)
						if sources[name] = source; err != nil {
							t.Fatalf("%s: %v", name, err)
						}
					}
					total.tried += len(sources)
					if err := q.hunt(t, sources, &total); err != nil {
						t.Error(err)
						for name, source := range sources {
							if mentions(err, name) {
								t.Logf("%s", source)
							}
						}
					}
				})
			}
			if t.Logf("%+v", total); total.tried >= 4 && 5*(total.either+total.launched) < total.tried {
				t.Error("too many programs prove nothing, since they ran as source text")
			}
		})
	}
}

func (q quarry) hunt(t *testing.T, sources map[string][]byte, total *bag) error {
	files := fstest.MapFS{}
	for name, source := range sources {
		files[strings.ToLower(name)+".go"] = &fstest.MapFile{Data: source}
	}
	m, variant := trial.NewModule(t), trial.Default
	if m.Miniature = q.miniature; trial.HasGPU() {
		m.CUDA, m.Small, variant = true, true, trial.CUDA
	} else if trial.WantsNEON() {
		variant = trial.NEON
	}
	c, err := m.Add(packageName, files)
	if err == nil {
		err = m.Hunt(variant)
	}
	if c != nil && (err == nil || slices.ContainsFunc(c.Calls, func(c *trial.Call) bool { return c.Report.Reached != nil })) {
		total.add(c.Calls)
		return err
	}
	// Nothing ran, so the others get a second build.
	rest := map[string][]byte{}
	for name, source := range sources {
		if !mentions(err, name) {
			rest[name] = source
		}
	}
	if len(rest) == 0 || len(rest) == len(sources) {
		return err
	}
	return errors.Join(err, q.hunt(t, rest, total))
}

func (b *bag) add(calls []*trial.Call) {
	entries := map[string]map[string]probe.Counts{}
	for _, call := range calls {
		if call.Report.Reached != nil && entries[call.Entry] == nil {
			entries[call.Entry] = map[string]probe.Counts{}
		}
		for way, counts := range call.Report.Reached {
			entries[call.Entry][way] = entries[call.Entry][way].Plus(counts)
		}
	}
	some := func(count int64) int { return int(min(count, 1)) }
	for _, ways := range entries {
		var all probe.Counts
		for _, counts := range ways {
			all = all.Plus(counts)
		}
		b.built++
		b.compiled += some(all.Passed + all.Tails)
		b.parallel += some(all.Shared)
		b.vector += some(ways[trial.AssemblyWay].Assembly)
		b.wide += some(ways[trial.WideWay].Wide)
		b.either += some(all.Shared + all.Assembly)
		b.portable += some(ways[trial.PortableWay].Passed + ways[trial.PortableWay].Tails)
		b.sequential += some(ways[trial.SequentialWay].Passed + ways[trial.SequentialWay].Tails)
		b.reordered += some(all.Scheduled)
		b.launched += some(all.Launched)
	}
}
