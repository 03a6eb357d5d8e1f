// Timings times the scoreboard's entries on data that is resident on the GPU, beside a device copy, CUB and cuBLAS.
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
	small = flag.Bool("small", false, "use the sizes of the tests")
	peers = flag.String("peers", "", "the `program` built from peers.cu")
)

const row = "%-13s %10v %9s %9s %8s %7s %9s %8s\n"

func main() {
	flag.Parse()
	if os.Getenv("CUDAEMU") != "" {
		fmt.Println("This is the emulator: the times say nothing about a GPU.")
	}
	var copyRate float64 // bytes read and written in a second
	if *peers != "" {
		const size = 1 << 30
		copyRate = 2 * size / peerSeconds("copy", size)
		fmt.Printf("A device copy moves %.0f GB/s.\n", copyRate/1e9)
	}
	fmt.Printf(row, "entry", "n", "ms", "GB/s", "of copy", "peer", "peer ms", "of peer")
	for _, e := range entries {
		n := e.large
		if *small {
			n = e.small
		}
		seconds := e.seconds(n)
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
		fmt.Printf(row, e.name, n, milliseconds(seconds), rate, ofCopy, peer, peerTime, ofPeer)
	}
}

// seconds returns the median time of ten calls, after two that compile the kernels and fill the pool.
func (e entry) seconds(n int) float64 {
	args := upload(e.args(n))
	defer free(args)
	debug.FreeOSMemory()
	times := make([]float64, 12)
	for i := range times {
		start := time.Now()
		results := call(e.onDevice, args)
		times[i] = time.Since(start).Seconds()
		free(results)
	}
	slices.Sort(times[2:])
	return times[7]
}

func peerSeconds(name string, n int) float64 {
	command := exec.Command(*peers, name, strconv.Itoa(n))
	command.Stderr = os.Stderr
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(command.Output()))), 64))
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.3f", seconds*1e3) }
func percent(ratio float64) string        { return fmt.Sprintf("%.0f%%", 100*ratio) }
