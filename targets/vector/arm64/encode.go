package arm64

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A layout says how the size of an instruction's lanes is encoded.
type layout uint8

const (
	plain      layout = iota // in two bits, as that of the narrowest operand
	float                    // in one bit, which is set if any operand has 64-bit lanes
	shiftLeft                // as the leading bit of the count
	shiftRight               // likewise, with the count taken from twice the size
)

// encodings holds each instruction with all its fields zero, and so for half a vector.
var encodings = map[string]struct {
	bits   uint32
	layout layout
}{
	"and": {0x0e201c00, plain}, "bic": {0x0e601c00, plain}, "orr": {0x0ea01c00, plain}, "eor": {0x2e201c00, plain}, "mvn": {0x2e205800, plain},

	"add": {0x0e208400, plain}, "sub": {0x2e208400, plain}, "mul": {0x0e209c00, plain}, "neg": {0x2e20b800, plain}, "umull": {0x2e20c000, plain},
	"smin": {0x0e206c00, plain}, "umin": {0x2e206c00, plain}, "smax": {0x0e206400, plain}, "umax": {0x2e206400, plain}, "umaxp": {0x2e20a400, plain},
	"cmeq": {0x2e208c00, plain}, "cmgt": {0x0e203400, plain}, "cmhi": {0x2e203400, plain},

	"sshl": {0x0e204400, plain}, "ushl": {0x2e204400, plain},
	"shl": {0x0f005400, shiftLeft}, "sshr": {0x0f000400, shiftRight}, "ushr": {0x2f000400, shiftRight},
	"sxtl": {0x0f00a400, shiftLeft}, "uxtl": {0x2f00a400, shiftLeft}, "sqxtn": {0x0e214800, plain},

	"uzp1": {0x0e001800, plain}, "uzp2": {0x0e005800, plain},
	"rev16": {0x0e201800, plain}, "rev32": {0x2e200800, plain}, "rev64": {0x0e200800, plain},

	"fadd": {0x0e20d400, float}, "fsub": {0x0ea0d400, float}, "fmul": {0x2e20dc00, float}, "fdiv": {0x2e20fc00, float},
	"fmla": {0x0e20cc00, float}, "fmls": {0x0ea0cc00, float}, "fmin": {0x0ea0f400, float}, "fmax": {0x0e20f400, float},
	"fcmeq": {0x0e20e400, float}, "fcmge": {0x2e20e400, float}, "fcmgt": {0x2ea0e400, float}, "fsqrt": {0x2ea1f800, float},
	"frintn": {0x0e218800, float}, "frintm": {0x0e219800, float}, "frintp": {0x0ea18800, float}, "frintz": {0x0ea19800, float},

	"fcvtzs": {0x0ea1b800, float}, "fcvtzu": {0x2ea1b800, float}, "scvtf": {0x0e21d800, float}, "ucvtf": {0x2e21d800, float},
	"fcvtl": {0x0e217800, float}, "fcvtn": {0x0e216800, float},
}

// encode assembles an instruction on vectors, such as "ushr v1.4s, v0.4s, #7".
func encode(text string) uint32 {
	words := strings.Fields(strings.ReplaceAll(text, ",", ""))
	encoding, ok := encodings[words[0]]
	if !ok {
		encoding = encodings[strings.TrimSuffix(words[0], "2")] // the form for the upper half
	}
	word, whole := encoding.bits, uint32(1)
	var count uint32
	var sizes []uint32 // of the lanes, in bits
	for k, operand := range words[1:] {
		register, lanes, isVector := strings.Cut(operand[1:], ".")
		n, _ := strconv.Atoi(register)
		if !isVector {
			count = uint32(n)
			continue
		}
		word |= uint32(n) << [...]int{0, 5, 16}[k]
		sizes = append(sizes, 8<<strings.IndexByte("bhsd", lanes[len(lanes)-1]))
		if !slices.Contains(arrangements[:], lanes) {
			whole = 0
		}
	}
	word |= whole << 30
	switch size := slices.Min(sizes); encoding.layout {
	case float:
		return word | slices.Max(sizes)/64<<22
	case shiftLeft:
		return word | (size+count)<<16
	case shiftRight:
		return word | (2*size-count)<<16
	default:
		return word | uint32(bits.TrailingZeros32(size/8))<<22
	}
}
