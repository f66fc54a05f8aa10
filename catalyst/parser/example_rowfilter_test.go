package parser_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// A rowFilter hides some rows of one table from a query. It knows the table by the last part of its
// name, and it cannot see into views, which only the analyzer opens.
type rowFilter struct {
	table     string
	condition expressions.Expression
}

// apply rewrites each use of the table. While hidden is true, its bare name means a CTE.
func (f rowFilter) apply(plan plans.LogicalPlan, hidden bool) plans.LogicalPlan {
	switch p := plan.(type) {
	case *plans.UnresolvedRelation:
		name := p.NameParts[len(p.NameParts)-1]
		if !strings.EqualFold(name, f.table) || hidden && len(p.NameParts) == 1 {
			return p
		}
		star := []*expressions.UnresolvedStar{{}}
		return &plans.SubqueryAlias{Name: name, Child: plans.NewProject(star, &plans.Filter{Condition: f.condition, Child: p})}
	case *plans.UnresolvedWith:
		// A CTE is in scope after its own definition, in which the name still means what it did before.
		with := &plans.UnresolvedWith{}
		for _, cte := range p.CTERelations {
			with.CTERelations = append(with.CTERelations, &plans.SubqueryAlias{Name: cte.Name, Child: f.apply(cte.Child, hidden)})
			hidden = hidden || strings.EqualFold(cte.Name, f.table)
		}
		with.Child = f.apply(p.Child, hidden)
		return with
	}
	plan = queryplan.TransformExpressionsUp(plan, func(s plans.SubqueryExpression) expressions.Expression {
		return plans.WithPlan(s, f.apply(s.Parts().Plan, hidden))
	})
	return treenode.MapChildren(plan, func(child plans.LogicalPlan) plans.LogicalPlan { return f.apply(child, hidden) })
}

// This adds a row filter to every use of the table emp, and writes the result as SQL for a Spark
// cluster. The second CTE takes the table's name, so the main query's bare emp is left alone.
func ExampleFormat_rowFilter() {
	condition, err := parser.ParseExpression("dept_id = 10")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := parser.Parse(`
		WITH bosses AS (SELECT boss_id FROM emp),
		     emp AS (SELECT id, name FROM emp WHERE active)
		SELECT name, (SELECT count(*) FROM default.emp) AS staff
		FROM emp
		WHERE id IN (SELECT boss_id FROM bosses)`)
	if err != nil {
		log.Fatal(err)
	}
	sql, err := parser.Format(rowFilter{"emp", condition}.apply(plan, false))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sql)
	// Output:
	// WITH bosses AS (SELECT boss_id FROM (SELECT * FROM emp WHERE dept_id = 10) AS emp), emp AS (SELECT id, name FROM (SELECT * FROM emp WHERE dept_id = 10) AS emp WHERE active) SELECT name, (SELECT count(1) FROM (SELECT * FROM default.emp WHERE dept_id = 10) AS emp) AS staff FROM emp WHERE id IN (SELECT boss_id FROM bosses)
}
