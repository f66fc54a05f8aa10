package builtin_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/builtin"
	"github.com/treekit/treekit/catalyst/function"
)

var update = flag.Bool("update", false, "write docs/functions.md again")

const introduction = `# SQL functions

catalyst has %d functions, under %d names. This page is generated from their definitions by
` + "`go test ./catalyst/builtin -run Reference -update`" + `, and the tests run each example.

In a signature, a capital letter is one type throughout, ` + "`?`" + ` marks an argument that may be left out, ` + "`...`" + ` one that may
repeat, and ` + "`const`" + ` a constant. An example is what follows SELECT, and its rows.
[Adding a function](extending.md#adding-a-function) shows how to write your own.
`

var inCell = strings.NewReplacer("|", `\|`, "\n", "; ", "\t", ", ")

func code(text string) string {
	if text == "" || strings.Contains(text, "`") {
		return "`` " + inCell.Replace(text) + " ``"
	}
	return "`" + inCell.Replace(text) + "`"
}

func reference() string {
	var page strings.Builder
	functions, names := 0, 0
	for _, topic := range builtin.Topics() {
		fmt.Fprintf(&page, "\n## %s\n\n| Function | Result | Example |\n| --- | --- | --- |\n", topic.Title)
		for _, d := range slices.SortedFunc(slices.Values(topic.Functions), func(a, b *function.Definition) int { return cmp.Compare(a.Name, b.Name) }) {
			functions, names = functions+1, names+1+len(d.Aliases)
			doc := inCell.Replace(d.Doc)
			if len(d.Aliases) > 0 {
				doc += " Also called " + strings.ReplaceAll(code(strings.Join(d.Aliases, " ")), " ", "`, `") + "."
			}
			fmt.Fprintf(&page, "| %s | %s | %s gives %s |\n", code(d.Name+d.Signature), doc, code(d.Examples[0][0]), code(d.Examples[0][1]))
		}
	}
	return fmt.Sprintf(introduction, functions, names) + page.String()
}

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/functions.md"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(reference()), 0o600))
	}
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, reference(), strings.ReplaceAll(string(page), "\r\n", "\n"), "run this test with -update")
}
