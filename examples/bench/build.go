package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// A peer is a column of the scoreboard, and a target in peers/Makefile.
type peer struct {
	name    string
	entries []string // nil means all
}

var peers = []peer{
	{"gcc", nil},
	{"clang", nil},
	{"polly", []string{"MatMul", "MatVec", "Blur", "Jacobi"}},
	{"fut-mc", nil},
	{"fut-ispc", nil},
	{"openblas", []string{"Saxpy", "Dot", "MatMul", "MatVec"}},
	{"ispc", []string{"BlackScholes", "Mandelbrot", "NBody"}},
}

// buildPeers builds the workers, and returns their folder. It is named after their sources, their
// compilers and the processor. A peer that fails to build leaves no worker there.
func buildPeers(peers []peer) string {
	hash := sha256.New()
	for _, file := range must(filepath.Glob("peers/*")) {
		fmt.Fprintf(hash, "%s %q\n", file, must(os.ReadFile(file)))
	}
	for _, tool := range []string{"gcc", "clang-19", "futhark", "ispc"} {
		version, _ := exec.Command(tool, "--version").Output()
		hash.Write(version)
	}
	cpu, _ := os.ReadFile("/proc/cpuinfo")
	fmt.Fprintf(hash, "%s", regexp.MustCompile(`(?m)^(model|flags).*`).FindAll(cpu, 3))

	dir := must(filepath.Abs(fmt.Sprintf("../peers-%.8x", hash.Sum(nil))))
	if _, err := os.Stat(dir); err != nil {
		log.Print("building the peers")
		check(os.Rename("peers", dir))
	}
	args := []string{"-s", "-k", fmt.Sprint("-j", runtime.NumCPU()), "ceilings"}
	for _, p := range peers {
		args = append(args, p.name)
	}
	if err := command(dir, "make", args...); err != nil {
		log.Print("building the peers: ", err)
	}
	return dir
}

const futgenWorker = `package main

import (
	"github.com/futgen/futgen/examples/bench/cases"
	generated "github.com/futgen/futgen/examples/bench/kernels/gen/%s"
)

func main() { cases.Serve(func() cases.Job { return cases.%s(generated.%[2]s) }) }
`

var directive = regexp.MustCompile(`//futgen:entry.*\nfunc (\w+)`)

// buildFutgen generates one entry and builds its worker. An error anywhere stops futgen from writing
// a package's output, so the directives of the other entries are hidden meanwhile.
func buildFutgen(entry string) *contestant {
	c := newContestant("futgen", "../futgen-worker")
	for _, file := range must(filepath.Glob("kernels/*.go")) {
		text := must(os.ReadFile(file))
		defer func() { check(os.WriteFile(file, text, 0o644)) }()
		alone := directive.ReplaceAllStringFunc(string(text), func(marked string) string {
			if strings.HasSuffix(marked, " "+entry) {
				return marked
			}
			return "//" + marked[strings.Index(marked, "\n"):]
		})
		check(os.WriteFile(file, []byte(alone), 0o644))
	}
	check(os.RemoveAll("kernels/gen"))
	check(os.MkdirAll("worker", 0o755))
	check(os.WriteFile("worker/main.go", fmt.Appendf(nil, futgenWorker, strings.ToLower(entry), entry), 0o644))

	// -mod=mod fetches what the generated code imports under the tags.
	if err := command("kernels", "futgen"); err != nil {
		c.fail(entry, noGenerate, err)
	} else if err := command(".", "go", "build", "-mod=mod", "-tags", *tags, "-o", c.command[0], "./worker"); err != nil {
		c.fail(entry, noBuild, err)
	}
	return c
}

// command runs a tool in dir, keeping its output out of the table.
func command(dir, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stderr, os.Stderr
	return cmd.Run()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
