// The program of lesson 1: one query's four plans.
package main

import (
	"context"
	"fmt"

	"github.com/treekit/treekit/docs/lessons/internal/lesson"
)

func main() {
	session := lesson.Session()
	parsed := lesson.Must(session.ParsePlan("SELECT name FROM fruit WHERE id > 1 + 1"))
	query := session.ExecutePlan(context.Background(), parsed)
	fmt.Print(lesson.Must(query.ExplainExtended()))
	fmt.Println(lesson.Must(query.Collect()))
}
