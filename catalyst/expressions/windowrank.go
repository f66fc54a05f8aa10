package expressions

import (
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// ranking is the mixin of the functions that number the rows.
type ranking struct{ Node }

func (*ranking) DataType() types.DataType    { return types.Integer }
func (*ranking) Nullable() bool              { return false }
func (*ranking) RequiredFrame() *WindowFrame { return RunningFrame(RowFrame) }

// byPosition is the evaluation of a function that reads nothing but the position of the row.
func byPosition[V any](value func(p *WindowPartition, i int) V) PartitionEvaluator {
	return func(p *WindowPartition) (RowEvaluator, error) {
		return func(i int) (any, error) { return value(p, i), nil }, nil
	}
}

// RowNumber counts the rows from 1.
type RowNumber struct{ ranking }

// PrettyName is "row_number".
func (*RowNumber) PrettyName() string { return "row_number" }

// CompileWindow numbers the rows.
func (*RowNumber) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(_ *WindowPartition, i int) int32 { return int32(i + 1) })
}

// RankLike is a function under which rows that tie have one value. The analyzer gives it the window's
// ORDER BY keys as its children.
type RankLike interface {
	WindowFunction
	WithOrder(keys []Expression) RankLike
}

func withOrder[N any](node *N, order func(*N) *[]Expression, keys []Expression) *N {
	c := treenode.Copy(node)
	*order(c) = keys
	return c
}

func printRank(p *Printer, planName, sqlName string, order []Expression) {
	if p.IsPlan() {
		p.Call(planName, order...)
		return
	}
	p.Call(sqlName)
}

// Rank is 1 more than the number of rows that come before the current one and do not tie with it.
type Rank struct {
	ranking
	Order []Expression
}

// Print writes rank(keys) or RANK().
func (e *Rank) Print(p *Printer) { printRank(p, "rank", "RANK", e.Order) }

// WithOrder returns the function over the given keys.
func (e *Rank) WithOrder(keys []Expression) RankLike {
	return withOrder(e, func(c *Rank) *[]Expression { return &c.Order }, keys)
}

// CompileWindow takes the position of the first peer.
func (*Rank) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(p *WindowPartition, i int) int32 { return int32(p.Peers(i).Start + 1) })
}

// DenseRank is Rank without gaps after ties.
type DenseRank struct {
	ranking
	Order []Expression
}

// Print writes dense_rank(keys) or DENSE_RANK().
func (e *DenseRank) Print(p *Printer) { printRank(p, "dense_rank", "DENSE_RANK", e.Order) }

// WithOrder returns the function over the given keys.
func (e *DenseRank) WithOrder(keys []Expression) RankLike {
	return withOrder(e, func(c *DenseRank) *[]Expression { return &c.Order }, keys)
}

// CompileWindow numbers the groups of peers.
func (*DenseRank) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(p *WindowPartition, i int) int32 { return int32(p.groupOf[i] + 1) })
}

// PercentRank is Rank scaled to run from 0 to 1.
type PercentRank struct {
	ranking
	Order []Expression
}

// DataType is double.
func (*PercentRank) DataType() types.DataType { return types.Double }

// Print writes percent_rank(keys) or PERCENT_RANK().
func (e *PercentRank) Print(p *Printer) { printRank(p, "percent_rank", "PERCENT_RANK", e.Order) }

// WithOrder returns the function over the given keys.
func (e *PercentRank) WithOrder(keys []Expression) RankLike {
	return withOrder(e, func(c *PercentRank) *[]Expression { return &c.Order }, keys)
}

// CompileWindow gives 0 for a partition of one row.
func (*PercentRank) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(p *WindowPartition, i int) float64 {
		return float64(p.Peers(i).Start) / float64(max(len(p.Rows)-1, 1))
	})
}
