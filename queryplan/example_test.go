package queryplan_test

import (
	"fmt"

	. "github.com/treekit/treekit/fixtures/relation"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

func ExampleTransformAllExpressions() {
	var plan Plan = &Filter{
		Condition: &Exists{Plan: &Project{Columns: []Expr{&Column{Name: "id"}}, Child: &Scan{Table: "orders"}}},
		Child:     &Project{Columns: []Expr{&Column{Name: "id"}}, Child: &Scan{Table: "fruit"}},
	}
	rename := func(c *Column) Expr { return &Column{Name: "new_" + c.Name} }
	plan = queryplan.TransformAllExpressions(plan, rename, queryplan.WithSubqueries[Expr]())
	fmt.Print(treenode.TreeString(plan))
	// Output:
	// Filter exists
	// :  +- Project [Column(new_id)]
	// :     +- Scan orders
	// +- Project [Column(new_id)]
	//    +- Scan fruit
}

func ExampleResolveOperatorsUp() {
	var view Plan = &Scan{Table: "done"}
	queryplan.SetAnalyzed(view)
	plan := queryplan.ResolveOperatorsUp[Plan](&Join{Left: view, Right: &Scan{Table: "fruit"}}, func(s *Scan) Plan {
		return &Scan{Table: "default." + s.Table}
	})
	fmt.Print(treenode.TreeString(plan))
	// Output:
	// Join
	// :- Scan done
	// +- Scan default.fruit
}
