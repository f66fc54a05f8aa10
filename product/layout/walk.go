package layout

import (
	"math/bits"
	"reflect"
)

// MaxDepth is the deepest level of nodes that a Walk enters.
const MaxDepth = 120_000

// Rare paths in this package are marked noinline to keep the frames of the recursion small.
const (
	// maxNesting bounds the containers on a path as MaxDepth bounds its nodes: 315,000, or 210,000
	// on 32-bit targets. Together they keep a goroutine's stack under the runtime's limit.
	maxNesting = 105_000 * (1 + int(wordSize)/4)
	// watchEvery is the number of levels between two looks for a cycle.
	watchEvery = 16
)

// Walk is the state that all levels of one descent share. The zero Walk is ready to use.
type Walk struct {
	// Halted ends the descent. What has been replaced so far is kept.
	Halted bool
	// Depth is the number of nodes entered and not yet left.
	Depth uint
	// Trail, when not nil, holds the steps from the root to the slot being visited.
	Trail *[]Step
	// Blanks has a Visitor called with nil for each nil slot that is General.
	Blanks bool
	// Relinking makes every linked node anew, so that no link leads out of the result.
	Relinking bool

	nesting   int
	err       error
	runaway   runaway
	landmarks [14]uint64 // Brent's: a hash of the node on the path at each doubling of depth
}

// Step is one move into a place, and for a slice, array or map into one of its elements.
type Step struct {
	Place *Place
	Index int // -1 outside a slice or array
	Key   any // nil outside a map
}

// InList reports whether the step leads straight to a node in a slice, where a [Splice] fits.
func (s Step) InList() bool { return s.Place.listSlot() != nil || s.Place.linked != nil }

// InMap reports whether the step leads straight to a map's value, where an empty [Splice] fits.
func (s Step) InMap() bool { return s.Place.onlySlot(reflect.Map) != nil }

// Fail halts the walk with err, unless it has failed already.
func (w *Walk) Fail(err error) {
	if w.err == nil && w.runaway == nil {
		w.Halted, w.err = true, err
	}
}

// Err returns why the walk failed, or nil. Call it after the root was left.
func (w *Walk) Err() error {
	if w.runaway != nil {
		return w.runaway.explain()
	}
	return w.err
}

// Enter goes one level down, into node. On a cycle or past MaxDepth it halts the walk instead,
// and reports false.
func (w *Walk) Enter(node *Identity) bool {
	w.Depth++
	return w.Depth%watchEvery != 0 || w.watch(*node)
}

//go:noinline
func (w *Walk) watch(id Identity) bool {
	lap := w.Depth / watchEvery
	switch landmark := &w.landmarks[bits.Len(lap)-1]; {
	case lap&(lap-1) == 0:
		*landmark = id.Hash()
	case *landmark == id.Hash() || w.Depth > MaxDepth:
		w.Leave()
		w.haltAt(id)
		return false
	}
	return true
}

//go:noinline
func (w *Walk) haltAt(node Identity) { w.Halted, w.runaway = true, runaway{{node: node}} }

// Leave undoes Enter.
func (w *Walk) Leave() { w.Depth-- }

// unwind tells a runaway, if there is one, of a node or a place on the way back up.
//
//go:noinline
func (w *Walk) unwind(node Identity, left *Place) {
	if w.runaway != nil {
		w.runaway = append(w.runaway, passage{node, left})
	}
}
