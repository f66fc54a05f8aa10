//go:build exercise

package main

import (
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/fixtures/arith"
)

// batches simplifies a tree with timesOne and plusZero, and then applies expand.
func batches(expand rules.Rule[arith.Expr]) []rules.Batch[arith.Expr] {
	return []rules.Batch[arith.Expr]{
		{Name: "Everything", Strategy: rules.FixedPoint(100), Rules: []rules.Rule[arith.Expr]{timesOne, plusZero, expand}},
	}
}
