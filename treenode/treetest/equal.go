package treetest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/treenode"
)

// Equal reports whether want and got are equal under product.Equal, which ignores origins and
// tags. If they are not, it fails the test with the smallest differing subtrees and their paths.
func Equal[T any](t rapid.TB, want, got T) bool {
	t.Helper()
	var b strings.Builder
	for _, d := range treenode.Diff(want, got) {
		fmt.Fprintf(&b, "\nat root.%s, want\n%sgot\n%s", d.Path, treenode.TreeString(d.Left), treenode.TreeString(d.Right))
	}
	if b.Len() > 0 {
		t.Errorf("the trees differ%s", &b)
	}
	return b.Len() == 0
}
