package raise

import (
	"math"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// A selection keeps the values of one iteration. Which one depends on order, so the loop is made to carry the
// number of the iteration too, its stamp, and then any two outcomes can be compared.

// stampInit is the stamp of the values that enter the loop.
var stampInit = ir.Int64(-1)

// addStamp makes a loop carry a stamp. It returns the parameter, the slot of its next value, and the stamp of the
// current iteration.
func addStamp(loop *ir.Stmt) (param *ir.Value, next slot, now *ir.Value) {
	param, result := loop.Carry(stampInit)
	param.Name, result.Name = "stamp", "stamp"
	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	now = b.Op(ir.Sub, loop.Index(), loop.Lo())
	loop.Body().Stmts = append(b.Block.Stmts, loop.Body().Stmts...)
	return param, &loop.Nexts()[len(loop.Results)-1], now
}

// A last is a variable that the loop assigns and never reads.
type last struct {
	*chain
	k int
}

func recogniseLast(f *flow, k int) (reduction, []int) {
	r := &last{f.chain(k), k}
	if r.follow(&f.loop.Nexts()[k]) && r.isPrivate() {
		return r, []int{k}
	}
	return nil, nil
}

func (r *last) follow(use slot) bool {
	if !r.derives(*use) || !r.link(use) {
		return true
	}
	j, ok := r.junction(*use)
	return ok && (j.stmt == nil || j.stmt.Op == ir.If) && r.follow(j.arms[0]) && r.follow(j.arms[1])
}

func (r *last) String() string { return "last value of " + nameOf(r.param) }

func (r *last) install(loop *ir.Stmt, op *operator) {
	stamp, next, now := addStamp(loop)
	stamps := ir.Subst{r.param: stamp}
	var mirror func(v *ir.Value) *ir.Value
	mirror = func(v *ir.Value) *ir.Value {
		if !r.members[v] {
			return now
		}
		if _, done := stamps[v]; !done {
			j, _ := r.junction(v)
			x, y := mirror(*j.arms[0]), mirror(*j.arms[1])
			if s := j.stmt; s != nil {
				s.Blocks[0].Yield, s.Blocks[1].Yield = append(s.Blocks[0].Yield, x), append(s.Blocks[1].Yield, y)
				stamps[v] = s.AddResult(stamp)
			} else {
				stamps[v] = insertAfter(loop, v.Def, ir.Select, j.chooser, x, y)
			}
		}
		return stamps[v]
	}
	*next = mirror(loop.Nexts()[r.k])

	leftStamp, rightStamp := op.operands(stamp)
	op.neutral[stamp], op.combined[stamp] = ir.Int64(-2), op.b.Op(ir.Max, leftStamp, rightStamp)
	op.choose(op.b.Op(ir.Lt, leftStamp, rightStamp), r.param)
}

// insertAfter adds a statement after s, which is inside loop.
func insertAfter(loop, s *ir.Stmt, op ir.Op, args ...*ir.Value) *ir.Value {
	v := (&ir.Builder{Block: &ir.Block{}, Pos: s.Pos}).Op(op, args...)
	b := loop.BlockOf(s)
	b.Stmts = slices.Insert(b.Stmts, slices.Index(b.Stmts, s)+1, v.Def)
	return v
}

// choose combines an accumulator by taking the right value if takeRight, and the left one otherwise.
func (op *operator) choose(takeRight, param *ir.Value) {
	left, right := op.operands(param)
	op.neutral[param], op.combined[param] = ir.Zero(param.Type), op.b.Op(ir.Select, takeRight, right, left)
}

// A best is a key that the loop replaces whenever it meets a strictly better one, and the variables that it assigns
// at the same moments. The first of equal keys wins, and a NaN never replaces or is replaced.
type best struct {
	*chain
	k          int
	sign       int // 1 when greater is better, and -1 when less is
	contests   map[*ir.Value]contest
	passengers []*chain
}

// A contest is a step of the key's chain at which a challenger may replace the holder.
type contest struct {
	won    *ir.Value // the condition under which it does
	holder *ir.Value
}

func recogniseBest(f *flow, k int) (reduction, []int) {
	r := &best{chain: f.chain(k), k: k, contests: map[*ir.Value]contest{}}
	if !r.follow(&f.loop.Nexts()[k]) || len(r.contests) == 0 {
		return nil, nil
	}
	members := []int{k}
	for other, next := range f.loop.Nexts() {
		passenger, verdicts := f.chain(other), map[slot]bool{}
		if other != k && next.Type != ir.Version &&
			r.rides(passenger, f.loop.Nexts()[k], &f.loop.Nexts()[other], verdicts, ir.Subst{}) && passenger.isPrivate() {
			members, r.passengers = append(members, other), append(r.passengers, passenger)
			for use := range verdicts {
				r.links[use] = true
			}
		}
	}
	if !r.isPrivate() {
		return nil, nil
	}
	return r, members
}

func (r *best) follow(use slot) bool {
	v := *use
	if !r.derives(v) {
		return false
	}
	if !r.link(use) {
		return true
	}
	switch j, ok := r.junction(v); {
	case v.Op() == ir.Select && r.derives(j.chooser):
		r.link(&v.Def.Args[0])
		r.contests[v] = contest{j.chooser, v.Arg(2)}
		return r.compares(j.chooser, v.Arg(1), v.Arg(2)) && r.follow(j.arms[1])
	case ok:
		r.pass(j)
		return r.follow(j.arms[0]) && r.follow(j.arms[1])
	case (v.Op() == ir.Min || v.Op() == ir.Max) && v.Type.IsInteger():
		return r.followExtreme(v)
	}
	return false
}

// compares reports whether c is a strict comparison of challenger and holder, perhaps joined to other conditions.
func (r *best) compares(c, challenger, holder *ir.Value) bool {
	if c.Op() == ir.And {
		at := slices.IndexFunc(c.Def.Args, r.derives)
		r.link(&c.Def.Args[at])
		return r.compares(c.Arg(at), challenger, holder)
	}
	if c.Op() != ir.Lt {
		return false
	}
	at := slices.Index(c.Def.Args, holder)
	if at < 0 || c.Arg(1-at) != challenger || r.sign == 2*at-1 {
		return false
	}
	r.sign, r.links[&c.Def.Args[at]] = 1-2*at, true
	return true
}

// followExtreme follows the Min or Max that an integer contest has been simplified to. Its comparison lives on for
// the passengers' sake.
func (r *best) followExtreme(v *ir.Value) bool {
	at := slices.IndexFunc(v.Def.Args, r.derives)
	holder, challenger := v.Arg(at), v.Arg(1-at)
	want := []*ir.Value{holder, challenger}
	if v.Op() == ir.Min {
		slices.Reverse(want)
	}
	for s := range r.loop.Body().All() {
		if s.Op == ir.Lt && slices.Equal(s.Args, want) {
			r.members[s.Result()], r.contests[v] = true, contest{s.Result(), holder}
			return r.compares(s.Result(), challenger, holder) && r.follow(&v.Def.Args[at])
		}
	}
	return false
}

// rides reports whether the passenger's value at use changes exactly when key does. It notes the uses of contests'
// conditions that this accounts for.
func (r *best) rides(passenger *chain, key *ir.Value, use slot, verdicts map[slot]bool, paired ir.Subst) bool {
	v := *use
	passenger.link(use)
	if key == r.param {
		return v == passenger.param
	}
	if partner, ok := paired[key]; ok {
		return partner == v
	}
	paired[key] = v
	j, ok := r.junction(v)
	if c, isContest := r.contests[key]; isContest {
		if at := flagging(v, c.won); at >= 0 {
			verdicts[&v.Def.Args[at]] = true
			return r.rides(passenger, c.holder, &v.Def.Args[1-at], verdicts, paired)
		}
		if ok = ok && j.chooser == c.won; ok {
			verdicts[&v.Def.Args[0]] = true
		}
		return ok && r.rides(passenger, c.holder, j.arms[1], verdicts, paired)
	}
	keys, _ := r.junction(key)
	if !ok || j.chooser != keys.chooser || j.stmt != keys.stmt || (v.Def == nil) != (key.Def == nil) {
		return false
	}
	passenger.pass(j)
	return r.rides(passenger, *keys.arms[0], j.arms[0], verdicts, paired) && r.rides(passenger, *keys.arms[1], j.arms[1], verdicts, paired)
}

// flagging returns which operand of v is won, if v is what "if won { flag = true }" has been simplified to, or else -1.
func flagging(v, won *ir.Value) int {
	if v.Op() != ir.Or {
		return -1
	}
	return slices.Index(v.Def.Args, won)
}

func (r *best) String() string {
	text := map[int]string{1: "greatest ", -1: "least "}[r.sign] + nameOf(r.param)
	for _, passenger := range r.passengers {
		if name := passenger.param.Name; name != "" && !strings.Contains(name, "(") { // not the other parts of a slice
			text += " with " + name
		}
	}
	return text
}

// better builds whether x is strictly better than y.
func (r *best) better(b *ir.Builder, x, y *ir.Value) *ir.Value {
	if r.sign > 0 {
		return b.Op(ir.Lt, y, x)
	}
	return b.Op(ir.Lt, x, y)
}

func (r *best) install(loop *ir.Stmt, op *operator) {
	stamp, next, now := addStamp(loop)
	end := &ir.Builder{Block: loop.Body(), Pos: loop.Pos}
	*next = end.Op(ir.Select, r.better(end, loop.Nexts()[r.k], r.param), now, stamp)

	b := op.b
	left, right := op.operands(r.param)
	leftStamp, rightStamp := op.operands(stamp)
	earlier := b.Op(ir.And, b.Op(ir.Eq, left, right), b.Op(ir.Lt, rightStamp, leftStamp))
	takeRight := b.Op(ir.Or, b.Op(ir.Or, r.better(b, right, left), earlier), b.Op(ir.Ne, right, right))
	op.neutral[r.param], op.combined[r.param] = ir.Identity(map[int]ir.Op{1: ir.Max, -1: ir.Min}[r.sign], r.param.Type), b.Op(ir.Select, takeRight, right, left)
	op.neutral[stamp], op.combined[stamp] = ir.Int64(math.MaxInt64), b.Op(ir.Select, takeRight, rightStamp, leftStamp)
	for _, passenger := range r.passengers {
		op.choose(takeRight, passenger.param)
	}
}
