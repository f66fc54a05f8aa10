package parser_test

import (
	"fmt"
	"log"

	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/plans"
)

func ExampleParse() {
	plan, err := parser.Parse("SELECT name FROM fruit WHERE price > 3")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(plans.String(plan))
	// Output:
	// 'Project ['name]
	// +- 'Filter ('price > 3)
	//    +- 'UnresolvedRelation [fruit], [], false
}

func ExampleStatements() {
	for plan, err := range parser.Statements("USE shop; SELECT * FORM fruit") {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Print(plans.String(plan))
	}
	// Output:
	// Use [shop]
	// [PARSE_SYNTAX_ERROR] expected the end of the statement, but found "fruit"
}
