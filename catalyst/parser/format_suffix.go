package parser

import (
	"strconv"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/product"
)

// asSuffix returns the input of an operator that is written after it, both in FROM and after |>, and a
// function that writes the operator. The input is nil for any other plan.
func (f *formatter) asSuffix(p plan) (input plan, write func()) {
	if unpivot := asUnpivot(p); unpivot != nil {
		return unpivot.Child, func() { f.unpivot(unpivot, unpivot == p) }
	}
	switch p := p.(type) {
	case *plans.Join:
		return p.Left, func() { f.join(p) }
	case *plans.LateralJoin:
		return p.Left, func() { f.lateralJoin(p) }
	case *plans.Pivot:
		return p.Child, func() { f.write(" PIVOT (", p.Aggregates, " FOR (", fieldsOf(p.Column), ") IN (", p.Values, "))") }
	case *plans.Sample:
		return p.Child, func() { f.sample(p) }
	}
	return nil, nil
}

// asUnpivot returns the plan if it is an Unpivot, or the one whose rows of NULLs it drops, or else nil.
func asUnpivot(p plan) *plans.Unpivot {
	if filter, ok := p.(*plans.Filter); ok {
		if unpivot, ok := filter.Child.(*plans.Unpivot); ok && product.Equal(filter.Condition, hasSomeValue(unpivot)) {
			return unpivot
		}
	}
	unpivot, _ := p.(*plans.Unpivot)
	return unpivot
}

func (f *formatter) unpivot(unpivot *plans.Unpivot, keepNulls bool) {
	f.write(" UNPIVOT ", either(keepNulls, "INCLUDE NULLS (", "("), "(")
	separated(f, unpivot.ValueColumns, ", ", f.name)
	f.write(") FOR ", name(unpivot.LabelColumn), " IN (")
	separated(f, unpivot.Sets, ", ", func(set plans.UnpivotSet) {
		f.write("(", set.Columns, ")")
		f.writeIf(set.Label != "", " AS ", name(set.Label))
	})
	f.write("))")
}

func (f *formatter) sample(sample *plans.Sample) {
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	size := either(sample.Whole == 100, number(sample.Part)+" PERCENT", "BUCKET "+number(sample.Part)+" OUT OF "+number(sample.Whole))
	f.write(" TABLESAMPLE (", size, ") REPEATABLE (", strconv.FormatInt(sample.Seed, 10), ")")
}

func (f *formatter) star(star *expressions.UnresolvedStar) {
	f.writeIf(len(star.Target) > 0, fullName(star.Target), ".")
	f.write("*")
	if len(star.Except) > 0 {
		f.write(" EXCEPT (")
		separated(f, star.Except, ", ", func(column []string) { f.write(fullName(column)) })
		f.write(")")
	}
}
