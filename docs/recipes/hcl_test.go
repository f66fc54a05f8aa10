package recipes

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/treekit/treekit/treenode"
)

func renameVariable(body *hclsyntax.Body, from, to string) *hclsyntax.Body {
	return treenode.TransformUp(body, func(root hcl.TraverseRoot) hcl.TraverseRoot {
		if root.Name == from {
			root.Name = to
		}
		return root
	}, treenode.KeepSharing())
}

const configuration = `
ids = old[*].id
service "web" {
  name  = "${old[0].id}-x"
  ports = { for s in old : s.id => s.id == "a" ? 1 : 2 }
}
`

func parseHCL(t *testing.T) *hclsyntax.Body {
	file, diagnostics := hclsyntax.ParseConfig([]byte(configuration), "main.hcl", hcl.InitialPos)
	require.Empty(t, diagnostics)
	return file.Body.(*hclsyntax.Body)
}

func evaluate(t *testing.T, body *hclsyntax.Body, variable string) (values []string) {
	servers := cty.TupleVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("a")})})
	for _, attribute := range all[*hclsyntax.Attribute](body) {
		value, diagnostics := attribute.Expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{variable: servers}})
		require.Empty(t, diagnostics)
		values = append(values, value.GoString())
	}
	return values
}

func TestHCLEvaluatesAlikeAfterARename(t *testing.T) {
	body := parseHCL(t)
	renamed := renameVariable(body, "old", "servers")
	require.Len(t, evaluate(t, body, "old"), 3)
	assert.Equal(t, evaluate(t, body, "old"), evaluate(t, renamed, "servers"))
}

func TestHCLSplatKeepsItsSharedSymbol(t *testing.T) {
	body := parseHCL(t)
	moved := treenode.TransformUp(body, func(r hcl.Range) hcl.Range {
		r.Filename = "moved.hcl"
		return r
	}, treenode.KeepSharing())
	assert.Equal(t, "moved.hcl", all[*hclsyntax.SplatExpr](moved)[0].Item.SrcRange.Filename)
	assert.Equal(t, evaluate(t, body, "old"), evaluate(t, moved, "old"))
}

func TestHCLVariablesAreThoseThatVisitAllFinds(t *testing.T) {
	body := parseHCL(t)
	var want []*hclsyntax.ScopeTraversalExpr
	require.Empty(t, hclsyntax.VisitAll(body, func(n hclsyntax.Node) hcl.Diagnostics {
		if variable, ok := n.(*hclsyntax.ScopeTraversalExpr); ok {
			want = append(want, variable)
		}
		return nil
	}))
	require.Len(t, want, 5)
	assert.ElementsMatch(t, want, all[*hclsyntax.ScopeTraversalExpr](body))
}
