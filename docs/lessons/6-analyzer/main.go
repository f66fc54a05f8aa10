// The program of lesson 6: the analyzer and its catalogs.
package main

import (
	"fmt"

	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/docs/lessons/internal/lesson"
)

func main() {
	session := lesson.Session()
	schema := types.Struct(types.StructField{Name: "id", Type: types.Integer}, types.StructField{Name: "kilos", Type: types.Long})
	stock := lesson.Must(memory.NewTable(schema, types.Row{int32(1), int64(40)}))
	lesson.Check(session.Catalogs().Register("shop", memory.Catalog{"stock": stock}))

	var tracker rules.Tracker
	query := lesson.Query(session, "SELECT upper(name), kilos FROM fruit f JOIN shop.stock s ON f.id = s.id", rules.WithTracker(&tracker))
	for _, change := range tracker.Changes() {
		fmt.Println("iteration", change.Iteration, change.Rule)
	}
	fmt.Print(plans.String(lesson.Must(query.Analyzed())))
	fmt.Println(lesson.Must(query.Collect()))
}
