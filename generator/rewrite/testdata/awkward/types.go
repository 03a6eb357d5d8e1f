// Package awkward holds functions that are hard to move to another package. Each entry that takes nothing and
// returns a string is compared with its source. The fake compiler takes the loops marked independent.
package awkward

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"awkward/other"
)

type vec struct{ x, y float64 }

func (v vec) dot(w vec) float64 { return v.x*w.x + v.y*w.y }
func (v *vec) scale(k float64)  { v.x, v.y = v.x*k, v.y*k }
func (v vec) sum(ks ...float64) (s float64) {
	for _, k := range ks {
		s += k * v.x
	}
	return s
}

type body struct {
	vec
	*tag
	mass  meters
	trail [3]vec
	Label string
}

type tag struct{ id int }

func (t *tag) next() int { t.id++; return t.id }

type meters float32

type shape interface{ area() float64 }

func (v vec) area() float64 { return v.x * v.y }

type padded struct {
	a int
	_ int
}

type stack[T any] struct{ items []T }

func (s *stack[T]) push(v ...T) { s.items = append(s.items, v...) }
func (s stack[_]) size() int    { return len(s.items) }

type number interface{ ~int | ~float64 }

func total[T number](xs []T) (sum T) {
	for _, x := range xs {
		sum += x
	}
	return sum
}

type getter[T any] interface{ get() T }

func (t *tag) get() int { return t.id }

const (
	size  = 4
	third = 1.0 / 3
	huge  = 1 << 100
)

var (
	table   = [size]int{1, 2, 3, 4}
	counter int
	order   = binary.BigEndian // of a type that cannot be named
	secret  = other.Hidden()
	perBit  [bits.UintSize]bool
	config  struct{ depth, width int }
	errOdd  = errors.New("odd")
	Shared  []int
	hook    = func(n int) int { return n + 1 }
)

func pair() (vec, float64)                   { return vec{1, 2}, 3 }
func (v vec) along(w vec, k float64) float64 { return k * v.dot(w) }
func min(a, b int) int                       { return a - 2*b }
func corners() []struct{ x, y int }          { return []struct{ x, y int }{{1, 2}} }

func rescue(into *string) { *into = fmt.Sprint("rescued ", recover()) }
