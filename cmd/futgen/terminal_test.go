package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLogsGetNoProgress(t *testing.T) {
	reader, pipe, errPipe := os.Pipe()
	file, errFile := os.Create(filepath.Join(t.TempDir(), "log"))
	if err := errors.Join(errPipe, errFile); err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	defer pipe.Close()
	defer file.Close()
	for name, w := range map[string]io.Writer{"pipe": pipe, "file": file, "buffer": &strings.Builder{}} {
		if isTerminal(w) {
			t.Errorf("a %s counts as a terminal", name)
		}
	}
}
