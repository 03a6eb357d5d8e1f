package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/futgen/futgen/examples/bench/cases"
)

const (
	turn      = "0.1" // seconds for which a contestant is called in each round
	patience  = time.Minute
	inputFile = "input.bin"
)

// What a cell says in place of a time.
const (
	noGenerate = "no-gen"
	noBuild    = "no-build"
	crashed    = "CRASHED"
	wrong      = "WRONG"
)

// A contestant is one implementation of one entry, run as a worker process.
type contestant struct {
	name    string
	command []string
	threads int       // set for peers only
	times   []float64 // seconds per call in each round
	seconds float64   // their summary; NaN before the first round, and after a failure
	failure string
}

func newContestant(name string, command ...string) *contestant {
	return &contestant{name: name, command: command, seconds: math.NaN()}
}

// record adds a round. The mean of the fastest two thirds forgives a disturbed round, as the minimum
// would, but is less moved by a lucky one.
func (c *contestant) record(seconds float64) {
	c.times = append(c.times, seconds)
	slices.Sort(c.times)
	kept := c.times[:max(1, 2*len(c.times)/3)]
	c.seconds = 0
	for _, t := range kept {
		c.seconds += t / float64(len(kept))
	}
}

func (c *contestant) fail(entry, failure string, err error) {
	c.failure, c.seconds = failure, math.NaN()
	log.Printf("%s: %s: %s: %v", entry, c.name, failure, err)
}

// run runs the worker to its end, so that no idle thread pool outlives its turn.
func (c *contestant) run(seconds string, stdout *bytes.Buffer) error {
	input, err := os.Open(inputFile)
	if err != nil {
		return err
	}
	defer input.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.command[0], append(c.command[1:], seconds)...)
	if c.threads > 0 {
		cmd.Env = peerEnv(c.threads)
	}
	stdout.Reset()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, stdout, os.Stderr
	return cmd.Run()
}

// fastest returns the contestant with the best time, or a blank one.
func fastest(contestants []*contestant) *contestant {
	best := newContestant("-")
	for _, c := range contestants {
		if !math.IsNaN(c.seconds) && !(best.seconds <= c.seconds) {
			best = c
		}
	}
	return best
}

type row struct {
	name           string
	source, futgen *contestant
	peers          []*contestant // each peer twice: on every core and on one
}

func (r row) contestants() []*contestant {
	return append([]*contestant{r.source, r.futgen}, r.peers...)
}

func newRow(c cases.Case, columns []peer, dir string) row {
	r := row{name: c.Name, source: newContestant("go", os.Args[0], "-source", c.Name), futgen: buildFutgen(c.Name)}
	for _, p := range columns {
		if p.entries != nil && !slices.Contains(p.entries, c.Name) {
			continue
		}
		for _, threads := range slices.Compact([]int{runtime.NumCPU(), 1}) {
			variant := newContestant(p.name, filepath.Join(dir, p.name), c.Name)
			variant.threads = threads
			if _, err := os.Stat(variant.command[0]); err != nil {
				variant.failure = noBuild
			}
			r.peers = append(r.peers, variant)
		}
	}
	return r
}

func (r row) measure(c cases.Case) {
	defer os.Remove(inputFile)
	r.verify(c)
	debug.FreeOSMemory() // or the collector would work during somebody's turn
	var stdout bytes.Buffer
	for round := range *rounds {
		for _, who := range r.contestants() {
			if who.failure != "" || r.settled(who, round) {
				continue
			}
			err := who.run(turn, &stdout)
			var seconds float64
			if err == nil {
				seconds, err = strconv.ParseFloat(strings.TrimSpace(stdout.String()), 64)
			}
			if err != nil {
				who.fail(r.name, crashed, err)
			} else {
				who.record(seconds)
			}
		}
	}
}

// settled reports whether another round would be wasted on a contestant: its calls are too long to be
// noisy, or it is a peer too far behind to win.
func (r row) settled(c *contestant, round int) bool {
	longest, furthest := 1.0, 4.0
	if round >= 2 {
		longest, furthest = 0.25, 1.5
	}
	return c.seconds > longest || c.threads > 0 && c.seconds > furthest*fastest(r.peers).seconds
}

// verify writes the input file, and fails the contestants whose output differs from the source's.
func (r row) verify(c cases.Case) {
	job := c.Source()
	input := must(os.Create(inputFile))
	check(cases.Write(input, job.Args))
	check(input.Close())
	start := time.Now()
	job.Call()
	r.source.record(time.Since(start).Seconds())

	var stdout bytes.Buffer
	for _, who := range r.contestants()[1:] {
		if who.failure != "" {
			continue
		}
		if err := who.run("0", &stdout); err != nil {
			who.fail(r.name, crashed, err)
		} else if err := c.Verify(stdout.Bytes(), job.Outputs()); err != nil {
			who.fail(r.name, wrong, err)
		}
	}
}

// peerEnv is the environment of a peer, cleared of settings that would steer its libraries.
func peerEnv(threads int) []string {
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		prefix, _, _ := strings.Cut(setting, "_")
		return slices.Contains([]string{"OPENBLAS", "GOTO", "OMP", "GOMP", "KMP"}, prefix)
	})
	return append(env, fmt.Sprint("OMP_NUM_THREADS=", threads), "OMP_PROC_BIND=true")
}

func describeMachine(dir string) {
	ceilings := exec.Command(filepath.Join(dir, "ceilings"))
	ceilings.Env, ceilings.Stdout = peerEnv(runtime.NumCPU()), os.Stdout
	if err := ceilings.Run(); err != nil {
		fmt.Println("ceilings: not measured")
	}
	if *withPeers {
		// OpenBLAS names its kernel as it loads, before the worker complains of having no arguments.
		blas := exec.Command(filepath.Join(dir, "openblas"))
		blas.Env = append(peerEnv(1), "OPENBLAS_VERBOSE=2")
		said, _ := blas.CombinedOutput()
		_, kernel, _ := strings.Cut(string(said), "Core: ")
		kernel, _, _ = strings.Cut(kernel, "\n")
		fmt.Printf("OpenBLAS kernel: %q; * marks a peer that was fastest on one thread\n", kernel)
	}
	fmt.Println()
}
