// Package treenode reads and rewrites trees of plain Go structs. It is a port of the TreeNode
// class of Spark SQL's Catalyst, with reflection in the place of Scala's case classes.
//
// # Families and children
//
// The type parameter T is a family: an interface that all nodes implement, or a pointer type
// such as *yaml.Node. A child is any slot of a node whose type is assignable to T, within any
// nesting of pointers, slices, arrays, map values, Options, tuples and structs, in field order
// and key order. A nil slot is no child. Other fields are payload and are never looked into.
//
// Three tags change that. tree:"-" marks a field that holds no children, tree:"inner" marks a
// separate tree such as a subquery's plan, and tree:"child" makes a field of type any a slot.
// [NotChildren] does the first for a type that you cannot edit.
//
// # Rules
//
// A rule is a func whose parameter type N says which nodes it applies to: a node type, an
// interface that embeds T, or T itself. A rewrite never changes its input. It copies the nodes
// on the way to each change, shares the rest, and returns its input when nothing changed.
//
//	To                                     Use
//	look at nodes                          Foreach, All, Find, Exists, Collect
//	compute a value from the leaves up     Fold
//	replace nodes                          TransformUp, TransformDown
//	replace nodes until none changes       Normalize
//	see parents, stop, delete or insert    Rewrite
//	list every combination of choices      MultiTransformDown
//	recurse by hand                        Children, EachChild, MapChildren, WithNewChildren
//
// # Base
//
// A node that embeds [Base] has an origin and tags, and remembers which node types lie below
// it, so that a rule skips the subtrees where it cannot match.
//
// # Errors and goroutines
//
// A misuse, a cycle or a tree deeper than [MaxDepth] is a typed error. Functions that return
// an error return it together with their input, and the others panic with it.
//
// Any number of goroutines may read and rewrite one tree at once.
package treenode
