package treenode

import (
	"fmt"
	"strings"

	"github.com/treekit/treekit/product/layout"
)

// ToDOT returns the tree as a Graphviz digraph. Edges are labelled with their fields, and a
// subtree that the tree has twice is drawn once.
func ToDOT[T any](n T) string {
	var b strings.Builder
	b.WriteString("digraph tree {\n  ordering=out;\n  node [shape=box];\n")
	root, _ := drawnRoot(n)
	ids := map[layout.Identity]int{}
	must(fold(n, nodesCallOf[T](), ids, func(node any, children []int) (int, error) {
		m, id := drawn{node, root.call}, len(ids)
		ids[layout.IdentityOf(node)] = id
		fmt.Fprintf(&b, "  n%d [label=%s];\n", id, quoteDOT(m.simpleString()))
		for i, step := range childSteps(node, root.call) {
			fmt.Fprintf(&b, "  n%d -> n%d [label=%s];\n", id, children[i], quoteDOT(step.Field))
		}
		return id, nil
	}))
	return b.String() + "}\n"
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func quoteDOT(s string) string { return `"` + dotEscaper.Replace(layout.Printable(s)) + `"` }

// childSteps returns the step to each of n's children.
func childSteps(n any, s *call) (steps []Step) {
	w := walker{reach: nearest}
	c := w.track()
	defer c.release()
	must(w.run(&hooks{rule: func(child ref, _ layout.Word) (ref, bool) {
		steps = append(steps, stepOf(c.steps))
		return child, false
	}}, layout.IdentityOf(n), s, nil))
	return steps
}
