package fuse_test

import (
	"os"
	"testing"

	"github.com/futgen/futgen/generator/trial"
	"github.com/futgen/futgen/generator/trial/memtest"
)

func TestOutlines(t *testing.T) { memtest.Check(t, "fuse") }

// TestRunning covers what needs the whole compiler: remarks, the pace of loops, and arguments that overlap.
func TestRunning(t *testing.T) {
	m := trial.NewModule(t)
	c, err := m.Add("running", os.DirFS("testdata/running"))
	if err != nil {
		t.Fatal(err)
	}
	if err := c.CheckWants(); err != nil {
		t.Error(err)
	}
	if err := m.Run(trial.Default); err != nil {
		t.Error(err)
	}
}
