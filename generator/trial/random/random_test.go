package random

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/trial"
)

// batchSize is the number of programs in one build.
const batchSize = 50

var (
	from  = flag.Int("from", 1, "the seed of the first program")
	count = flag.Int("programs", batchSize, "the number of programs")
)

// A tally counts programs by how far they got.
type tally struct {
	programs, interpreted, compiled, shared, assembly int
	offloaded, launched                               int // as IR, and on a GPU
	chains, tails                                     int
	changedBy                                         map[string]int // chains, by pass
}

func TestPrograms(t *testing.T) {
	variants := []trial.Variant{trial.NoAVX2, trial.Default}
	if *count > batchSize {
		variants = slices.Insert(variants, 0, trial.Sequential)
	}
	if trial.HasGPU() {
		variants = []trial.Variant{trial.CUDA}
	} else if trial.WantsNEON() {
		variants = []trial.Variant{trial.NEON}
	}
	total := tally{changedBy: map[string]int{}}
	for first, end := *from, *from+*count; first < end; first += batchSize {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			var programs []*Program
			for seed := first; seed < min(first+batchSize, end); seed++ {
				programs = append(programs, Programs(fmt.Sprint("P", seed)).Example(seed))
			}
			if err := try(t, programs, &total, variants...); err != nil {
				t.Error(withSources(err, programs))
			}
		})
	}
	t.Logf("%+v", total)
	if trial.WantsNEON() {
		if total.programs >= batchSize && 5*total.assembly < 2*total.programs {
			t.Errorf("too few programs ran as assembly: %+v", total)
		}
		return
	}
	ran := total.compiled
	if trial.HasGPU() {
		ran = total.launched
	}
	if total.programs >= batchSize && 5*min(total.interpreted, total.offloaded, ran) < 2*total.programs {
		t.Errorf("too many programs prove nothing, since they ran as source text: %+v", total)
	}
	if total.programs >= batchSize && 5*min(total.changedBy["fuse"], total.changedBy["pool"]) < total.chains {
		t.Errorf("too few chains are fused or pooled: %+v", total)
	}
}

func TestShrink(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		t.Skip("it needs the -rapid.seed of a program that fails")
	}
	rapid.Check(t, func(draws *rapid.T) {
		programs := []*Program{Programs("P0").Draw(draws, "program")}
		if err := try(t, programs, &tally{changedBy: map[string]int{}}, trial.NoAVX2, trial.Default); err != nil {
			draws.Fatal(withSources(err, programs))
		}
	})
}

const packageName = "programs"

// try compares some programs with their compiled forms and their IR. The tally is for the last variant.
func try(t *testing.T, programs []*Program, total *tally, variants ...trial.Variant) error {
	files := fstest.MapFS{}
	for _, p := range programs {
		source, err := p.Source(packageName)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
		files[strings.ToLower(p.Name)+".go"] = &fstest.MapFile{Data: source}
	}
	m := trial.NewModule(t)
	m.CUDA, m.Small = trial.HasGPU(), trial.HasGPU() // a program may launch a kernel for each element
	c, err := m.Add(packageName, files)
	if err != nil {
		rest := slices.DeleteFunc(slices.Clone(programs), func(p *Program) bool { return mentions(err, p.Name) })
		if len(rest) == 0 || len(rest) == len(programs) {
			return err
		}
		return errors.Join(err, try(t, rest, total, variants...))
	}
	errs := []error{m.Run(variants...), m.Vet("", "./.../kernel")} // the sources, and so their copies, are odd on purpose
	pkg, err := load.Load(load.Config{Dir: c.Dir, Out: filepath.Join(c.Dir, "gen")})
	if err != nil {
		return err
	}
	for _, p := range programs {
		in := &interpretation{Program: p}
		in.source = slices.DeleteFunc(slices.Clone(c.Calls), func(c *trial.Call) bool { return c.Entry != p.Name })
		entry := pkg.Entries[slices.IndexFunc(pkg.Entries, func(e *load.Entry) bool { return e.Name == p.Name })]
		// The interpreter converts floats that are out of range as this machine does, and not as an emulated one.
		if in.region, err = p.lower(pkg, entry); err == nil && !trial.WantsNEON() {
			err = in.follow()
		}
		errs = append(errs, unlessDeclined(err))
		counts := in.source[0].Report.Counts
		total.programs++
		total.interpreted += min(in.runs, 1)
		total.offloaded += min(in.launches, 1)
		total.launched += int(min(counts.Launched, 1))
		total.compiled += int(min(counts.Passed, 1))
		if p.isChain() {
			total.chains++
		}
		for _, pass := range in.changedBy {
			total.changedBy[pass]++
		}
		total.tails += int(min(counts.Tails, 1))
		total.shared += int(min(counts.Shared, 1))
		total.assembly += int(min(counts.Assembly, 1))
	}
	return errors.Join(errs...)
}

func mentions(err error, name string) bool {
	return regexp.MustCompile(`(?i)\b` + name + `(\b|_)`).MatchString(err.Error())
}

// withSources adds to an error the text of the programs that it mentions.
func withSources(err error, programs []*Program) string {
	text := err.Error()
	for _, p := range programs {
		if mentions(err, p.Name) {
			source, _ := p.Source(packageName) // if this fails, err says so
			text += "\n\n" + string(source)
		}
	}
	return text
}
