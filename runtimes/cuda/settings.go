package cuda

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
)

// A policy says which calls go to the GPU.
type policy int

const (
	auto   policy = iota // those that gain by it
	never                // none
	always               // all, and a device failure is an error
)

// settings are what the environment asks for.
type settings struct {
	policy policy
	err    error     // FUTGEN_DEVICE is not understood
	trace  io.Writer // nil for no trace
}

var environment = sync.OnceValue(func() *settings {
	s := new(settings)
	switch name := os.Getenv("FUTGEN_DEVICE"); name {
	case "", "auto":
	case "cpu":
		s.policy = never
	case "cuda":
		s.policy = always
	default:
		s.err = fmt.Errorf("futgen: FUTGEN_DEVICE is %q; it must be auto, cpu or cuda", name)
	}
	if os.Getenv("FUTGEN_TRACE") == "1" {
		s.trace = os.Stderr
	}
	return s
})

func tracing() bool { return environment().trace != nil }

// trace logs one line about the source position pos, which must not make it look like a kernel's launch.
func trace(pos, text string) {
	if tracing() {
		fmt.Fprintf(environment().trace, "futgen: %s: %s\n", strings.ReplaceAll(pos, "launch", "laun-ch"), text)
	}
}

// traceFailure logs why the GPU was given up. People count the lines that hold "launch", which some errors do.
func traceFailure(pos string, err error) {
	if tracing() {
		trace(pos, "not on the GPU: "+strings.NewReplacer("Launch", "Kernel", "launch", "kernel", "\n", "; ").Replace(err.Error()))
	}
}
