// Futgen compiles plain Go functions into packages that compute the same with goroutines and vector instructions.
//
// Mark a function with //futgen:entry, add //go:generate futgen to its package, and run go generate.
// Run futgen -h for the flags and directives.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/futgen/futgen/generator"
)

const usage = `Usage: futgen [flags]

Futgen reads the Go package in the current folder. For each function marked
//futgen:entry it writes a package, gen/<name in lower case>, whose function
computes the same with goroutines and vector instructions. With as=NAME, that
function is declared in the source package instead. To have go generate run
futgen, put one of these lines in the package:

  //go:generate futgen
  //go:generate go tool futgen

Flags:
  -o DIR       write the packages under DIR instead of gen
  -tags LIST   load the source with these build tags, separated by commas
  -cuda=false  write no CUDA variant, which keeps gorgonia.org/cu out of go.mod
  -check       write nothing; exit with status 1 if the output is not current
  -explain     say what became of each loop, or what stopped it
  -dump PASS   print the IR after a pass; -dump list names the passes
  -version     print the version of futgen, and of the Go that built it

Above a function:
  //futgen:entry [package=NAME] [as=NAME] [exact]

Above an entry F, for derivatives with respect to its parameters P:
  //futgen:grad P...   FGrad: the gradient of its one float result
  //futgen:vjp P...    FVJP: reverse mode, from a cotangent for each result
  //futgen:jvp P...    FJVP: forward mode, from a tangent for each P
  //futgen:hvp P       FHVP: the gradient, and the Hessian times a direction

Above a statement:
  //futgen:exact              compute floats bit for bit as the source does
  //futgen:parallel           fail unless this loop runs in parallel
  //futgen:independent        vouch that no iteration depends on another
  //futgen:sequential         run nothing in it in parallel
  //futgen:sequential_outer   run only its inner loops in parallel

Build with -tags futgen_check to have each call compared with the source.
`

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run is the whole command, and returns its exit status.
func run(args []string, stdout, stderr io.Writer) int {
	opts, err := parseFlags(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		return 0
	case errors.Is(err, errVersion):
		fmt.Fprintln(stdout, version())
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "%v\nRun futgen -h for help.\n", err)
		return 1
	case opts.Dump == "list":
		for _, pass := range generator.Passes() {
			fmt.Fprintln(stdout, pass)
		}
		return 0
	}
	if opts.Report = stdout; isTerminal(stderr) {
		opts.Terminal = stderr
	}
	if err := generator.Run(opts); err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

// isTerminal reports whether w is a character device, as opposed to a pipe or a file.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// version describes this build, as the go command has recorded it.
func version() string {
	number := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		number = cmp.Or(cmp.Or(info.Main.Replace, &info.Main).Version, number)
	}
	return "futgen " + number + " " + runtime.Version()
}

// errVersion is to -version what flag.ErrHelp is to -h.
var errVersion = errors.New("the version is asked for")

func parseFlags(args []string) (generator.Options, error) {
	opts := generator.Options{Dir: ".", Generating: os.Getenv("GOFILE") != ""}
	flags := flag.NewFlagSet("futgen", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // usage describes the flags
	flags.StringVar(&opts.Out, "o", "gen", "")
	flags.StringVar(&opts.Tags, "tags", "", "")
	flags.BoolVar(&opts.Check, "check", false, "")
	flags.BoolVar(&opts.Explain, "explain", false, "")
	flags.StringVar(&opts.Dump, "dump", "", "")
	cuda := flags.Bool("cuda", true, "")
	wantsVersion := flags.Bool("version", false, "")
	err := flags.Parse(args)
	opts.NoCUDA = !*cuda
	switch {
	case err != nil:
		return opts, err
	case *wantsVersion:
		return opts, errVersion
	case flags.NArg() > 0:
		return opts, fmt.Errorf("unexpected argument %s: futgen reads the package in the current folder", flags.Arg(0))
	case opts.Out == "":
		return opts, errors.New("-o needs the name of a folder")
	}
	return opts, nil
}
