package aggregates

import (
	"sort"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

type partition = expressions.WindowPartition

// NthValue is nth_value, which the optimizer puts in the place of first.
var NthValue = &function.Definition{
	Name: "nth_value", Signature: "(value T, n const int, ignore_nulls const boolean = false) T", Traits: function.TakesIgnoreNulls,
	Doc:      "The value in the nth row of the frame, from 1. With IGNORE NULLS, rows in which it is NULL do not count.",
	Examples: [][2]string{{"nth_value(id, 2) OVER (ORDER BY id) FROM range(3)", "NULL\n1\n1"}},
	Settle:   settleOffset, Window: nthValue,
	Print: func(p *expressions.Printer, name string, args function.Args) {
		if hiding("")(p, name, args); !p.IsPlan() && ignoresNulls(args) {
			p.Text(" ignore nulls")
		}
	},
	Check: func(args function.Args) *expressions.Mismatch { return checkPositive("offset", args[1]) },
}

// A rank ignores its arguments, and takes its window's order.
var windows = []*function.Definition{
	{
		Name: "row_number", Signature: "() int",
		Doc:      "The position of the row in its partition, from 1.",
		Examples: [][2]string{{"row_number() OVER (ORDER BY id) FROM range(2)", "1\n2"}},
		Build:    bare[expressions.RowNumber],
	},
	{
		Name: "rank", Signature: "(ignored any...) int",
		Doc:      "1 more than the number of rows that come before the row and do not tie with it.",
		Examples: [][2]string{{"rank() OVER (ORDER BY n) FROM VALUES (5), (5), (9) t(n)", "1\n1\n3"}},
		Build:    bare[expressions.Rank],
	},
	{
		Name: "dense_rank", Signature: "(ignored any...) int",
		Doc:      "As rank, but without gaps after ties.",
		Examples: [][2]string{{"dense_rank() OVER (ORDER BY n) FROM VALUES (5), (5), (9) t(n)", "1\n1\n2"}},
		Build:    bare[expressions.DenseRank],
	},
	{
		Name: "percent_rank", Signature: "(ignored any...) double",
		Doc:      "The rank, scaled to run from 0 to 1.",
		Examples: [][2]string{{"percent_rank() OVER (ORDER BY id) FROM range(3)", "0.0\n0.5\n1.0"}},
		Build:    bare[expressions.PercentRank],
	},
	{
		Name: "cume_dist", Signature: "() double", Nulls: function.NeverNull, Traits: function.ReadsPartitionSize,
		Doc:      "The share of the partition's rows that come before the row or tie with it.",
		Examples: [][2]string{{"cume_dist() OVER (ORDER BY id) FROM range(2)", "0.5\n1.0"}},
		Frame:    func(function.Args) *expressions.WindowFrame { return expressions.RunningFrame(expressions.RangeFrame) },
		Window: func(*compiler, function.Args) expressions.PartitionEvaluator {
			return func(p *partition) (expressions.RowEvaluator, error) {
				return func(i int) (any, error) { return float64(p.Peers(i).End) / float64(len(p.Rows)), nil }, nil
			}
		},
	},
	{
		Name: "ntile", Signature: "(buckets const int = 1) int", Nulls: function.NeverNull, Traits: function.ReadsPartitionSize,
		Doc:      "The row's bucket, from 1, when the partition is cut into so many. The first buckets take the rows left over.",
		Examples: [][2]string{{"ntile(2) OVER (ORDER BY id) FROM range(3)", "1\n1\n2"}},
		Frame:    func(function.Args) *expressions.WindowFrame { return expressions.RunningFrame(expressions.RowFrame) },
		Inputs:   asGiven, Window: ntile,
		Check: func(args function.Args) *expressions.Mismatch {
			if args[0].DataType() != types.Integer {
				return expressions.UnexpectedInput(0, types.Integer, args[0])
			}
			return checkPositive("number of buckets", args[0])
		},
	},
	neighbor("lag", "before", "NULL\n0\n1", backwards),
	neighbor("lead", "after", "1\n2\nNULL", func(offset expression) expression { return offset }),
	NthValue,
}

var settleOffset = ignoringNulls("INVALID_PARAMETER_VALUE.BOOLEAN")

func bare[N any, P interface {
	*N
	expression
}](function.Args, expressions.Env) (expression, error) {
	return P(new(N)), nil
}

// intOf returns the value of a constant int, with 0 for NULL.
func intOf(arg expression) int {
	n, _ := constant(arg).(int32)
	return int(n)
}

func checkPositive(name string, arg expression) *expressions.Mismatch {
	return checkAtLeast(name, expressions.Lit(intOf(arg)), 1)
}

func ntile(_ *compiler, args function.Args) expressions.PartitionEvaluator {
	buckets := intOf(args[0])
	return func(p *partition) (expressions.RowEvaluator, error) {
		size, larger := len(p.Rows)/buckets, len(p.Rows)%buckets
		return func(i int) (any, error) {
			if i < larger*(size+1) {
				return int32(i/(size+1) + 1), nil
			}
			return int32((i-larger)/size + 1), nil
		}, nil
	}
}

// neighbor defines lag or lead. The func turns the offset into the distance of a frame, which plans show.
func neighbor(name, side, example string, distance func(offset expression) expression) *function.Definition {
	return &function.Definition{
		Name: name, Signature: "(value T, offset const int = 1, fallback any = NULL, ignore_nulls const boolean = false) T",
		Doc: "The value so many rows " + side + " the row, or the fallback if there is no such row. " +
			"With IGNORE NULLS, rows in which it is NULL do not count.",
		Examples: [][2]string{{name + "(id) OVER (ORDER BY id) FROM range(3)", example}},
		Traits:   function.TakesIgnoreNulls, Settle: settleOffset,
		Inputs: func(args function.Args) []types.Expected {
			return []types.Expected{types.Any, types.Integer, types.OneOf{args[0].DataType(), types.Null}}
		},
		Nullable: func(args function.Args) bool { return expressions.Nullable(args[0]) || expressions.Nullable(args[2]) },
		Frame: func(args function.Args) *expressions.WindowFrame {
			return &expressions.WindowFrame{Lower: distance(args[1]), Upper: distance(args[1])}
		},
		Print: func(p *expressions.Printer, name string, args function.Args) {
			if p.IsPlan() {
				p.Call(name, args[0], distance(args[1]), args[2])
			} else {
				p.Call(name, args[:3]...)
			}
		},
		Window: func(c *compiler, args function.Args) expressions.PartitionEvaluator {
			return atDistance(c, args, intOf(distance(args[1])))
		},
	}
}

func backwards(offset expression) expression {
	negated := expressions.NewUnaryMinus(offset)
	if expressions.Resolved(negated) && expressions.Foldable(negated) {
		if folded, err := expressions.Fold(negated, expressions.Env{}); err == nil {
			return folded
		}
	}
	return negated
}

func atDistance(c *compiler, args function.Args, distance int) expressions.PartitionEvaluator {
	value, fallback := c.Compile(args[0]), c.Compile(args[2])
	return func(p *partition) (expressions.RowEvaluator, error) {
		counted, err := countedRows(p, value, ignoresNulls(args) && distance != 0)
		return func(i int) (any, error) {
			at := sort.SearchInts(counted, i) + distance
			if distance > 0 {
				at = sort.SearchInts(counted, i+1) + distance - 1
			}
			if at < 0 || at >= len(counted) {
				return fallback(p.Rows[i])
			}
			return value(p.Rows[counted[at]])
		}, err
	}
}

func nthValue(c *compiler, args function.Args) expressions.PartitionEvaluator {
	value, n := c.Compile(args[0]), intOf(args[1])
	return func(p *partition) (expressions.RowEvaluator, error) {
		counted, err := countedRows(p, value, ignoresNulls(args))
		return func(i int) (any, error) {
			frame, err := p.Frame(i)
			at := sort.SearchInts(counted, frame.Start) + n - 1
			if err != nil || at >= len(counted) || counted[at] >= frame.End {
				return nil, err
			}
			return value(p.Rows[counted[at]])
		}, err
	}
}

// countedRows returns the positions of all rows or, with skipNulls, of those in which value is not NULL.
func countedRows(p *partition, value expressions.Evaluator, skipNulls bool) ([]int, error) {
	positions := make([]int, 0, len(p.Rows))
	for i, input := range p.Rows {
		if skipNulls {
			v, err := value(input)
			if err != nil {
				return nil, err
			}
			if v == nil {
				continue
			}
		}
		positions = append(positions, i)
	}
	return positions, nil
}
