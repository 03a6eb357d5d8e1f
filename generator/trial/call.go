package trial

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/futgen/futgen/generator/trial/driver"
	"github.com/futgen/futgen/generator/trial/probe"
)

// A Call is a call line.
type Call struct {
	Entry string
	// Report is what the latest variant made of it.
	Report driver.Report

	line        string // as package/file:line:
	pkg, folder string // the source's, and the output's under gen
	source      string // the expression for the source function
	suffix      string // of the generated function's name, once its package is merged
	typeArgs    string
	setup, args string
	claims      []string
	derivative  string // the fields of a driver.Derivative, if the call is of one
}

// claims are tests of what happened at the largest size.
var claims = map[string]func(driver.Report, Variant) bool{
	"compiled": compiled,
	"parallel": parallel,
	"vector":   func(r driver.Report, v Variant) bool { return parallel(r, v) && r.Counts.Assembly > 0 == v.assembly },
	"alone":    func(r driver.Report, _ Variant) bool { return r.Counts.Shared == 0 },
	"fallback": func(r driver.Report, _ Variant) bool { return r.Counts.Failed > 0 },
	"panics":   func(r driver.Report, _ Variant) bool { return r.Panic != "" },
	"tail":     func(r driver.Report, _ Variant) bool { return r.Counts.Tails > 0 },
	"source":   func(r driver.Report, _ Variant) bool { return r.Counts == probe.Counts{} },
	"recycles": func(r driver.Report, _ Variant) bool { return r.Counts.Recycled > 0 },
	"makes0":   makes(0),
	"makes1":   makes(1),
	"makes2":   makes(2),
	"any":      unconditional,
	"near":     unconditional,
	"shared":   unconditional,
	"blocked": func(r driver.Report, v Variant) bool {
		return r.Counts.Products > 0 && r.Counts.Shared > 0 == v.goroutines
	},
	"launched":  func(r driver.Report, v Variant) bool { return r.Counts.Launched > 0 == v.gpu },
	"onhost":    func(r driver.Report, _ Variant) bool { return r.Counts.Launched == 0 },
	"plain":     func(r driver.Report, _ Variant) bool { return r.Counts.Products == 0 },
	"reordered": func(r driver.Report, _ Variant) bool { return r.Counts.Scheduled > 0 },
	"inorder":   func(r driver.Report, _ Variant) bool { return r.Counts.Scheduled == 0 },
}

func compiled(r driver.Report, _ Variant) bool { return r.Counts.Passed > 0 && r.Counts.Failed == 0 }

func parallel(r driver.Report, v Variant) bool {
	return compiled(r, v) && r.Counts.Shared > 0 == v.goroutines
}

func makes(blocks int64) func(driver.Report, Variant) bool {
	return func(r driver.Report, _ Variant) bool { return r.Counts.Tails > 0 && r.Counts.Made == blocks }
}

func unconditional(driver.Report, Variant) bool { return true }

// seed depends on the call alone, so that a hunt can repeat it among others.
func (c *Call) seed() uint64 {
	sum := sha256.Sum256([]byte(c.Entry + c.setup + c.args))
	return binary.LittleEndian.Uint64(sum[:]) | 1
}

func (c *Call) claimed(claim string) bool { return slices.Contains(c.claims, claim) }

// judge returns what is wrong with the call's report.
func (c *Call) judge(v Variant) error {
	r := c.Report
	switch {
	case r.Difference != "":
		return c.errorf(v, "%s", r.Difference)
	case r.Panic != "" && !c.claimed("panics") && !c.claimed("any"):
		return c.errorf(v, "the source panics with %s", r.Panic)
	}
	for _, claim := range c.claims {
		if v.gpu && !slices.Contains([]string{"launched", "onhost", "panics"}, claim) { // the others are about the CPU
			continue
		}
		if !claims[claim](r, v) {
			return c.errorf(v, "the claim %q is false: %+v", claim, r.Counts)
		}
	}
	return nil
}

func (c *Call) errorf(v Variant, format string, args ...any) error {
	return fmt.Errorf("%s %s, %s: %s", c.line, c.Entry, v.name, fmt.Sprintf(format, args...))
}
