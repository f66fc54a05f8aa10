package recipes

import (
	"slices"
	"testing"

	"github.com/prometheus/prometheus/model/labels"
	"github.com/prometheus/prometheus/promql/parser"
	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/treenode"
)

func withLabel(query parser.Expr, label *labels.Matcher) parser.Expr {
	return treenode.TransformUp(query, func(s *parser.VectorSelector) parser.Expr {
		narrowed := treenode.Copy(s)
		narrowed.LabelMatchers = append(slices.Clone(s.LabelMatchers), label)
		return narrowed
	})
}

const alert = `topk(scalar(n), sum by (job) (rate(errors{code=~"5.."}[5m]))) / -max_over_time(up[1h:1m]) > 0.1`

func TestPromQLSelectorsGetALabel(t *testing.T) {
	query := must(parser.NewParser(parser.Options{}).ParseExpr(alert))
	assert.Equal(t, `topk(scalar(n{ns="a"}), sum by (job) (rate(errors{code=~"5..",ns="a"}[5m]))) / -max_over_time(up{ns="a"}[1h:1m]) > 0.1`,
		withLabel(query, labels.MustNewMatcher(labels.MatchEqual, "ns", "a")).String())
	assert.Equal(t, alert, query.String())
}

func TestPromQLNodesAreThoseThatInspectFinds(t *testing.T) {
	query := must(parser.NewParser(parser.Options{}).ParseExpr(alert))
	var want []parser.Node
	parser.Inspect(query, func(n parser.Node, _ []parser.Node) error {
		if n != nil {
			want = append(want, n)
		}
		return nil
	})
	assert.ElementsMatch(t, want, all[parser.Expr](query))
}
