//go:build arm64 && !purego && !race

package rt

// NEON reports whether the assembly kernels can run. Go itself needs these instructions.
const NEON = true
