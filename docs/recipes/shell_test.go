package recipes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/syntax"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

func init() { product.Ignore[syntax.Pos]() }

func shoutComments(file *syntax.File) *syntax.File {
	return treenode.TransformUp(file, func(c *syntax.Comment) *syntax.Comment {
		return &syntax.Comment{Hash: c.Hash, Text: strings.ToUpper(c.Text)}
	})
}

const script = `# first
for f in $(ls "${dir:-.}"); do
	# loop
	case $f in
	# pattern
	*.go) echo $((n + 1)) >>log ;; # item
	esac
done
list=(
	a # element
)
# last
`

func parseShell(text string) *syntax.File {
	return must(syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), ""))
}

func printShell(t *testing.T, file *syntax.File) string {
	var b strings.Builder
	require.NoError(t, syntax.NewPrinter().Print(&b, file))
	return b.String()
}

func TestShellCommentsAreNodes(t *testing.T) {
	file := parseShell(script)
	want := strings.NewReplacer("first", "FIRST", "loop", "LOOP", "pattern", "PATTERN", "item", "ITEM", "element", "ELEMENT", "last", "LAST")
	assert.Equal(t, want.Replace(script), printShell(t, shoutComments(file)))
	assert.Equal(t, script, printShell(t, file))
}

func TestShellNodesAreThoseThatWalkFinds(t *testing.T) {
	file := parseShell(script)
	var want []syntax.Node
	syntax.Walk(file, func(n syntax.Node) bool {
		if n != nil {
			want = append(want, n)
		}
		return true
	})
	assert.ElementsMatch(t, want, all[syntax.Node](file))
}

func TestShellPositionsAreIgnored(t *testing.T) {
	a, b := parseShell("echo a | wc"), parseShell("\n\necho   a|wc")
	assert.True(t, product.Equal(a, b))
	assert.Equal(t, product.Hash(a), product.Hash(b))
	assert.False(t, product.Equal(a, parseShell("echo b | wc")))
}
