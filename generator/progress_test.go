package generator

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p := showProgress(&terminal)
		expect := func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			p.mu.Lock()
			defer p.mu.Unlock()
			if got := terminal.String(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			terminal.Reset()
		}
		p.say("step %d", 10)
		expect(quietTime-time.Millisecond, "")
		expect(redrawEvery, "\rfutgen: 2s, step 10")
		p.say("step %d", 2)
		expect(redrawEvery, "\rfutgen: 2s, step 2 ")
		p.hide()()
		expect(0, "\r"+strings.Repeat(" ", 19)+"\r")
		p.say("%s", strings.Repeat("é", 100))
		expect(redrawEvery, "\rfutgen: 2s, "+strings.Repeat("é", lineWidth-12))
		p.stop()
		expect(time.Minute, "\r"+strings.Repeat(" ", lineWidth)+"\r")
	})
}
