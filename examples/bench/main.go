// The scoreboard verifies and times futgen against the source Go and the peers. It rewrites the
// module it runs in, so start it through ./run, which gives it a copy.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/futgen/futgen/examples/bench/cases"
)

var (
	only       = flag.String("only", "", "run the entries that match `regexp`, ignoring case")
	withPeers  = flag.Bool("peers", true, "run the peers; without them the thresholds apply to the speed-up over Go")
	tags       = flag.String("tags", "", "build `tags` for the generated code")
	minGeomean = flag.Float64("min-geomean", 0, "fail if the geometric mean of peer/futgen is lower")
	minEach    = flag.Float64("min-each", 0, "fail if any entry's peer/futgen is lower")
	rounds     = flag.Int("rounds", 6, "number of timing rounds")
	source     = flag.String("source", "", "act as the worker for the source function of `entry` (internal)")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if i := slices.IndexFunc(cases.All, func(c cases.Case) bool { return c.Name == *source }); i >= 0 {
		cases.Serve(cases.All[i].Source)
		return
	}
	if os.Getenv("FUTGEN_BENCH_COPY") == "" {
		usage("the scoreboard rewrites the folder it runs in; start it with examples/bench/run")
	}
	pattern, err := regexp.Compile("(?i)" + *only)
	if err != nil {
		usage(err)
	}
	chosen := slices.DeleteFunc(cases.All, func(c cases.Case) bool { return !pattern.MatchString(c.Name) })
	if len(chosen) == 0 {
		usage("no entry matches " + *only)
	}
	if flag.NArg() > 0 || *rounds < 1 {
		usage("usage: run [flags], with at least one round; -h lists the flags")
	}

	var columns []peer
	if *withPeers {
		columns = peers
	}
	dir := buildPeers(columns)
	describeMachine(dir)
	header := []string{"ms per call", "go", "futgen"}
	for _, p := range columns {
		header = append(header, p.name)
	}
	printLine(append(header, "best peer", "go/peer", "go/futgen", "peer/futgen"))

	var rows []row
	for _, c := range chosen {
		r := newRow(c, columns, dir)
		r.measure(c)
		printLine(r.cells(columns))
		rows = append(rows, r)
	}
	problems := judge(rows)
	for _, problem := range problems {
		log.Print("FAIL: ", problem)
	}
	last := make([]string, len(header)+1)
	last[0] = "geomean"
	for _, ratio := range ratios {
		mean, n := geomean(rows, ratio)
		cell := format(mean)
		if 0 < n && n < len(rows) {
			cell += fmt.Sprintf(" of %d", n)
		}
		last = append(last, cell)
	}
	printLine(last)
	if len(problems) > 0 {
		os.Exit(1)
	}
}

func usage(message any) {
	log.Print(message)
	os.Exit(2)
}

// Ratios of times are NaN where a time is missing.
func peerSpeedup(r row) float64   { return r.source.seconds / fastest(r.peers).seconds }
func futgenSpeedup(r row) float64 { return r.source.seconds / r.futgen.seconds }
func againstPeer(r row) float64   { return fastest(r.peers).seconds / r.futgen.seconds }

var ratios = []func(row) float64{peerSpeedup, futgenSpeedup, againstPeer}

// geomean returns the geometric mean over the rows that have the ratio, and their number.
func geomean(rows []row, ratio func(row) float64) (mean float64, n int) {
	var sum float64
	for _, r := range rows {
		if x := ratio(r); !math.IsNaN(x) {
			sum += math.Log(x)
			n++
		}
	}
	return math.Exp(sum / float64(n)), n
}

// judge returns the reasons to fail. Wrong or crashing generated code always is one. Under a threshold
// so is any missing time, because a missing entry or peer would flatter the result.
func judge(rows []row) (problems []string) {
	score, strict := againstPeer, *minGeomean > 0 || *minEach > 0
	if !*withPeers {
		score = futgenSpeedup
	}
	for _, r := range rows {
		for _, c := range r.contestants() {
			if c.failure != "" && (strict || c == r.futgen && (c.failure == wrong || c.failure == crashed)) {
				problems = append(problems, fmt.Sprintf("%s: %s: %s", r.name, c.name, c.failure))
			}
		}
		if score(r) < *minEach {
			problems = append(problems, fmt.Sprintf("%s: %.3f is below -min-each %g", r.name, score(r), *minEach))
		}
	}
	if mean, _ := geomean(rows, score); mean < *minGeomean {
		problems = append(problems, fmt.Sprintf("%.3f is below -min-geomean %g", mean, *minGeomean))
	}
	return slices.Compact(problems)
}

func (r row) cells(columns []peer) []string {
	cells := []string{r.name, r.source.cell(), r.futgen.cell()}
	for _, p := range columns {
		variants := slices.DeleteFunc(slices.Clone(r.peers), func(c *contestant) bool { return c.name != p.name })
		shown := fastest(variants)
		if i := slices.IndexFunc(variants, func(c *contestant) bool { return c.failure != "" }); i >= 0 {
			shown = variants[i]
		}
		cells = append(cells, shown.cell())
	}
	cells = append(cells, fastest(r.peers).name)
	for _, ratio := range ratios {
		cells = append(cells, format(ratio(r)))
	}
	return cells
}

func (c *contestant) cell() string {
	if c.failure != "" {
		return c.failure
	}
	if c.threads == 1 {
		return "*" + format(c.seconds*1e3)
	}
	return format(c.seconds * 1e3)
}

// format rounds to three significant digits, without an exponent.
func format(x float64) string {
	if math.IsNaN(x) {
		return "-"
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(x)))), 64)
}

func printLine(cells []string) {
	last := len(cells) - 1
	fmt.Printf("%-12s", cells[0])
	for _, cell := range cells[1:last] {
		fmt.Printf(" %9s", cell)
	}
	fmt.Printf(" %11s\n", cells[last])
}
