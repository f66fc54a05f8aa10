package sqldb

import (
	"math"
	"strings"

	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

// maxTerms keeps a query within every database's limits on parameters and on nesting.
const maxTerms = 500

// A query is the SELECT for a scan. Writing it also decides whether the scan is
// accepted, so the two cannot disagree.
type query struct {
	*table
	dialect Dialect
	text    strings.Builder
	args    []any
	output  []types.StructField
	terms   int
	refused bool
}

// query reports false if some part of the scan might mean something else to the database.
func (t *table) query(scan connector.Scan) (*query, bool) {
	q := &query{table: t, dialect: t.catalog.dialect}
	var selected, groups []string
	if scan.Aggregation != nil {
		selected, groups = q.aggregation(scan.Aggregation)
	} else {
		for _, i := range scan.Columns {
			q.output = append(q.output, t.schema.Fields[i])
			selected = append(selected, q.dialect.quote(t.schema.Fields[i].Name))
		}
	}
	if len(selected) == 0 {
		q.require(scan.Aggregation == nil)
		selected = []string{"1"}
	}
	q.write("SELECT ", strings.Join(selected, ", "), " FROM ", t.from)
	keyword := " WHERE "
	for _, filter := range scan.Filters {
		q.write(keyword)
		q.filter(filter)
		keyword = " AND "
	}
	if len(groups) > 0 {
		q.write(" GROUP BY ", strings.Join(groups, ", "))
	}
	if scan.Limit > 0 && q.require(q.dialect.Limit != nil) {
		q.write(" ", q.dialect.Limit(scan.Limit))
	}
	return q, !q.refused
}

func (q *query) require(condition bool) bool {
	q.refused = q.refused || !condition
	return !q.refused
}

func (q *query) write(parts ...string) {
	for _, part := range parts {
		q.text.WriteString(part)
	}
}

// equated returns a column as it is written where its values are tested for equality.
func (q *query) equated(name string) string {
	column := q.columns[name]
	q.require(column.agrees)
	if column.sqlType == types.String {
		return q.dialect.quote(name) + q.dialect.ExactText
	}
	return q.dialect.quote(name)
}

// ordered is equated for a column whose order matters. That of text depends on its encoding.
func (q *query) ordered(name string) string {
	q.require(types.IsNumeric(q.columns[name].sqlType))
	return q.equated(name)
}

func (q *query) aggregation(a *connector.Aggregation) (selected, groups []string) {
	for _, name := range a.GroupBy {
		groups = append(groups, q.equated(name))
		q.output = append(q.output, types.StructField{Name: name, Type: q.columns[name].sqlType})
	}
	selected = append(selected, groups...)
	for _, aggregate := range a.Aggregates {
		selected = append(selected, string(aggregate.Func)+"("+q.argument(aggregate)+")")
		q.output = append(q.output, types.StructField{Name: aggregate.String(), Type: aggregate.Type})
	}
	return selected, groups
}

// argument refuses AVG and the SUM of fractions, which each database rounds in its own way.
func (q *query) argument(a connector.Aggregate) string {
	distinct := ""
	if a.Distinct {
		distinct = "DISTINCT "
	}
	switch {
	case a.Func == connector.Count && a.Column == "":
		return "*"
	case a.Func == connector.Count && !a.Distinct:
		return q.dialect.quote(a.Column)
	case a.Func == connector.Count:
		return distinct + q.equated(a.Column)
	}
	q.require(a.Func == connector.Min || a.Func == connector.Max ||
		a.Func == connector.Sum && types.IsIntegral(q.columns[a.Column].sqlType))
	return distinct + q.ordered(a.Column)
}

func (q *query) filter(filter connector.Filter) {
	if q.terms++; !q.require(q.terms <= maxTerms) {
		return
	}
	q.write("(")
	switch f := filter.(type) {
	case connector.And:
		q.filter(f.Left)
		q.write(" AND ")
		q.filter(f.Right)
	case connector.Or:
		q.filter(f.Left)
		q.write(" OR ")
		q.filter(f.Right)
	case connector.Not:
		q.write("NOT ")
		q.filter(f.Child)
	case connector.IsNull:
		q.write(q.dialect.quote(f.Column), " IS NULL")
	case connector.IsNotNull:
		q.write(q.dialect.quote(f.Column), " IS NOT NULL")
	case connector.In:
		q.in(f)
	case connector.Comparison:
		q.comparison(f)
	default:
		q.require(false)
	}
	q.write(")")
}

func (q *query) in(f connector.In) {
	q.terms += len(f.Values)
	if !q.require(len(f.Values) > 0 && q.terms <= maxTerms) {
		return
	}
	marks := make([]string, len(f.Values))
	for i, value := range f.Values {
		marks[i] = q.parameter(value)
	}
	q.write(q.equated(f.Column), " IN (", strings.Join(marks, ", "), ")")
}

var orderSymbols = map[connector.Operator]string{
	connector.LessThan: " < ", connector.LessThanOrEqual: " <= ",
	connector.GreaterThan: " > ", connector.GreaterThanOrEqual: " >= ",
}

// comparison refuses the tests for parts of strings, since LIKE ignores case in many databases.
func (q *query) comparison(f connector.Comparison) {
	switch {
	case f.Operator == connector.EqualNullSafe && f.Value.Value == nil:
		q.write(q.dialect.quote(f.Column), " IS NULL")
	case f.Operator == connector.EqualNullSafe:
		q.write(q.dialect.quote(f.Column), " IS NOT NULL AND ", q.equated(f.Column), " = ", q.parameter(f.Value))
	case f.Operator == connector.EqualTo:
		q.write(q.equated(f.Column), " = ", q.parameter(f.Value))
	case q.require(orderSymbols[f.Operator] != ""):
		q.write(q.ordered(f.Column), orderSymbols[f.Operator], q.parameter(f.Value))
	}
}

// parameter adds a value to the arguments and returns its mark.
func (q *query) parameter(constant *expressions.Literal) string {
	value := constant.Value
	switch t := constant.Type; {
	case value == nil, t == types.Boolean:
	case t == types.String:
		q.require(!strings.Contains(value.(string), "\x00")) // Some drivers end a string there.
	case types.IsIntegral(t):
		value = types.Int64(value)
	case types.IsFloating(t):
		q.require(!math.IsNaN(types.Float64(value))) // SQLite turns NaN into NULL.
		value = types.Float64(value)
	default:
		q.require(false)
	}
	q.args = append(q.args, value)
	if q.dialect.Placeholder == nil {
		return questionMark(len(q.args))
	}
	return q.dialect.Placeholder(len(q.args))
}
