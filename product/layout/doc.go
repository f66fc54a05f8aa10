// Package layout is the low-level half of product. The other packages of treekit build on it;
// programs that use them need not read it, and its API may change with them.
//
// Reflection runs once for each Go type and leaves two descriptions. A [Type] lists a value's
// elements, and drives [Equal], [Hash] and copying. A list of [Place]s says where the nodes of
// one family sit inside such a value, and drives every traversal: a [Walk] goes down the tree,
// and a [Scan] along the places of each node.
//
// Nodes travel as any. The package relies on four facts about the runtime: an interface value
// is a type word followed by a data word; the collector need not follow a type word; it knows
// an object only by its size and where its pointers are; and a call passes an interface as it would
// two pointers. The package writes pointers only through typed stores, so the collector's write barriers always run.
package layout
