// Package aggregates defines the functions over groups and windows. Those that many rules match, such as
// sum and rank, are structs in package expressions.
package aggregates

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

type (
	expression = expressions.Expression
	compiler   = expressions.Compiler
	row        = types.Row
)

// Functions returns the package's definitions.
func Functions() []*function.Definition {
	return slices.Concat(totals, picks, bits, spreads, regressions, gatherers, percentiles, estimates, windows)
}

func field(name string, t types.DataType) types.StructField {
	return types.StructField{Name: name, Type: t, Nullable: true}
}

// constant returns the value of a foldable argument, or nil if it fails.
func constant(arg expression) any {
	value, _ := expressions.Eval(arg, expressions.Env{})
	return value
}

// checkAtLeast demands that a constant integer is no less than a bound.
func checkAtLeast(name string, arg expression, least int64) *expressions.Mismatch {
	switch value := constant(arg); {
	case value == nil:
		return expressions.Mismatchf("UNEXPECTED_NULL", "the %s must not be NULL", name)
	case types.Int64(value) < least:
		return expressions.Mismatchf("VALUE_OUT_OF_RANGE", "the %s must be at least %d", name, least)
	}
	return nil
}

// offsets is what plans show of an aggregate that Spark updates in place: where its two buffers start.
const offsets = "0, 0"

// hiding returns the Print of a function whose last argument shows only in plans, with a suffix after it.
func hiding(suffix string) func(p *expressions.Printer, name string, args function.Args) {
	return func(p *expressions.Printer, name string, args function.Args) {
		if p.IsPlan() {
			p.Printf("%v(%v%v)", name, args, suffix)
		} else {
			p.Call(name, args[:len(args)-1]...)
		}
	}
}
