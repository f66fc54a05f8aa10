// Package treenode reads and rewrites trees of plain Go structs. It is a port of the TreeNode
// class of Spark SQL's Catalyst, with reflection in the place of Scala's case classes.
//
// # Rules
//
// A rule is a func, and is given every value of its parameter type at or below the root. The root
// can be anything. The search goes through structs, pointers, slices, arrays, map values and
// interfaces, in field order and key order, and passes over nil.
//
// It stops at a field tagged tree:"-", at one tagged tree:"inner", which holds a separate tree such
// as a subquery's plan, and at the unexported fields of other packages than a node's.
// [NotChildren] and [Linked] describe types that you cannot edit.
//
// A rewrite never changes its input. It copies the nodes on the way to each change, shares the
// rest, and returns its input when nothing changed.
//
//	To                                     Use
//	look at nodes                          Foreach, All, Find, Exists, Collect
//	compute a value from the leaves up     Fold
//	replace nodes                          TransformUp, TransformDown
//	replace nodes until none changes       Normalize
//	match patterns                         package match
//	pass names in scope down               TransformScoped, FoldScoped
//	save and load                          ToJSON, FromJSON
//	see parents, stop, delete or insert    Rewrite
//	list every combination of choices      MultiTransformDown
//	recurse by hand                        Children, EachChild, MapChildren, WithNewChildren
//
// # Families and children
//
// A family is an interface that nodes implement, or a pointer type such as *yaml.Node. A node's
// children are the nearest nodes of its family below it. Its other elements are its payload.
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
