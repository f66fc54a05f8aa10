package recipes

import (
	"regexp/syntax"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/treenode"
)

func withoutCaptures(pattern *syntax.Regexp) *syntax.Regexp {
	return treenode.TransformUp(pattern, func(r *syntax.Regexp) *syntax.Regexp {
		if r.Op == syntax.OpCapture {
			return r.Sub[0]
		}
		return r
	})
}

func TestRegexpLosesItsCaptures(t *testing.T) {
	const text = `((a+)(?P<n>bc|(d)))*e`
	pattern := must(syntax.Parse(text, syntax.Perl))
	assert.Equal(t, `(?:a+(?:bc|d))*e`, withoutCaptures(pattern).String())
	assert.Equal(t, text, pattern.String())
	assert.Len(t, treenode.Collect(pattern, func(r *syntax.Regexp) (int, bool) { return r.Cap, r.Op == syntax.OpCapture }, checked), pattern.MaxCap())
}
