package explain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Advice is found by a reason's words, so a reason that is reworded would lose it silently.
func TestTranscriptsShowAllAdvice(t *testing.T) {
	names, err := filepath.Glob("../../cmd/futgen/testdata/explain*.ct")
	if err != nil {
		t.Fatal(err)
	}
	var shown strings.Builder
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		shown.Write(text)
	}
	for _, a := range advice {
		if first, _, _ := strings.Cut(a.edit, "\n"); !strings.Contains(shown.String(), "try: "+first) {
			t.Errorf("no transcript shows the advice for %#q", a.reason)
		}
	}
}
