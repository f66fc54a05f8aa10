package expressions

import (
	"slices"
	"strconv"
	"strings"

	"github.com/treekit/treekit/catalyst/types"
)

// GroupingKind is the way in which a GroupingAnalytics combines its sets.
type GroupingKind uint8

// The kinds.
const (
	Rollup       GroupingKind = iota // every prefix of the sets
	Cube                             // every selection of the sets
	GroupingSets                     // each set by itself
)

// GroupingAnalytics is ROLLUP, CUBE or GROUPING SETS in a GROUP BY, until the analyzer expands it.
type GroupingAnalytics struct {
	Unresolved
	Kind GroupingKind
	// Sets are the sets as they were written, each as positions in Args.
	Sets [][]int
	Args []Expression
}

// Selected returns the keys of each grouping that is computed, in Spark's order.
func (g *GroupingAnalytics) Selected() [][]Expression {
	sets := make([][]Expression, len(g.Sets))
	for i, positions := range g.Sets {
		for _, position := range positions {
			sets[i] = append(sets[i], g.Args[position])
		}
	}
	var selected [][]Expression
	switch g.Kind {
	case Rollup:
		for n := len(sets); n >= 0; n-- {
			selected = append(selected, slices.Concat(sets[:n]...))
		}
	case Cube:
		selected = [][]Expression{nil}
		for _, set := range slices.Backward(sets) {
			with := make([][]Expression, len(selected))
			for i, rest := range selected {
				with[i] = slices.Concat(set, rest)
			}
			selected = slices.Concat(with, selected)
		}
	case GroupingSets:
		selected = sets
	}
	return selected
}

// Print writes rollup(Vector(0), Vector(1), 'a, 'b).
func (g *GroupingAnalytics) Print(p *Printer) {
	var args []Expression
	for _, set := range g.Sets {
		positions := make([]string, len(set))
		for i, position := range set {
			positions[i] = strconv.Itoa(position)
		}
		if p.IsPlan() {
			args = append(args, Lit("Vector("+strings.Join(positions, ", ")+")"))
		}
	}
	p.Call([...]string{"rollup", "cube", "groupingsets"}[g.Kind], append(args, g.Args...)...)
}

// Grouping is 1 in the rows of a grouping that leaves out the key Child, and 0 in the others.
type Grouping struct {
	Node
	Child Expression
}

// NewGrouping returns grouping(key).
func NewGrouping(key Expression) *Grouping { return &Grouping{Child: key} }

// DataType is tinyint.
func (*Grouping) DataType() types.DataType { return types.Byte }

// Nullable is false.
func (*Grouping) Nullable() bool { return false }

// GroupingID is the Grouping of each key, as the bits of a number. Without Args it takes all keys.
type GroupingID struct {
	Node
	Args []Expression
}

// NewGroupingID returns grouping_id(keys).
func NewGroupingID(keys ...Expression) *GroupingID { return &GroupingID{Args: keys} }

// PrettyName is "grouping_id".
func (*GroupingID) PrettyName() string { return "grouping_id" }

// DataType is bigint.
func (*GroupingID) DataType() types.DataType { return types.Long }

// Nullable is false.
func (*GroupingID) Nullable() bool { return false }
