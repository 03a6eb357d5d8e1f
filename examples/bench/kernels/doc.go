// Package kernels holds the programs on the scoreboard. They are plain, sequential and untuned on
// purpose: making them fast is the compiler's job. The scoreboard runs futgen on a copy of them.
package kernels
