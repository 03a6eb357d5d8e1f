package generator

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	quietTime   = 2 * time.Second // a shorter run shows nothing
	redrawEvery = time.Second / 4
	lineWidth   = 79 // a line that wraps cannot be overwritten
)

// A progress keeps one line of a terminal up to date, with carriage returns alone, which every terminal knows.
type progress struct {
	terminal io.Writer // nil if there is none
	stopped  chan struct{}
	drawing  sync.WaitGroup

	mu    sync.Mutex
	text  string
	shown int // the width of what is on the line
}

func showProgress(terminal io.Writer) *progress {
	p := &progress{terminal: terminal, stopped: make(chan struct{})}
	if terminal != nil {
		start := time.Now()
		p.drawing.Go(func() { p.redraw(start) })
	}
	return p
}

// say sets what the run is doing.
func (p *progress) say(format string, args ...any) {
	if p.terminal != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.text = fmt.Sprintf(format, args...)
	}
}

func (p *progress) redraw(start time.Time) {
	for wait := quietTime; ; wait = redrawEvery {
		select {
		case <-p.stopped:
			return
		case <-time.After(wait):
		}
		p.mu.Lock()
		line := fmt.Sprintf("futgen: %s, %s", time.Since(start).Truncate(time.Second), p.text)
		line = fmt.Sprintf("%-*.*s", p.shown, lineWidth, line)
		fmt.Fprint(p.terminal, "\r", line)
		p.shown = utf8.RuneCountInString(line)
		p.mu.Unlock()
	}
}

// hide clears the line for other output, until the returned function is called.
func (p *progress) hide() (resume func()) {
	p.mu.Lock()
	if p.shown > 0 {
		fmt.Fprint(p.terminal, "\r", strings.Repeat(" ", p.shown), "\r")
		p.shown = 0
	}
	return p.mu.Unlock
}

// stop leaves the terminal as it was found.
func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
	p.hide()()
}
