// Package runtimes holds the source of the packages that generated code needs, so that futgen can copy them into
// a user's module. They are ordinary packages, built and tested where they stand.
package runtimes

import "embed"

// Files has one folder per package. It includes their tests, which are not meant to be copied.
//
//go:embed rt/*.go shadow/*.go vmath/*.go soac/*.go
var Files embed.FS
