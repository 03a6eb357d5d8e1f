package awkward

import (
	"fmt"
	"slices"
	"sort"
	"unsafe"
)

//futgen:entry
func Globals() string {
	counter, Shared, config.depth = 0, nil, 0
	counter++
	p := &counter
	*p += table[size-1]
	for counter = range table {
		Shared = append(Shared, hook(counter))
	}
	config.depth += 2
	const n = len(table) + huge>>99
	var scratch [n]float32
	scratch[0] = third
	return fmt.Sprint(counter, Shared, table[1:], scratch, config, order.Uint16([]byte{1, 2}), secret.N, len(perBit[:]), errOdd, min(1, 2))
}

//futgen:entry
func Fields() string {
	b := &body{vec: vec{1, 2}, tag: &tag{id: 5}, mass: 2.5}
	b.x, b.y = b.y, b.x
	b.id++
	b.trail[1].x = b.vec.y
	b.Label = "b"
	for i := range b.trail {
		b.trail[i].y += float64(i)
	}
	byName := map[string]vec{"a": {3, 4}}
	v := byName["a"]
	v.x -= 1 - v.y
	v.y++
	v.y = -v.y
	ready := make(chan float64, 1)
	ready <- 9
	w := vec{}
	select {
	case w.x = <-ready:
	}
	for w.y = 0; w.y < 3; w.y++ {
	}
	(*b).mass *= 2
	return fmt.Sprint(b.vec, b.id, b.mass, b.trail[:], b.Label, byName["a"].y, v, w, corners()[0].y, *&b.x, unsafe.Sizeof(b.mass))
}

//futgen:entry
func Unevaluated() string {
	var none *body
	const n = len(none.trail)
	count := 0
	for range none.trail {
		count++
	}
	_ = none
	return fmt.Sprint(n, count)
}

//futgen:entry
func Literals() string {
	list := []*vec{{1, 2}, {y: 3}, {}}
	keyed := map[vec]padded{{1, 1}: {1, 2}}
	spread := body{
		mass: 1, // comments stay
		vec: vec{
			y: 2,
		},
	}
	if (vec{1, 2}) == *list[0] {
		spread.mass++
	}
	return fmt.Sprint(*list[0], *list[1], *list[2], keyed, spread, *(&(vec{5, 6})), stack[int]{items: []int{1}}, Grid{2, nil})
}

//futgen:entry
func Methods() string {
	b := body{vec: vec{1, 2}, tag: &tag{}}
	p := &b
	b.scale(2)
	p.scale(3)
	dot, scale, next := b.dot, b.scale, p.next
	scale(0.5)
	var s shape = b
	area := s.area
	sums := []float64{b.sum(), b.sum(1, 2), p.sum([]float64{3}...)}
	asserted := any(b).(interface{ area() float64 })
	type local interface{ area() float64 }
	var l local = b.vec
	return fmt.Sprint(dot(vec{1, 1}), next(), b.next(), area(), s.area(), sums, b.along(pair()), asserted.area(), l.area(),
		vec.dot(b.vec, b.vec), (*body).area(p), shape.area(s), (b.dot)(b.vec))
}

//futgen:entry
func Generics() string {
	var s stack[string]
	s.push("a", "b")
	push := s.push
	push("c")
	sum := total[float64]
	var g getter[int] = &tag{4}
	get := g.get
	return fmt.Sprint(s.items, s.size(), total([]int{1, 2}), sum([]float64{0.5}), stack[string].size(s), g.get(), get())
}

//futgen:entry
func LocalTypes() string {
	type ranked struct {
		vec
		rank int
	}
	list := []ranked{{vec{1, 2}, 2}, {vec: vec{3, 4}, rank: 1}}
	sort.Slice(list, func(i, j int) bool { return list[i].rank < list[j].rank })
	slices.Reverse(list)
	list[0].scale(2)
	steps := []struct{ dx, dy int }{{1, 0}}
	return fmt.Sprint(list[0].x, list[1].vec, list[0].area(), steps[0].dx)
}

//futgen:entry
func Recovers() (text string) {
	defer rescue(&text)
	var none *vec
	return fmt.Sprint(none.x)
}

type tree struct{ nodes []node }

type node struct{ left int }

func (t *tree) grow() int {
	t.nodes = append(slices.Clip(t.nodes), node{})
	return len(t.nodes)
}

// Order stores through a slice that the call on the right replaces.
//
//futgen:entry
func Order() string {
	t := &tree{nodes: make([]node, 1)}
	t.nodes[0].left = t.grow()
	return fmt.Sprint(t.nodes)
}

// Small allocates nothing.
//
//futgen:entry
func Small(k float64) float64 {
	v := &vec{k, 2}
	v.scale(k)
	ks := [...]float64{k, 1}
	return v.sum(ks[:]...) + total(ks[:]) + v.dot(vec{x: k})
}
