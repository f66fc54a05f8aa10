package parser

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

// parsedQuery holds, on a CreateView, the plan that its QueryText gave.
var parsedQuery = treenode.NewTag[plan]("parsed query")

// ViewText returns the SQL of a view's unresolved query. That is the text as it was written,
// unless a program has replaced the query since: then it is what [Format] gives.
func ViewText(view *plans.CreateView) (string, error) {
	if parsed, ok := parsedQuery.Get(view); ok && parsed == view.Query {
		return view.QueryText, nil
	}
	return Format(view.Query)
}
