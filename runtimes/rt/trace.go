package rt

import (
	"os"
	"strings"
	"sync"
)

// tracing is read once, so that without it a failed guard costs one more load and branch.
var tracing = os.Getenv("FUTGEN_TRACE") == "1"

// Unmet logs, under FUTGEN_TRACE=1, that the guard at the source position pos has failed for want of need.
func Unmet(pos, need string) {
	if tracing {
		traceUnmet(pos, need)
	}
}

// TooSmall is like [Unmet] for a test of whether there is enough work. Those fail all the time in a sound program,
// so each is logged only once.
func TooSmall(pos, need string) {
	if tracing {
		traceTooSmall(pos, need)
	}
}

// Neither of the next two is inlined, which keeps their callers small enough to be.

//go:noinline
func traceUnmet(pos, need string) { trace(pos + ": guard failed; it needs: " + need) }

var logged sync.Map

//go:noinline
func traceTooSmall(pos, need string) {
	if _, again := logged.LoadOrStore([2]string{pos, need}, true); !again {
		trace(pos + ": guard failed only because there is little to do (said once); it needs: " + need)
	}
}

// trace logs one line. People count the lines that hold "launch", so a name from the source must not spell it.
func trace(text string) {
	os.Stderr.WriteString("futgen: " + strings.ReplaceAll(text, "launch", "laun-ch") + "\n")
}
