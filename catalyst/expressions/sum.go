package expressions

import (
	"cmp"
	"math"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// Count is the number of rows in which no argument is NULL.
type Count struct {
	Node
	Args []Expression
}

// NewCount returns count(args).
func NewCount(args ...Expression) *Count { return &Count{Args: args} }

// PrettyName is "count".
func (*Count) PrettyName() string { return "count" }

// DataType is bigint.
func (*Count) DataType() types.DataType { return types.Long }

// Nullable is false.
func (*Count) Nullable() bool { return false }

// Buffer is the count.
func (*Count) Buffer() []types.StructField {
	return []types.StructField{{Name: "count", Type: types.Long}}
}

// Aggregator counts rows, and adds counts.
func (e *Count) Aggregator(c *Compiler) Aggregator {
	counts := TryLiftN(c, e.Args, func([]any) (bool, error) { return true, nil })
	return Aggregator{
		Init: startingAt(int64(0)),
		Update: func(buffer, input Row) error {
			v, err := counts(input)
			if v != nil {
				buffer[0] = buffer[0].(int64) + 1
			}
			return err
		},
		Merge: func(buffer, other Row) error {
			buffer[0] = buffer[0].(int64) + other[0].(int64)
			return nil
		},
		Result: firstField,
		Exact:  true,
	}
}

// CountIf is the number of rows in which a condition is true.
type CountIf struct {
	Node
	Child Expression
}

// NewCountIf returns count_if(condition).
func NewCountIf(condition Expression) *CountIf { return &CountIf{Child: condition} }

func (e *CountIf) count() *Count {
	return NewCount(NewWith(e.Child, func(ref Expression) Expression {
		return NewIf(NewEqualTo(ref, Lit(false)), Null(types.Boolean), ref)
	}))
}

// PrettyName is "count_if".
func (*CountIf) PrettyName() string { return "count_if" }

// DataType is bigint.
func (*CountIf) DataType() types.DataType { return types.Long }

// InputTypes is boolean.
func (*CountIf) InputTypes() []types.Expected { return []types.Expected{types.Boolean} }

// Replacement counts the condition, with false made NULL.
func (e *CountIf) Replacement() Expression { return e.count() }

// Buffer is that of the replacement.
func (e *CountIf) Buffer() []types.StructField { return e.count().Buffer() }

// Aggregator is that of the replacement.
func (e *CountIf) Aggregator(c *Compiler) Aggregator { return e.count().Aggregator(c) }

// Sum adds numbers or intervals. It is NULL when there are none.
type Sum struct {
	Node
	Child Expression
}

// NewSum returns sum(child).
func NewSum(child Expression) *Sum { return &Sum{Child: child} }

// PrettyName is "sum".
func (*Sum) PrettyName() string { return "sum" }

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

// Buffer has a second field for decimals, because Spark's own marks an overflow by a NULL sum.
func (e *Sum) Buffer() []types.StructField {
	buffer := []types.StructField{bufferField("sum", e.DataType())}
	if types.IsDecimal(e.DataType()) {
		buffer = append(buffer, types.StructField{Name: "isEmpty", Type: types.Boolean})
	}
	return buffer
}

// Aggregator fails on overflow.
func (e *Sum) Aggregator(c *Compiler) Aggregator {
	t := e.DataType()
	plus, zero := accumulator(t), types.Zero(t)
	add := func(buffer Row, value any) (err error) {
		if buffer[0] == nil {
			copy(buffer, Row{zero, false}[:len(e.Buffer())])
		}
		buffer[0], err = plus(buffer[0], value)
		return sqlerr.Locate(err, e)
	}
	return Aggregator{
		Init:   startingAt(Row{nil, true}[:len(e.Buffer())]...),
		Update: onValue(c, e.Child, add),
		Merge:  onFirstField(add),
		Result: func(buffer Row) (any, error) { return located(buffer[0], checkTotal(buffer[0], t), e) },
		Exact:  t != types.Double,
	}
}

// checkTotal fails for a decimal total that has outgrown its type.
func checkTotal(total any, t types.DataType) error {
	if d, ok := total.(types.Decimal); ok && d.Precision() > types.DecimalFor(t).Precision {
		return sqlerr.New("ARITHMETIC_OVERFLOW", "the sum %s overflows %s", d, t)
	}
	return nil
}

// accumulator returns the addition of a value to a total of type t. A decimal total may outgrow its
// type on the way.
func accumulator(t types.DataType) func(total, value any) (any, error) {
	switch {
	case types.IsDecimal(t):
		return func(total, v any) (any, error) { return total.(types.Decimal).Add(v.(types.Decimal)), nil }
	case t == types.Double:
		return func(total, v any) (any, error) { return total.(float64) + types.Float64(v), nil }
	}
	return addition.on(t, "+")
}

// Average is the mean of numbers or intervals. It is NULL when there are none.
type Average struct {
	Node
	Child Expression
}

// NewAverage returns avg(child).
func NewAverage(child Expression) *Average { return &Average{Child: child} }

// PrettyName is "avg" or "mean".
func (e *Average) PrettyName() string { return CalledAs(e, "avg") }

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
	plus := accumulator(total)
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
			return located(mean, cmp.Or(checkTotal(buffer[0], total), err), e)
		},
		Exact: total != types.Double,
	}
}

func (e *Average) mean(sum any, count int64) (any, error) {
	if count == 0 {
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

// centralMoment is the mixin of the aggregates that measure spread. Its buffer is that of Welford's
// algorithm: the count, the mean, and the sum of squared distances from the mean.
type centralMoment struct {
	Node
	Child Expression
}

func (*centralMoment) DataType() types.DataType     { return types.Double }
func (*centralMoment) Nullable() bool               { return true }
func (*centralMoment) InputTypes() []types.Expected { return []types.Expected{types.Double} }

func (*centralMoment) Buffer() []types.StructField {
	return []types.StructField{{Name: "n", Type: types.Double}, {Name: "avg", Type: types.Double}, {Name: "m2", Type: types.Double}}
}

// aggregator divides by the count less the correction, which is 1 for a sample, and applies finish.
// The conversions to float64 stop the compiler from fusing operations, which would change last digits.
func (e *centralMoment) aggregator(c *Compiler, correction float64, finish func(variance float64) float64) Aggregator {
	read := func(buffer Row) (n, mean, m2 float64) {
		return buffer[0].(float64), buffer[1].(float64), buffer[2].(float64)
	}
	return Aggregator{
		Init: startingAt(0.0, 0.0, 0.0),
		Update: onValue(c, e.Child, func(buffer Row, v any) error {
			n, mean, m2 := read(buffer)
			distance := v.(float64) - mean
			step := distance / (n + 1)
			buffer[0], buffer[1], buffer[2] = n+1, mean+step, m2+float64(distance*(distance-step))
			return nil
		}),
		Merge: func(buffer, other Row) error {
			n, mean, m2 := read(buffer)
			otherN, otherMean, otherM2 := read(other)
			if n+otherN > 0 {
				distance := otherMean - mean
				step := distance / (n + otherN)
				buffer[0], buffer[1], buffer[2] = n+otherN, mean+float64(step*otherN), m2+otherM2+float64(distance*step*n*otherN)
			}
			return nil
		},
		Result: func(buffer Row) (any, error) {
			if n, _, m2 := read(buffer); n > correction {
				return finish(m2 / (n - correction)), nil
			}
			return nil, nil
		},
	}
}

func unchanged(variance float64) float64 { return variance }

// VarianceSamp is the variance of a sample.
type VarianceSamp struct{ centralMoment }

// NewVarianceSamp returns var_samp(child).
func NewVarianceSamp(child Expression) *VarianceSamp {
	return &VarianceSamp{centralMoment{Child: child}}
}

// PrettyName is the name by which it was called.
func (e *VarianceSamp) PrettyName() string { return CalledAs(e, "var_samp") }

// Aggregator gives NULL for fewer than two values.
func (e *VarianceSamp) Aggregator(c *Compiler) Aggregator { return e.aggregator(c, 1, unchanged) }

// VariancePop is the variance of a population.
type VariancePop struct{ centralMoment }

// NewVariancePop returns var_pop(child).
func NewVariancePop(child Expression) *VariancePop { return &VariancePop{centralMoment{Child: child}} }

// PrettyName is "var_pop".
func (*VariancePop) PrettyName() string { return "var_pop" }

// Aggregator gives NULL for no values.
func (e *VariancePop) Aggregator(c *Compiler) Aggregator { return e.aggregator(c, 0, unchanged) }

// StddevSamp is the standard deviation of a sample.
type StddevSamp struct{ centralMoment }

// NewStddevSamp returns stddev_samp(child).
func NewStddevSamp(child Expression) *StddevSamp { return &StddevSamp{centralMoment{Child: child}} }

// PrettyName is the name by which it was called.
func (e *StddevSamp) PrettyName() string { return CalledAs(e, "stddev_samp") }

// Aggregator gives NULL for fewer than two values.
func (e *StddevSamp) Aggregator(c *Compiler) Aggregator { return e.aggregator(c, 1, math.Sqrt) }

// StddevPop is the standard deviation of a population.
type StddevPop struct{ centralMoment }

// NewStddevPop returns stddev_pop(child).
func NewStddevPop(child Expression) *StddevPop { return &StddevPop{centralMoment{Child: child}} }

// PrettyName is "stddev_pop".
func (*StddevPop) PrettyName() string { return "stddev_pop" }

// Aggregator gives NULL for no values.
func (e *StddevPop) Aggregator(c *Compiler) Aggregator { return e.aggregator(c, 0, math.Sqrt) }
