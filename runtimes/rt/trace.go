package rt

import (
	"os"
	"strings"
	"sync"
)

var tracing = os.Getenv("FUTGEN_TRACE") == "1"

// Unmet logs, under FUTGEN_TRACE=1, that the guard at the source position pos has failed for want of need.
// Inlined, its branch would make Go lay out the failure as the likely path.
//
//go:noinline
func Unmet(pos, need string) {
	if tracing {
		trace(pos + ": guard failed; it needs: " + need)
	}
}

// Empty is like [Unmet] for a loop without iterations.
//
//go:noinline
func Empty(pos string) {
	if tracing {
		traceOnce(pos, "the loop is not empty")
	}
}

// TooSmall is like [Unmet] for a loop that is too short to gain. It is inlined, as small calls do take this path.
func TooSmall(pos, need string) {
	if tracing {
		traceOnce(pos, need)
	}
}

var logged sync.Map

// traceOnce is for the tests of whether there is enough work, which fail all the time in a sound program.
func traceOnce(pos, need string) {
	if _, again := logged.LoadOrStore([2]string{pos, need}, true); !again {
		trace(pos + ": guard failed only because there is little to do (said once); it needs: " + need)
	}
}

// trace logs one line. People count the lines that hold "launch", so a name from the source must not spell it.
func trace(text string) {
	os.Stderr.WriteString("futgen: " + strings.ReplaceAll(text, "launch", "laun-ch") + "\n")
}
