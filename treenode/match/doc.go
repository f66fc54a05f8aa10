// Package match rewrites nodes by laws: Scala's pattern matching for plain structs.
//
// A law is a func that builds a pattern and its replacement from your own nodes. Its parameters are
// the pattern's variables:
//
//	var simplify = match.Laws[Expr](
//		func(x Expr) (from, to Expr) { return Plus(x, Num(0)), x },
//		func(x Expr) (from, to Expr) { return Minus(x, x), Num(0) },
//		func(a, b *Lit) (from, to Expr) { return Plus(a, b), Num(a.Value + b.Value) },
//	)
//
//	simpler := treenode.TransformUp(tree, simplify.Rewrite)
//
// # Variables
//
// A parameter is an interface, a pointer to a node or a node's struct, and matches any node of its type. One that
// stands twice in from matches nodes that are equal under product.Equal. A slice of them matches any
// run of a list's items, such as those before and after the one that the law is about. All else in
// from must be equal to what is in the tree.
//
// At first use each law is called with placeholders, which are zero nodes, to learn its pattern.
// So from must be built in the same way whatever the parameters hold. On a match the law is called again
// with the nodes that were found.
//
// # Guards
//
// A law does not apply where its to is nil; see [If]. If to cannot be computed from placeholders,
// as with a division, the law returns it as a func() T, which is called only on a match.
//
// # Plain rules
//
// A func(N) T can stand among the laws. It is given each node of type N, and applies where it returns
// another object and not nil. So a set also runs several typed rules in one pass, pruned by their types.
package match
