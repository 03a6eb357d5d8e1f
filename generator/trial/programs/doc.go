// Package programs tests whole programs that call their own generated code.
package programs
