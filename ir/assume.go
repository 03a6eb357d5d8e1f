package ir

// A Need is what an Assume asks of a region's inputs.
type Need struct {
	Kind  NeedKind
	Text  string // a clause in the source's names, for people only
	About string // see the kinds
	Other string
	At    Pos // of the check that a NoFault stands for, if there is just one
}

// A NeedKind classifies a Need.
type NeedKind uint8

// The kinds of need.
const (
	Premise     NeedKind = iota // any other
	NotEmpty                    // the nest has iterations
	EnoughWork                  // it turns away only a nest that is too short to gain
	NoOverflow                  // an index or a bound is what its polynomial says
	NoFault                     // a Check passes, whose Text is About
	InRange                     // the access About lies within its slice
	NotNil                      // the pointer About
	Apart                       // the slices About and Other do not overlap
	ApartOrSame                 // or they are the very same
)

// LoopRuns fails only when a loop has no iterations.
var LoopRuns = Need{Kind: NotEmpty, Text: "the loop runs"}

// Needs returns a need about which there is no more to say than its kind and its words.
func Needs(kind NeedKind, text string) Need { return Need{Kind: kind, Text: text} }

// NeedsNo returns the need that no Check with the given cause fails at a position, or anywhere if that is zero.
func NeedsNo(cause string, at Pos) Need {
	need := Need{Kind: NoFault, Text: "no " + cause, About: cause, At: at}
	if at != (Pos{}) {
		need.Text += " at " + at.String()
	}
	return need
}

// NeedsInRange returns the need that a Load or Store lies within its slice.
func NeedsInRange(access *Stmt) Need {
	return Need{Kind: InRange, Text: access.Text + " is in range", About: access.Text}
}

// NeedsNotNil returns the need that the named pointer is not nil.
func NeedsNotNil(name string) Need {
	return Need{Kind: NotNil, Text: name + " is not nil", About: name}
}

// NeedsApart returns the need that two named slices do not overlap, or else are the same if they may be.
func NeedsApart(x, y string, mayBeSame bool) Need {
	need := Need{Kind: Apart, Text: x + " and " + y + " do not overlap", About: x, Other: y}
	if mayBeSame {
		need.Kind, need.Text = ApartOrSame, need.Text+", or are the same"
	}
	return need
}

// GuardEnd is the number of statements in a region's outermost block up to its last Assume.
func (f *Func) GuardEnd() int {
	end := len(f.Body.Stmts)
	for end > 0 && f.Body.Stmts[end-1].Op != Assume {
		end--
	}
	return end
}
