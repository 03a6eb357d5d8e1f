package trial

import (
	"fmt"
	"slices"

	"github.com/futgen/futgen/generator/trial/driver"
)

// A Call is a call line.
type Call struct {
	Entry string
	// Report is what the latest variant made of it.
	Report driver.Report

	line        string // as package/file:line:
	pkg, folder string // the source's, and the output's under gen
	source      string // the expression for the source function
	typeArgs    string
	setup, args string
	claims      []string
}

// claims are tests of what happened at the largest size.
var claims = map[string]func(driver.Report, Variant) bool{
	"compiled":  compiled,
	"parallel":  parallel,
	"vector":    func(r driver.Report, v Variant) bool { return parallel(r, v) && r.Counts.Assembly > 0 == v.assembly },
	"blocked":   func(r driver.Report, v Variant) bool { return r.Counts.Products > 0 && r.Counts.Shared > 0 == v.goroutines },
	"plain":     func(r driver.Report, _ Variant) bool { return r.Counts.Products == 0 },
	"reordered": func(r driver.Report, _ Variant) bool { return r.Counts.Scheduled > 0 },
	"inorder":   func(r driver.Report, _ Variant) bool { return r.Counts.Scheduled == 0 },
	"alone":     func(r driver.Report, _ Variant) bool { return r.Counts.Shared == 0 },
	"fallback":  func(r driver.Report, _ Variant) bool { return r.Counts.Failed > 0 },
	"panics":    func(r driver.Report, _ Variant) bool { return r.Panic != "" },
	"any":       unconditional,
	"near":      unconditional,
}

func compiled(r driver.Report, _ Variant) bool { return r.Counts.Passed > 0 && r.Counts.Failed == 0 }

func parallel(r driver.Report, v Variant) bool {
	return compiled(r, v) && r.Counts.Shared > 0 == v.goroutines
}

func unconditional(driver.Report, Variant) bool { return true }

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
		if !claims[claim](r, v) {
			return c.errorf(v, "the claim %q is false: %+v", claim, r.Counts)
		}
	}
	return nil
}

func (c *Call) errorf(v Variant, format string, args ...any) error {
	return fmt.Errorf("%s %s, %s: %s", c.line, c.Entry, v.name, fmt.Sprintf(format, args...))
}
