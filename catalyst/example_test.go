package catalyst_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

func Example() {
	ctx := context.Background()
	session := catalyst.NewSession()
	err := session.Exec(ctx, `
		CREATE TABLE fruit (name STRING, price DOUBLE);
		INSERT INTO fruit VALUES ('apple', 2.5), ('pear', 3.5), ('banana', 4.5)`)
	if err != nil {
		log.Fatal(err)
	}
	query, err := session.SQL(ctx, "SELECT name, price * 2 FROM fruit WHERE price > 3 ORDER BY name")
	if err != nil {
		log.Fatal(err)
	}
	for row, err := range query.Rows() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(row...)
	}
	// Output:
	// banana 9
	// pear 7
}

func ExampleSession_ExecutePlan() {
	session := catalyst.NewSession()
	parsed, err := session.ParsePlan("SELECT id FROM range(10) WHERE id > 1 + 2 ORDER BY id DESC LIMIT 3")
	if err != nil {
		log.Fatal(err)
	}
	var tracker rules.Tracker
	query := session.ExecutePlan(context.Background(), parsed, rules.WithTracker(&tracker))
	physical, err := query.ExecutedPlan()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(treenode.NodeName(parsed), "became", treenode.NodeName(physical))
	for _, change := range tracker.Changes() {
		if change.Phase == "optimization" {
			fmt.Println(change.Rule)
		}
	}
	// Output:
	// GlobalLimit became TakeOrderedAndProject
	// RemoveNoopOperators
	// ConstantFolding
}

func ExampleSession_SQL_error() {
	_, err := catalyst.NewSession().SQL(context.Background(), "SELECT di FROM range(3)")
	if fault, ok := errors.AsType[*sqlerr.Error](err); ok {
		fmt.Println(fault.Class, fault.Origin.Line, fault.Origin.Column)
	}
	// Output: UNRESOLVED_COLUMN.WITH_SUGGESTION 1 8
}

func ExampleSession_Catalogs() {
	session := catalyst.NewSession()
	schema := types.Struct(
		types.StructField{Name: "name", Type: types.String},
		types.StructField{Name: "kilos", Type: types.Long})
	stock, err := memory.NewTable(schema, types.Row{"apple", int64(40)}, types.Row{"pear", int64(2)})
	if err != nil {
		log.Fatal(err)
	}
	if err := session.Catalogs().Register("shop", memory.Catalog{"stock": stock}); err != nil {
		log.Fatal(err)
	}
	printRows(session, "SELECT sum(kilos) FROM shop.stock")
	// Output: [[42]]
}

func ExampleSession_Functions() {
	session := catalyst.NewSession()
	err := session.Functions().RegisterFunc("words", func(text string) int { return len(strings.Fields(text)) })
	if err != nil {
		log.Fatal(err)
	}
	printRows(session, "SELECT words('one two three'), words(NULL)")
	// Output: [[3 <nil>]]
}

func ExampleWithOptimizerRules() {
	dropDoubleNegation := catalyst.Rule{
		Name: "DropDoubleNegation",
		Doc:  "Rewrites -(-x) to x for a floating-point x.",
		Apply: func(run *rules.Run, plan plans.LogicalPlan) (plans.LogicalPlan, error) {
			return queryplan.TransformAllExpressions(plan, func(outer *expressions.UnaryMinus) expressions.Expression {
				if inner, ok := outer.Child.(*expressions.UnaryMinus); ok && types.IsFloating(inner.DataType()) {
					return inner.Child
				}
				return outer
			}, run.Option()), nil
		},
	}
	session := catalyst.NewSession(catalyst.WithOptimizerRules(dropDoubleNegation))

	query, err := session.SQL(context.Background(), "SELECT -(-sqrt(id)) FROM range(3)")
	if err != nil {
		log.Fatal(err)
	}
	optimized, err := query.OptimizedPlan()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(treenode.Contains[*expressions.UnaryMinus](optimized))
	// Output: false
}

func ExampleWithCheckRules() {
	noCrossJoins := func(plan plans.LogicalPlan) error {
		if join, ok := treenode.Find(plan, func(j *plans.Join) bool { return j.JoinType == plans.Cross }); ok {
			return sqlerr.At(join, "POLICY", "cross joins are not allowed here")
		}
		return nil
	}
	session := catalyst.NewSession(catalyst.WithoutFileAccess(), catalyst.WithCheckRules(noCrossJoins))

	fmt.Println(session.Exec(context.Background(), "SELECT * FROM range(9) CROSS JOIN range(9)"))
	fmt.Println(session.Exec(context.Background(), "SELECT * FROM csv.`salaries.csv`"))
	// Output:
	// [POLICY] cross joins are not allowed here
	// [FILE_ACCESS_DENIED] this session may not read files, such as "salaries.csv"
}

func printRows(session *catalyst.Session, sql string) {
	query, err := session.SQL(context.Background(), sql)
	if err != nil {
		log.Fatal(err)
	}
	rows, err := query.Collect()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows)
}
