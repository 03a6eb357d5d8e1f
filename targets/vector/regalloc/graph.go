package regalloc

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/futgen/futgen/targets/vector/vir"
)

// A graph holds, for each register that needs a colour, those that cannot share it. Other registers have nil.
type graph []vir.Set

func (g graph) separate(a, b vir.Reg) {
	if a != b && g[a] != nil && g[b] != nil {
		g[a].Add(b)
		g[b].Add(a)
	}
}

func (a *allocator) interference() graph {
	g := make(graph, a.f.NumRegs())
	for _, in := range a.f.Code {
		for _, r := range [...]vir.Reg{in.Dst, in.Temp} {
			if g[r] == nil && a.wants(r) {
				g[r] = a.f.NewSet()
			}
		}
	}
	a.f.Live(func(in *vir.Instr, after vir.Set) {
		if g[in.Dst] == nil && g[in.Temp] == nil {
			return
		}
		for r := range after.All() {
			if in.Op != vir.Move || r != in.Args[0] { // a copy may share with its original
				g.separate(in.Dst, r)
			}
			g.separate(in.Temp, r)
		}
		if a.Accumulates != nil && a.Accumulates(in) {
			for _, r := range in.Args[1:] {
				if r != in.Args[0] {
					g.separate(in.Dst, r)
				}
			}
		}
		if in.Temp != 0 {
			g.separate(in.Temp, in.Dst)
			for use := range in.Uses() {
				g.separate(in.Temp, *use)
				g.separate(in.Dst, *use)
			}
		}
	})
	return g
}

// coalesce merges the two registers of each move that are never live together, the most frequent moves first.
// It leaves constants and parameters alone, which are cheap to spill only while they hold nothing else.
// A sum that several multiply-adds carry on then stays in its register too.
func (a *allocator) coalesce() {
	g := a.interference()
	merged := make([]vir.Reg, len(g))
	find := func(r vir.Reg) vir.Reg {
		for merged[r] != 0 {
			r = merged[r]
		}
		return r
	}
	moves := slices.DeleteFunc(slices.Clone(a.f.Code), func(in *vir.Instr) bool {
		return in.Op != vir.Move || !a.wants(in.Dst) || a.f.Recomputable(in.Args[0])
	})
	slices.SortStableFunc(moves, func(x, y *vir.Instr) int { return cmp.Compare(y.Weight, x.Weight) })
	merge := func(dst, src vir.Reg) {
		if dst, src = find(dst), find(src); dst != src && !g[dst].Has(src) {
			merged[src] = dst
			for r := range g[src].All() {
				g.separate(dst, r)
			}
		}
	}
	carried := a.f.NewSet()
	for _, move := range moves {
		merge(move.Dst, move.Args[0])
		carried.Add(find(move.Dst))
	}
	for _, in := range a.f.Code {
		if sum := a.addend(in); a.wants(sum) && carried.Has(find(sum)) {
			merge(sum, in.Dst)
		}
	}
	a.f.Code = slices.DeleteFunc(a.f.Code, func(in *vir.Instr) bool {
		in.Dst = find(in.Dst)
		for use := range in.Uses() {
			*use = find(*use)
		}
		return in.Op == vir.Move && in.Dst == in.Args[0]
	})
}

// addend returns the operand that in adds to, or none.
func (a *allocator) addend(in *vir.Instr) vir.Reg {
	switch {
	case in.Op == vir.FMA || in.Op == vir.FMS:
		return in.Args[2]
	case a.Accumulates != nil && a.Accumulates(in):
		return in.Args[0]
	}
	return 0
}

// colour gives each register one of k colours, and returns those for which none was left.
func (g graph) colour(k int, costs []float64, likes [][]vir.Reg) (colours []int, failed []vir.Reg) {
	colours = slices.Repeat([]int{-1}, len(g))
	for _, r := range slices.Backward(g.simplify(k, costs)) {
		free := uint64(1)<<k - 1
		for other := range g[r].All() {
			if colours[other] >= 0 {
				free &^= 1 << colours[other]
			}
		}
		if free == 0 {
			failed = append(failed, r)
			continue
		}
		colours[r] = bits.TrailingZeros64(free)
		for _, other := range likes[r] {
			if c := colours[other]; c >= 0 && free>>c&1 != 0 {
				colours[r] = c
				break
			}
		}
	}
	return colours, failed
}

// simplify orders the registers so that each has fewer than k neighbours after it. Where no register has, it takes
// the cheapest to spill, which may yet find a colour.
func (g graph) simplify(k int, costs []float64) (order []vir.Reg) {
	degree := make([]int, len(g))
	taken := make([]bool, len(g))
	take := func(r vir.Reg) { taken[r], order = true, append(order, r) }
	var crowded []vir.Reg
	for r, neighbours := range g {
		for _, word := range neighbours {
			degree[r] += bits.OnesCount64(word)
		}
		if degree[r] >= k {
			crowded = append(crowded, vir.Reg(r))
		} else if neighbours != nil {
			take(vir.Reg(r))
		}
	}
	for next := 0; ; next++ {
		if next == len(order) {
			crowded = slices.DeleteFunc(crowded, func(r vir.Reg) bool { return taken[r] })
			if len(crowded) == 0 {
				return order
			}
			take(slices.MinFunc(crowded, func(a, b vir.Reg) int {
				return cmp.Compare(costs[a]/float64(degree[a]), costs[b]/float64(degree[b]))
			}))
		}
		for r := range g[order[next]].All() {
			if degree[r]--; degree[r] < k && !taken[r] {
				take(r)
			}
		}
	}
}
