package expressions

import "github.com/treekit/treekit/treenode"

// MaxRepeatedSize is the Size up to which a definition may write an argument twice. Each such function
// in a nest doubles the tree, so that a few dozen would never finish. Spark has no such bound.
const MaxRepeatedSize = 5000

var sizeCache treenode.Lazy[float64]

// Size returns the number of nodes that e has once it is written out: with a shared part counted
// wherever it stands, and with each RuntimeReplaceable replaced. That may be too many for an int.
func Size(e Expression) float64 {
	switch e.(type) {
	case *AttributeReference, *Literal:
		return 1
	}
	return sizeCache.Get(e, func() float64 {
		if call, ok := e.(RuntimeReplaceable); ok {
			return Size(call.Replacement())
		}
		size := 1.0
		for _, child := range treenode.Children(e) {
			size += Size(child)
		}
		return size
	})
}
