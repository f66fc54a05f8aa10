package physical

import (
	"slices"

	"github.com/treekit/treekit/catalyst/builtin/generators"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

// Project computes a select list from each row.
type Project struct {
	Node
	fused
	ProjectList []expressions.NamedExpression
	Child       SparkPlan
}

// Output has a column for each item of the list.
func (p *Project) Output() []*attribute {
	return plans.CachedOutput(p, func() []*attribute { return expressions.ToAttributes(p.ProjectList) })
}

// Partitioning is the child's, as far as the list keeps its keys.
func (p *Project) Partitioning() Partitioning { return projectPartitioning(p.ProjectList, p.Child) }

// Ordering is the child's, as far as the list keeps its keys.
func (p *Project) Ordering() []*sortOrder {
	return projectOrdering(p.ProjectList, OutputOrdering(p.Child))
}

// StringArgs is the list.
func (p *Project) StringArgs() []any { return []any{p.ProjectList} }

// Filter keeps the rows for which Condition is true.
type Filter struct {
	Preserving
	fused
	Condition expressions.Expression
	Child     SparkPlan
}

// Output is the child's. A column that the condition tests with IS NOT NULL is no longer nullable.
func (f *Filter) Output() []*attribute {
	return plans.CachedOutput(f, func() []*attribute {
		notNull := testedColumns(f.Condition)
		return lists.Map(f.Child.Output(), func(a *attribute) *attribute {
			return a.WithNullability(a.IsNullable && !notNull.Contains(a))
		})
	})
}

// testedCache is on the condition, which outlives the operator: each rule of preparation rebuilds that.
var testedCache treenode.Lazy[expressions.AttributeSet]

func testedColumns(condition expression) expressions.AttributeSet {
	return testedCache.Get(condition, func() expressions.AttributeSet {
		return expressions.References(lists.Filter(expressions.SplitConjuncts(condition), isNullTest)...)
	})
}

// Tests returns the conjuncts in the order in which Spark tries them, which decides whether one can
// fail on a row that another rejects. IS NOT NULL waits until some other conjunct reads its column,
// or else comes last.
func (f *Filter) Tests() []expressions.Expression {
	var (
		tests     expressions.ExpressionSet
		conjuncts = expressions.SplitConjuncts(f.Condition)
		guards    = expressions.AttributeMap[expression]{}
	)
	for _, conjunct := range conjuncts {
		if test, ok := conjunct.(*expressions.IsNotNull); ok {
			if column, ok := test.Child.(*attribute); ok {
				guards[column.ID] = test
			}
		}
	}
	for _, conjunct := range slices.DeleteFunc(slices.Clone(conjuncts), isNullTest) {
		for _, column := range expressions.References(conjunct).Slice() {
			if guard, ok := guards[column.ID]; ok {
				tests.Add(guard)
			}
		}
		tests.Add(conjunct)
	}
	for _, conjunct := range conjuncts {
		if isNullTest(conjunct) {
			tests.Add(conjunct)
		}
	}
	return tests.Slice()
}

// isNullTest reports whether e is an IS NOT NULL that no row passes with a NULL in any of its columns.
func isNullTest(e expression) bool {
	test, ok := e.(*expressions.IsNotNull)
	return ok && isStrict(test.Child)
}

// isStrict reports whether e is NULL whenever one of the columns in it is.
func isStrict(e expression) bool {
	return expressions.NullIntolerant(e) && lists.Every(treenode.Children(e), isStrict)
}

// StringArgs is the condition.
func (f *Filter) StringArgs() []any { return []any{f.Condition} }

// Sort orders each partition. If it is Global the partitions must be ranges, so that all rows end up in order.
type Sort struct {
	Preserving
	fused
	Order  []*expressions.SortOrder
	Global bool
	Child  SparkPlan
}

// Output is the child's.
func (s *Sort) Output() []*attribute { return s.Child.Output() }

// Ordering returns Order.
func (s *Sort) Ordering() []*sortOrder { return s.Order }

// Requirements asks for ranges if the sort is global.
func (s *Sort) Requirements() []Requirement {
	if !s.Global {
		return nil
	}
	return []Requirement{{Distribution: OrderedDistribution{Ordering: s.Order}}}
}

// StringArgs ends with Spark's testSpillFrequency, which is always zero.
func (s *Sort) StringArgs() []any { return []any{s.Order, s.Global, 0} }

// Expand gives one row for each of the Projections from each row.
type Expand struct {
	Node
	fused
	Projections [][]expressions.Expression
	Attributes  []*expressions.AttributeReference
	Child       SparkPlan
}

// Output returns Attributes.
func (e *Expand) Output() []*attribute { return e.Attributes }

// References are those of the projections.
func (e *Expand) References() expressions.AttributeSet { return plans.ExpandReferences(e.Projections) }

// StringArgs are the projections and the columns.
func (e *Expand) StringArgs() []any { return []any{e.Projections, e.Attributes} }

// Generate joins each row with the rows that Generator makes from it.
type Generate struct {
	Node
	Generator           expressions.Expression
	RequiredChildOutput []*expressions.AttributeReference
	// Outer keeps a row from which the generator makes nothing.
	Outer           bool
	GeneratorOutput []*expressions.AttributeReference
	Child           SparkPlan
}

// Output is RequiredChildOutput, then the generator's columns.
func (g *Generate) Output() []*attribute {
	return plans.CachedOutput(g, func() []*attribute { return slices.Concat(g.RequiredChildOutput, g.GeneratorOutput) })
}

// ProducedAttributes are the generator's.
func (g *Generate) ProducedAttributes() expressions.AttributeSet {
	return expressions.NewAttributeSet(g.GeneratorOutput...)
}

// Partitioning is the child's.
func (g *Generate) Partitioning() Partitioning { return OutputPartitioning(g.Child) }

// Codegen holds for all generators but the one behind EXCEPT ALL and INTERSECT ALL.
func (g *Generate) Codegen() bool { return !generators.ReplicateRows.Calls(g.Generator) }

// StringArgs are the fields but for the child.
func (g *Generate) StringArgs() []any {
	return []any{g.Generator, g.RequiredChildOutput, g.Outer, g.GeneratorOutput}
}

// Union gives the rows of all its children.
type Union struct {
	Node
	Children []SparkPlan
}

// Output is as plans.UnionOutput says.
func (u *Union) Output() []*attribute {
	return plans.CachedOutput(u, func() []*attribute { return plans.UnionOutput(u.Children) })
}

// Partitioning is that of the children if all have one partition, or all are hashed alike. Each of the
// union's partitions is then made of the children's that have its number. Otherwise their partitions
// stand one after another, and nothing is known.
func (u *Union) Partitioning() Partitioning {
	first := OutputPartitioning(u.Children[0])
	switch first.(type) {
	case *SinglePartition, *HashPartitioning:
		// As in Spark the keys must be spelled alike, qualifiers included.
		differs := func(child SparkPlan) bool {
			return !product.Equal(first, rename(OutputPartitioning(child), child.Output(), u.Children[0].Output()))
		}
		if !slices.ContainsFunc(u.Children[1:], differs) {
			return rename(first, u.Children[0].Output(), u.Output())
		}
	}
	return &UnknownPartitioning{}
}

// Columnar reports whether every child is.
func (u *Union) Columnar() bool { return lists.Every(u.Children, SupportsColumnar) }

// StringArgs is empty.
func (*Union) StringArgs() []any { return nil }
