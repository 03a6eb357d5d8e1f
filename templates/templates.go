// Package templates holds the skeletons of generated files.
package templates

import "embed"

// Files holds the templates, in the syntax of text/template.
//
//go:embed *.tmpl
var Files embed.FS
