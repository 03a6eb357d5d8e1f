// Package irtext prints the IR as text, and parses that text, so that a pass can be tested on a few lines.
//
//	stage soacs                        // optional: soacs, seq, mc or gpu
//	memory y "float32" alone           // needed only to give a layout, or to say alone or fresh
//	array x f32                        // in a memory of the same name
//	array y.len i64 in y header
//
//	region sum(n:i64, p:ptr, x:@x) {   // or func, kernel or operator; @x is a version of the array x
//		total = screma 0, n, 0.0:f32 (i, s) {
//			at = mul i, 4
//			v = load x, p, at "x[i]"
//			s = add s, v [fuse sum.go:7:3]
//			yield true, s
//		} neutral {
//			yield 0.0:f32
//		} combine (a, b) { c = add a, b; yield c }
//		wide:f64 = convert total
//		yield wide
//	}
//
// # Statements
//
// A statement is its results, the operation, its arguments, its Text in quotes, its attributes in brackets, and its
// blocks. It ends at a newline or a semicolon. The attributes are its flags in lower case, fold=OP, size=N, and a
// position, which a function may have too, after its name. A call reads "call f a, b", and a try likewise. An assume
// has the words of its Need in the quotes, and is read back as a mere premise.
//
// The second block of an if follows "else", and that of a while follows "test". A block that yields nothing needs no
// yield. A function prefixed with "vector" is the Vector of the one before it. One prefixed with "foreign" belongs to
// another program, whose region this one tries.
//
// # Names
//
// A name is made of letters, digits, dots and underscores, or else stands in backquotes. A suffix such as '2 tells
// values of one name apart, and %1 is a value without a name. A definition hides earlier ones until its block ends.
//
// # Types
//
// Only a function's parameters and the results of convert and bitcast need a type. A number takes the type that its
// operation or the other operands demand; failing that 1 is an i64, and 1.0, inf and nan are f64. Otherwise write
// 1:u8. A hexadecimal number gives the bits, even of a float. The type local(m, 24) is a ptr to a local variable of 24
// bytes, in the memory m.
package irtext
