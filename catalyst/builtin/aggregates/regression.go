package aggregates

import (
	"math"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// The aggregates of this file read the rows in which neither of their two arguments is NULL.
var regressions = []*function.Definition{
	{
		Name: "covar_pop", Signature: "(x double, y double) double",
		Doc:        "The covariance of a population of pairs.",
		Examples:   [][2]string{{"covar_pop(id, -id) FROM range(5)", "-2.0"}},
		Buffer:     covarianceBuffer,
		Aggregator: statistic(func(p *pairs) any { return variance(p.xy, p.n) }),
	},
	{
		Name: "covar_samp", Signature: "(x double, y double) double",
		Doc:        "The covariance of a sample of pairs.",
		Examples:   [][2]string{{"covar_samp(id, -id) FROM range(5)", "-2.5"}},
		Buffer:     covarianceBuffer,
		Aggregator: statistic(func(p *pairs) any { return variance(p.xy, p.n-1) }),
	},
	{
		Name: "corr", Signature: "(x double, y double) double",
		Doc:      "Pearson's correlation of pairs. It fails if there are several and one side never varies.",
		Examples: [][2]string{{"corr(id, -id) FROM range(5)", "-1.0"}},
		Buffer:   correlationBuffer,
		Aggregator: statistic(func(p *pairs) any {
			if p.n > 1 && p.xx*p.yy == 0 {
				return sqlerr.New("DIVIDE_BY_ZERO", "corr has no value for an argument that never varies")
			}
			return onlyIf(p.n > 1, p.correlation())
		}),
	},
	{
		Name: "regr_count", Signature: "(y numeric, x numeric) bigint", Traits: function.Aggregate,
		Doc:      "The number of pairs without a NULL.",
		Examples: [][2]string{{"regr_count(y, x) FROM VALUES (3, 1), (NULL, 2) t(y, x)", "1"}},
		Replace:  func(args function.Args, _ expressions.Env) expression { return expressions.NewCount(args...) },
	},
	{
		Name: "regr_avgx", Signature: "(y numeric, x numeric) double", Traits: function.Aggregate,
		Doc:      "The mean of x over the pairs without a NULL. That of decimals is a decimal.",
		Examples: [][2]string{{"regr_avgx(y, x) FROM VALUES (3, 1), (NULL, 2) t(y, x)", "1.0"}},
		Type:     func(args function.Args) types.DataType { return meanOfPairs(args, 1).DataType() },
		Replace:  func(args function.Args, _ expressions.Env) expression { return meanOfPairs(args, 1) },
	},
	{
		Name: "regr_avgy", Signature: "(y numeric, x numeric) double", Traits: function.Aggregate,
		Doc:      "The mean of y over the pairs without a NULL. That of decimals is a decimal.",
		Examples: [][2]string{{"regr_avgy(y, x) FROM VALUES (3, 1), (5, NULL) t(y, x)", "3.0"}},
		Type:     func(args function.Args) types.DataType { return meanOfPairs(args, 0).DataType() },
		Replace:  func(args function.Args, _ expressions.Env) expression { return meanOfPairs(args, 0) },
	},
	{
		Name: "regr_sxx", Signature: "(y double, x double) double", Traits: function.Aggregate,
		Doc:      "The sum of the squared distances of x from its mean.",
		Examples: [][2]string{{"regr_sxx(2 * id, id) FROM range(5)", "10.0"}},
		Replace:  squaresOfPairs(1),
	},
	{
		Name: "regr_syy", Signature: "(y double, x double) double", Traits: function.Aggregate,
		Doc:      "The sum of the squared distances of y from its mean.",
		Examples: [][2]string{{"regr_syy(2 * id, id) FROM range(5)", "40.0"}},
		Replace:  squaresOfPairs(0),
	},
	{
		Name: "regr_sxy", Signature: "(y double, x double) double",
		Doc:        "The sum of the products of the distances of x and y from their means.",
		Examples:   [][2]string{{"regr_sxy(2 * id, id) FROM range(5)", "20.0"}},
		Buffer:     covarianceBuffer,
		Aggregator: statistic(func(p *pairs) any { return onlyIf(p.n > 0, p.xy) }),
	},
	{
		Name: "regr_slope", Signature: "(y double, x double) double",
		Doc:        "The slope of the least-squares line through the points (x, y).",
		Examples:   [][2]string{{"regr_slope(2 * id + 7, id) FROM range(5)", "2.0"}},
		Buffer:     lineBuffer,
		Aggregator: statistic(func(l *line) any { return onlyIf(l.x.m2 != 0, l.slope()) }),
	},
	{
		Name: "regr_intercept", Signature: "(y double, x double) double",
		Doc:        "The height at x = 0 of the least-squares line through the points (x, y).",
		Examples:   [][2]string{{"regr_intercept(2 * id + 7, id) FROM range(5)", "7.0"}},
		Buffer:     lineBuffer,
		Aggregator: statistic(func(l *line) any { return onlyIf(l.x.m2 != 0, l.points.meanY-times(l.slope(), l.points.meanX)) }),
	},
	{
		Name: "regr_r2", Signature: "(y double, x double) double",
		Doc:      "The share of the variance of y that the least-squares line explains.",
		Examples: [][2]string{{"regr_r2(2 * id + 7, id) FROM range(5)", "1.0"}},
		Buffer:   correlationBuffer,
		Aggregator: statistic(func(p *pairs) any {
			// The first argument is y, so xx holds its squares. A level line explains all of a constant.
			if p.xx == 0 {
				return onlyIf(p.yy != 0, 1)
			}
			return onlyIf(p.yy != 0, p.correlation()*p.correlation())
		}),
	},
}

var (
	covarianceBuffer  = doubles("n", "xAvg", "yAvg", "ck")
	correlationBuffer = doubles("n", "xAvg", "yAvg", "ck", "xMk", "yMk")
	lineBuffer        = doubles("n", "xAvg", "yAvg", "ck", "n", "avg", "m2")
)

func meanOfPairs(args function.Args, side int) expression {
	whole := expressions.NewAnd(expressions.NewIsNotNull(args[0]), expressions.NewIsNotNull(args[1]))
	return expressions.NewAverage(expressions.NewIf(whole, args[side], expressions.Null(args[side].DataType())))
}

// squares is the sum of the squared distances from the mean. No query can call it.
var squares = &function.Definition{
	Name: "regrreplacement", Signature: "(x double) double",
	Buffer: varianceBuffer, Aggregator: statistic(func(m *moments) any { return onlyIf(m.n > 0, m.m2) }),
}

func squaresOfPairs(side int) func(function.Args, expressions.Env) expression {
	return func(args function.Args, env expressions.Env) expression {
		broken := expressions.NewOr(expressions.NewIsNull(args[0]), expressions.NewIsNull(args[1]))
		return squares.Of(env, expressions.NewIf(broken, expressions.Null(types.Double), args[side]))
	}
}

// pairs holds the count, the two means, and the sums of the products of the distances from them.
type pairs struct{ n, meanX, meanY, xy, xx, yy float64 }

func (p *pairs) Fields() []*float64 { return []*float64{&p.n, &p.meanX, &p.meanY, &p.xy, &p.xx, &p.yy} }

func (p *pairs) correlation() float64 { return p.xy / math.Sqrt(p.xx*p.yy) }

func (p *pairs) Add(x, y float64) {
	p.n++
	dx, dy := x-p.meanX, y-p.meanY
	p.meanX += dx / p.n
	p.meanY += dy / p.n
	p.xy += times(dx, y-p.meanY)
	p.xx += times(dx, x-p.meanX)
	p.yy += times(dy, y-p.meanY)
}

func (p *pairs) Merge(o *pairs) {
	n, dx, dy := p.n+o.n, o.meanX-p.meanX, o.meanY-p.meanY
	between := func(a, b float64) float64 { return times(a*(b/n)*p.n, o.n) }
	*p = pairs{
		n: n, meanX: p.meanX + times(dx/n, o.n), meanY: p.meanY + times(dy/n, o.n),
		xy: p.xy + o.xy + between(dx, dy), xx: p.xx + o.xx + between(dx, dx), yy: p.yy + o.yy + between(dy, dy),
	}
}

// line holds a covariance and a variance side by side, as Spark's buffer does.
type line struct {
	points pairs
	x      moments
}

func (l *line) Fields() []*float64 { return append(l.points.Fields()[:4], l.x.Fields()...) }

func (l *line) slope() float64 { return l.points.xy / l.x.m2 }

func (l *line) Add(y, x float64) {
	l.points.Add(x, y)
	l.x.Add(x, x)
}

func (l *line) Merge(o *line) {
	l.points.Merge(&o.points)
	l.x.Merge(&o.x)
}
