package expressions

import (
	"math"

	"github.com/treekit/treekit/catalyst/types"
)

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
