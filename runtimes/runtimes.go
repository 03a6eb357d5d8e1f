// Package runtimes holds the source of the packages that generated code needs, so that futgen can copy them into
// a user's module. They are ordinary packages, built and tested where they stand.
package runtimes

import "embed"

// Path is the import path under which these packages import each other.
const Path = "github.com/futgen/futgen/runtimes"

// Files has one folder per package. It includes their tests, which are not meant to be copied.
//
//go:embed rt/*.go check/*.go shadow/*.go vmath/*.go soac/*.go runes/*.go device/*.go cuda/*.go cuda/*.cuh cuda/driver cuda/compat
var Files embed.FS
