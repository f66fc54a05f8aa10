// The program of lesson 9: joins, exchanges and top-N.
package main

import (
	"fmt"
	"slices"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/docs/lessons/internal/lesson"
	"github.com/treekit/treekit/treenode"
)

func show(session *catalyst.Session, sql string) {
	names := treenode.Printer[physical.SparkPlan]{
		Line: func(operator physical.SparkPlan, _ []physical.SparkPlan) string { return treenode.NodeName(operator) },
		Hide: func(operator physical.SparkPlan) bool {
			return slices.Contains([]string{"WholeStageCodegen", "InputAdapter", "ColumnarToRow"}, treenode.NodeName(operator))
		},
	}
	fmt.Println(names.String(lesson.Must(lesson.Query(session, sql).ExecutedPlan())))
}

func main() {
	const join = "SELECT * FROM fruit JOIN orders ON fruit.id = fruit_id"
	session := lesson.Session()
	show(session, join)

	lesson.Check(session.Set("spark.sql.autoBroadcastJoinThreshold", "-1"))
	show(session, join)

	show(session, "SELECT * FROM fruit ORDER BY price")
	show(session, "SELECT * FROM fruit ORDER BY price LIMIT 1")
}
