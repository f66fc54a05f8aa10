package analysis_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/treekit/treekit/catalyst/analysis"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

// An Analyzer without a Scope knows no tables, which is enough for VALUES and range.
func ExampleAnalyzer_Analyze() {
	parsed, err := parser.Parse("SELECT upper(name), price / 2 AS half FROM VALUES ('pear', 5) AS fruit(name, price)")
	if err != nil {
		panic(err)
	}
	var tracker rules.Tracker
	analyzed, err := analysis.Analyzer{}.Analyze(rules.NewRun(context.Background(), rules.WithTracker(&tracker)), parsed)
	if err != nil {
		panic(err)
	}
	fmt.Println(expressions.SchemaOf(analyzed.Output()))
	for _, change := range tracker.Changes() {
		fmt.Println(change.Rule)
	}
	// Output:
	// struct<upper(name):string,half:double>
	// ResolveReferences
	// ResolveFunctions
	// ResolveAliases
	// AnsiCombinedTypeCoercionRule
}

func ExampleAnalyzer_Analyze_error() {
	parsed, err := parser.Parse("SELECT prize FROM VALUES ('pear', 5) AS fruit(name, price)")
	if err != nil {
		panic(err)
	}
	_, err = analysis.Analyzer{}.Analyze(rules.NewRun(context.Background()), parsed)
	if fault, ok := errors.AsType[*sqlerr.Error](err); ok {
		fmt.Printf("%d:%d: %v\n", fault.Origin.Line, fault.Origin.Column, fault)
	}
	// Output:
	// 1:8: [UNRESOLVED_COLUMN.WITH_SUGGESTION] there is no column prize here; did you mean price or name?
}
