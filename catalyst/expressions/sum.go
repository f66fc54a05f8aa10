package expressions

import (
	"cmp"
	"math"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// Sum adds numbers or intervals. It is NULL when there are none.
type Sum struct {
	Node
	Child Expression
	// Try makes an overflow give NULL.
	Try bool
}

// NewSum returns sum(child).
func NewSum(child Expression) *Sum { return &Sum{Child: child} }

// PrettyName is "sum" or "try_sum".
func (e *Sum) PrettyName() string {
	if e.Try {
		return "try_sum"
	}
	return "sum"
}

// Nullable is true, since the group may be empty.
func (*Sum) Nullable() bool { return true }

// InputTypes is a number or an interval.
func (*Sum) InputTypes() []types.Expected { return []types.Expected{types.NumericOrInterval} }

// DataType is the widest type of the child's kind. A decimal gains ten digits.
func (e *Sum) DataType() types.DataType {
	t := e.Child.DataType()
	switch decimal, isDecimal := t.(types.DecimalType); {
	case isDecimal:
		return types.Bounded(decimal.Precision+10, decimal.Scale)
	case types.IsIntegral(t):
		return types.Long
	case types.IsInterval(t):
		return t
	}
	return types.Double
}

// Buffer has a second field where, in Spark, a NULL sum may also mark an overflow.
func (e *Sum) Buffer() []types.StructField {
	buffer := []types.StructField{bufferField("sum", e.DataType())}
	if t := e.DataType(); types.IsDecimal(t) || e.Try && t != types.Double {
		buffer = append(buffer, types.StructField{Name: "isEmpty", Type: types.Boolean})
	}
	return buffer
}

// Aggregator starts from zero at the first value.
func (e *Sum) Aggregator(c *Compiler) Aggregator {
	t, width := e.DataType(), len(e.Buffer())
	plus, started := accumulator(t, e.Try), Row{types.Zero(t), false}[:width]
	isEmpty := func(buffer Row) bool { return buffer[0] == nil && buffer[width-1] != false }
	add := func(buffer Row, value any) (err error) {
		if isEmpty(buffer) {
			copy(buffer, started)
		}
		buffer[0], err = plus(buffer[0], value)
		return sqlerr.Locate(err, e)
	}
	return Aggregator{
		Init:   startingAt(Row{nil, true}[:width]...),
		Update: onValue(c, e.Child, add),
		Merge: func(buffer, other Row) error {
			if isEmpty(other) {
				return nil
			}
			return add(buffer, other[0])
		},
		Result: func(buffer Row) (any, error) { return overflowing(buffer[0], checkTotal(buffer[0], t), e.Try, e) },
		Exact:  t != types.Double,
	}
}

// overflowing returns a result unless it has overflowed, which with try gives NULL.
func overflowing(result any, overflow error, try bool, node Expression) (any, error) {
	if overflow != nil && try {
		return nil, nil
	}
	return located(result, overflow, node)
}

// checkTotal fails for a decimal total that has outgrown its type.
func checkTotal(total any, t types.DataType) error {
	if d, ok := total.(types.Decimal); ok && d.Precision() > types.DecimalFor(t).Precision {
		return sqlerr.New("ARITHMETIC_OVERFLOW", "the sum %s overflows %s", d, t)
	}
	return nil
}

// accumulator returns the addition of a value to a total of type t. A decimal total may outgrow its
// type on the way. With try, an overflow makes the total NULL for good.
func accumulator(t types.DataType, try bool) func(total, value any) (any, error) {
	switch {
	case try:
		plus := accumulator(t, false)
		return func(total, v any) (any, error) {
			if total == nil || v == nil {
				return nil, nil
			}
			sum, err := plus(total, v)
			return overflowing(sum, err, try, nil)
		}
	case types.IsDecimal(t):
		return func(total, v any) (any, error) { return total.(types.Decimal).Add(v.(types.Decimal)), nil }
	case t == types.Double:
		return func(total, v any) (any, error) { return total.(float64) + types.Float64(v), nil }
	}
	return addition.on(t, "+")
}

// overflowTest returns a test of whether f, given some of the rows in some order, may overflow on the
// way. It is nil for a function that cannot.
func overflowTest(c *Compiler, f AggregateFunction) func(rows []Row) bool {
	if !match.Is[*Sum](f) && !match.Is[*Average](f) {
		return nil
	}
	t := f.Buffer()[0].Type
	if types.IsDecimal(t) || t == types.Double {
		return nil
	}
	eval := c.Compile(treenode.Children[Expression](f)[0])
	limit := math.Ldexp(1, 8*t.DefaultSize()-2) // half the range, to allow for rounding
	return func(rows []Row) bool {
		magnitude := 0.0
		for _, row := range rows {
			if v, err := eval(row); err != nil {
				return true
			} else if v != nil {
				magnitude += math.Abs(types.Float64(v))
			}
		}
		return magnitude >= limit
	}
}

// Average is the mean of numbers or intervals. It is NULL when there are none.
type Average struct {
	Node
	Child Expression
	// Try makes an overflow give NULL.
	Try bool
}

// NewAverage returns avg(child).
func NewAverage(child Expression) *Average { return &Average{Child: child} }

// PrettyName is "avg", "mean" or "try_avg".
func (e *Average) PrettyName() string {
	if e.Try {
		return "try_avg"
	}
	return CalledAs(e, "avg")
}

// Nullable is true, since the group may be empty.
func (*Average) Nullable() bool { return true }

// InputTypes is a number or an interval.
func (*Average) InputTypes() []types.Expected { return []types.Expected{types.NumericOrInterval} }

// DataType is double, unless the child is an interval or a decimal, which gains four digits of fraction.
func (e *Average) DataType() types.DataType {
	switch t := e.Child.DataType().(type) {
	case types.DecimalType:
		return types.Bounded(t.Precision+4, t.Scale+4)
	case types.YearMonthIntervalType:
		return types.YearMonthInterval
	case types.DayTimeIntervalType:
		return types.DayTimeInterval
	}
	return types.Double
}

// Buffer is the sum and the count.
func (e *Average) Buffer() []types.StructField {
	total := e.DataType()
	if types.IsDecimal(total) {
		total = NewSum(e.Child).DataType()
	}
	return []types.StructField{bufferField("sum", total), bufferField("count", types.Long)}
}

// Aggregator divides only at the end.
func (e *Average) Aggregator(c *Compiler) Aggregator {
	total := e.Buffer()[0].Type
	plus := accumulator(total, e.Try)
	add := func(buffer Row, sum any, count int64) (err error) {
		buffer[0], err = plus(buffer[0], sum)
		buffer[1] = buffer[1].(int64) + count
		return sqlerr.Locate(err, e)
	}
	return Aggregator{
		Init:   startingAt(types.Zero(total), int64(0)),
		Update: onValue(c, e.Child, func(buffer Row, v any) error { return add(buffer, v, 1) }),
		Merge:  func(buffer, other Row) error { return add(buffer, other[0], other[1].(int64)) },
		Result: func(buffer Row) (any, error) {
			mean, err := e.mean(buffer[0], buffer[1].(int64))
			return overflowing(mean, cmp.Or(checkTotal(buffer[0], total), err), e.Try, e)
		},
		Exact: total != types.Double,
	}
}

func (e *Average) mean(sum any, count int64) (any, error) {
	if count == 0 || sum == nil {
		return nil, nil
	}
	switch sum := sum.(type) {
	case float64:
		return sum / float64(count), nil
	case types.Decimal:
		t := types.DecimalFor(e.DataType())
		return sum.Quo(types.NewDecimal(count, 0), t.Scale, types.HalfUp).Fit(t)
	}
	units, _ := types.NewDecimal(types.Int64(sum), 0).Quo(types.NewDecimal(count, 0), 0, types.HalfUp).Int64()
	interval, _ := types.FromInt64(units, e.DataType())
	return interval, nil
}
