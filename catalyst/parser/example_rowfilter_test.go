package parser_test

import (
	"fmt"
	"log"
	"slices"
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

// apply rewrites each use of the table, in subqueries too.
func (f rowFilter) apply(plan plans.LogicalPlan) plans.LogicalPlan {
	return treenode.TransformScoped(plan, false, f.hiddenBelow, func(hidden bool, r *plans.UnresolvedRelation) plans.LogicalPlan {
		name := r.NameParts[len(r.NameParts)-1]
		if !strings.EqualFold(name, f.table) || hidden && len(r.NameParts) == 1 {
			return r
		}
		star := []*expressions.UnresolvedStar{{}}
		return &plans.SubqueryAlias{Name: name, Child: plans.NewProject(star, &plans.Filter{Condition: f.condition, Child: r})}
	}, treenode.BottomUp(), queryplan.WithSubqueries[expressions.Expression]())
}

// hiddenBelow reports whether the table's bare name means a CTE. One is in scope after its own
// definition, in which the name still means what it did before.
func (f rowFilter) hiddenBelow(hidden bool, with *plans.UnresolvedWith, step treenode.Step) bool {
	visible := with.CTERelations
	if step.Name() == "CTERelations" {
		visible = visible[:step.Index]
	}
	return hidden || slices.ContainsFunc(visible, func(cte *plans.SubqueryAlias) bool { return strings.EqualFold(cte.Name, f.table) })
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
	sql, err := parser.Format(rowFilter{"emp", condition}.apply(plan))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sql)
	// Output:
	// WITH bosses AS (SELECT boss_id FROM (SELECT * FROM emp WHERE dept_id = 10) AS emp), emp AS (SELECT id, name FROM (SELECT * FROM emp WHERE dept_id = 10) AS emp WHERE active) SELECT name, (SELECT count(1) FROM (SELECT * FROM default.emp WHERE dept_id = 10) AS emp) AS staff FROM emp WHERE id IN (SELECT boss_id FROM bosses)
}
