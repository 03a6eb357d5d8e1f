// Timings times the scoreboard's entries on data that is resident on the GPU, beside a device copy, CUB and cuBLAS, and
// compares their results with those of the CPU. With -host it times ordinary calls under each FUTGEN_DEVICE instead.
// It imports output that is not checked in, so only ../pack-gpu builds it.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	small  = flag.Bool("small", false, "use the sizes of the tests")
	peers  = flag.String("peers", "", "the `program` built from peers.cu")
	host   = flag.Bool("host", false, "time calls on host data")
	worker = flag.Bool("worker", false, "serve another process of this program")
)

func main() {
	flag.Parse()
	if *worker {
		serve()
		return
	}
	if os.Getenv("CUDAEMU") != "" {
		fmt.Println("This is the emulator: the times say nothing about a GPU.")
	}
	if *host {
		timeHostCalls()
	} else if !timeResidentCalls() {
		os.Exit(1)
	}
}

// timeResidentCalls reports whether all results are right.
func timeResidentCalls() (right bool) {
	const row = "%-13s %10v %9s %9s %9s %8s %7s %9s %8s\n"
	var copyRate float64 // bytes read and written in a second
	if *peers != "" {
		const size = 1 << 30
		copyRate = 2 * size / peerSeconds("copy", size)
		fmt.Printf("A device copy moves %.0f GB/s.\n", copyRate/1e9)
	}
	cpu := startWorker("cpu")
	defer cpu.stop()
	right = true
	fmt.Printf(row, "entry", "n", "CPU ms", "ms", "GB/s", "of copy", "peer", "peer ms", "of peer")
	for _, e := range entries {
		n := e.size(1)
		reference := cpu.ask(request{Entry: e.name, Size: n, Outputs: true})
		seconds, values := medianSeconds(e.onDevice, upload(e.args(n)))
		if err := caseNamed(e.name).Verify(reference.Outputs, outputs(values)); err != nil {
			fmt.Printf("FAIL %s on the CPU against the GPU: %v\n", e.name, err)
			right = false
		}
		free(values)
		rate, ofCopy, peer, peerTime, ofPeer := "-", "-", "-", "-", "-"
		if e.traffic != nil {
			moved := float64(e.traffic(n)) / seconds
			if rate = fmt.Sprintf("%.1f", moved/1e9); *peers != "" {
				ofCopy = percent(moved / copyRate)
			}
		}
		if e.peer != "" && *peers != "" {
			theirs := peerSeconds(e.name, n)
			peer, peerTime, ofPeer = e.peer, milliseconds(theirs), percent(theirs/seconds)
		}
		fmt.Printf(row, e.name, n, milliseconds(reference.Seconds), milliseconds(seconds), rate, ofCopy, peer, peerTime, ofPeer)
	}
	return right
}

func timeHostCalls() {
	const row = "%-13s %10v %9s %9s %9s %12s\n"
	cpu, cuda, auto := startWorker("cpu"), startWorker("cuda"), startWorker("auto")
	defer cpu.stop()
	defer cuda.stop()
	defer auto.stop()
	fmt.Printf(row, "entry", "n", "cpu ms", "cuda ms", "auto ms", "auto / best")
	for _, e := range entries {
		for _, scale := range []float64{0.3, 0.55, 0.8} {
			r := request{Entry: e.name, Size: e.size(scale)}
			onCPU, onGPU, chosen := cpu.ask(r).Seconds, cuda.ask(r).Seconds, auto.ask(r).Seconds
			fmt.Printf(row, e.name, r.Size, milliseconds(onCPU), milliseconds(onGPU), milliseconds(chosen), fmt.Sprintf("%.2f", chosen/min(onCPU, onGPU)))
		}
	}
}

// medianSeconds returns the median time of ten calls, after two that compile the kernels and fill the pool. It also
// returns the arguments, followed by the last results.
func medianSeconds(function any, args []any) (float64, []any) {
	debug.FreeOSMemory()
	times := make([]float64, 12)
	var results []any
	for i := range times {
		free(results)
		start := time.Now()
		results = call(function, args)
		times[i] = time.Since(start).Seconds()
	}
	slices.Sort(times[2:])
	return times[7], slices.Concat(args, results)
}

func peerSeconds(name string, n int) float64 {
	command := exec.Command(*peers, name, strconv.Itoa(n))
	command.Stderr = os.Stderr
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(command.Output()))), 64))
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.3f", seconds*1e3) }
func percent(ratio float64) string        { return fmt.Sprintf("%.0f%%", 100*ratio) }
