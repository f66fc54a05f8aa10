package aggregates

import (
	"math"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

var spreads = []*function.Definition{
	{
		Name: "var_pop", Signature: "(x double) double",
		Doc:        "The variance of a population.",
		Examples:   [][2]string{{"var_pop(id) FROM range(5)", "2.0"}},
		Buffer:     varianceBuffer,
		Aggregator: statistic(func(m *moments) any { return variance(m.m2, m.n) }),
	},
	{
		Name: "var_samp", Aliases: []string{"variance"}, Signature: "(x double) double",
		Doc:        "The variance of a sample. It is NULL for fewer than two values.",
		Examples:   [][2]string{{"var_samp(id) FROM range(5)", "2.5"}},
		Buffer:     varianceBuffer,
		Aggregator: statistic(func(m *moments) any { return variance(m.m2, m.n-1) }),
	},
	{
		Name: "stddev_pop", Signature: "(x double) double",
		Doc:        "The standard deviation of a population.",
		Examples:   [][2]string{{"stddev_pop(id) FROM range(7)", "2.0"}},
		Buffer:     varianceBuffer,
		Aggregator: statistic(func(m *moments) any { return onlyIf(m.n > 0, math.Sqrt(m.m2/m.n)) }),
	},
	{
		Name: "stddev_samp", Aliases: []string{"stddev", "std"}, Signature: "(x double) double",
		Doc:        "The standard deviation of a sample. It is NULL for fewer than two values.",
		Examples:   [][2]string{{"stddev_samp(id) FROM range(3)", "1.0"}},
		Buffer:     varianceBuffer,
		Aggregator: statistic(func(m *moments) any { return onlyIf(m.n > 1, math.Sqrt(m.m2/(m.n-1))) }),
	},
	{
		Name: "skewness", Signature: "(x double) double",
		Doc:        "How far a population leans to one side of its mean. It is NULL if all values are equal.",
		Examples:   [][2]string{{"round(skewness(n), 3) FROM VALUES (0), (0), (3) t(n)", "0.707"}},
		Buffer:     doubles("n", "avg", "m2", "m3"),
		Aggregator: statistic(func(m *moments) any { return onlyIf(m.m2 != 0, math.Sqrt(m.n)*m.m3/math.Sqrt(m.m2*m.m2*m.m2)) }),
	},
	{
		Name: "kurtosis", Signature: "(x double) double",
		Doc:        "How much heavier a population's tails are than a normal one's. It is NULL if all values are equal.",
		Examples:   [][2]string{{"kurtosis(id) FROM range(2)", "-2.0"}},
		Buffer:     doubles("n", "avg", "m2", "m3", "m4"),
		Aggregator: statistic(func(m *moments) any { return onlyIf(m.m2 != 0, m.n*m.m4/(m.m2*m.m2)-3) }),
	},
}

var varianceBuffer = doubles("n", "avg", "m2")

// variance divides a sum of products by its degrees of freedom, if there are any.
func variance(sum, degrees float64) any { return onlyIf(degrees > 0, sum/degrees) }

func onlyIf(defined bool, x float64) any {
	if !defined {
		return nil
	}
	return x
}

// moments holds the count, the mean, and the sums of the second, third and fourth powers of the distances
// from the mean. They are kept up in one pass by Welford's method, as Pébay extends it to higher powers.
type moments struct{ n, mean, m2, m3, m4 float64 }

func (m *moments) Fields() []*float64 { return []*float64{&m.n, &m.mean, &m.m2, &m.m3, &m.m4} }

func (m *moments) Add(x, _ float64) {
	m.n++
	d := x - m.mean
	step := d / m.n
	m.mean += step
	m.m2 += times(d, d-step)
	m.m3 = m.m3 - times(3*step, m.m2) + times(d, times(d, d)-times(step, step))
	m.m4 = m.m4 - times(4*step, m.m3) - times(6*(step*step), m.m2) + times(d, times(d, d*d)-times(step, step*step))
}

func (m *moments) Merge(o *moments) {
	a, b, d := m.n, o.n, o.mean-m.mean
	step := d / (a + b)
	*m = moments{
		n: a + b, mean: m.mean + times(step, b),
		m2: m.m2 + o.m2 + times(d*step*a, b),
		m3: m.m3 + o.m3 + times(step*step*d*a*b, a-b) + times(3*step, times(a, o.m2)-times(b, m.m2)),
		m4: m.m4 + o.m4 + times(step*step*step*d*a*b, times(a, a)-times(a, b)+times(b, b)) +
			times(6*step*step, times(a*a, o.m2)+times(b*b, m.m2)) + times(4*step, times(a, o.m3)-times(b, m.m3)),
	}
}

// times is a product that the compiler may not fuse with an addition, which would change the last digit.
func times(a, b float64) float64 { return float64(a * b) }

// sums is a pointer to the state S of a statistic, whose first field is the count. A buffer holds as many of
// the fields as its function needs, so no field may depend on a later one.
type sums[S any] interface {
	*S
	Fields() []*float64
	// Add takes the first and the last argument of a row.
	Add(first, last float64)
	Merge(later *S)
}

func doubles(names ...string) func(function.Args) []types.StructField {
	return func(function.Args) []types.StructField {
		fields := make([]types.StructField, len(names))
		for i, name := range names {
			fields[i] = types.StructField{Name: name, Type: types.Double}
		}
		return fields
	}
}

// statistic returns the Aggregator of a function of doubles, which skips the rows in which one is NULL.
// The result may be an error.
func statistic[S any, P sums[S]](result func(P) any) func(*compiler, function.Args) expressions.Aggregator {
	return func(c *compiler, args function.Args) expressions.Aggregator {
		state, later := P(new(S)), P(new(S))
		own, others := state.Fields(), later.Fields()
		add := expressions.TryLiftN(c, args, func(v []any) (bool, error) {
			state.Add(v[0].(float64), v[len(v)-1].(float64))
			return true, nil
		})
		return expressions.Aggregator{
			Init: func(buffer row) {
				for i := range buffer {
					buffer[i] = 0.0
				}
			},
			Update: func(buffer, input row) error {
				load(own, buffer)
				_, err := add(input)
				store(buffer, own)
				return err
			},
			Merge: func(buffer, other row) error {
				load(own, buffer)
				if load(others, other); *own[0]+*others[0] > 0 {
					state.Merge(later)
					store(buffer, own)
				}
				return nil
			},
			Result: func(buffer row) (any, error) {
				load(own, buffer)
				value := result(state)
				if err, failed := value.(error); failed {
					return nil, err
				}
				return value, nil
			},
		}
	}
}

func load(fields []*float64, buffer row) {
	for i, value := range buffer {
		*fields[i] = value.(float64)
	}
}

func store(buffer row, fields []*float64) {
	for i := range buffer {
		buffer[i] = *fields[i]
	}
}
