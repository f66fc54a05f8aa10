package treenode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/treekit/treekit/product/layout"
)

// MaxJSONBytes is the size past which [ToJSON] gives up.
const MaxJSONBytes = 64 << 20

// ErrTooLarge is the error of [ToJSON] for a tree whose JSON would pass [MaxJSONBytes].
var ErrTooLarge = errors.New("treenode: the tree's JSON would be larger than 64 MiB: export a subtree, or use ToDOT, which writes shared subtrees once")

// ToJSON returns the tree in the shape of Spark's toJSON: a flat array with one object for each
// node, in pre-order. An object has the node's "class" and "num-children", and then its other
// elements by name. Booleans, finite numbers and strings are themselves, what [ArgString] leaves
// out is null, and the rest is the text that it writes.
func ToJSON[T any](n T) (string, error) {
	b := bytes.NewBufferString("[")
	root, _ := drawnRoot(n)
	err := read(n, nodesScopeOf[T](), 0, nil, func(node any) bool {
		if b.Len() > 1 {
			b.WriteByte(',')
		}
		t, d := layout.TypeOf(node), drawn{node, root.scope}
		fmt.Fprintf(b, `{"class":%s,"num-children":%d`, jsonOf(t.Body().String()), len(d.children()))
		if gaps := d.gaps(); gaps != nil {
			fmt.Fprintf(b, `,"nil-slots":%s`, jsonOf(gaps))
		}
		for arg := range t.Arguments(node, d.family(), true) {
			name := cmp.Or(arg.Name, "value")
			if name == "class" {
				name = "class_"
			}
			fmt.Fprintf(b, ",%s:%s", jsonOf(name), jsonOf(jsonValue(arg)))
		}
		b.WriteByte('}')
		return b.Len() <= MaxJSONBytes
	})
	if err == nil && b.Len() > MaxJSONBytes {
		err = ErrTooLarge
	}
	if err != nil {
		return "", err
	}
	return b.String() + "]", nil
}

func jsonValue(arg layout.Argument) any {
	v := arg.Value
	switch {
	case !v.IsValid():
		return nil
	case writesItself(reflect.PointerTo(v.Type())):
		return arg.Text
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.CanInt() || v.CanUint() || v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		return json.RawMessage(arg.Text)
	default:
		return arg.Text
	}
}

func writesItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[fmt.Stringer]()) || t.Implements(reflect.TypeFor[error]())
}

// jsonOf encodes a value that cannot fail to encode.
func jsonOf(v any) []byte { return must(json.Marshal(v)) }

// ToDOT returns the tree as a Graphviz digraph. Edges are labelled with their fields, and a
// subtree that the tree has twice is drawn once.
func ToDOT[T any](n T) string {
	var b strings.Builder
	b.WriteString("digraph tree {\n  ordering=out;\n  node [shape=box];\n")
	root, _ := drawnRoot(n)
	ids := map[layout.Identity]int{}
	must(fold(n, nodesScopeOf[T](), ids, func(node any, children []int) (int, error) {
		m, id := drawn{node, root.scope}, len(ids)
		ids[layout.IdentityOf(node)] = id
		fmt.Fprintf(&b, "  n%d [label=%s];\n", id, quoteDOT(m.simpleString()))
		for i, step := range childSteps(node, root.scope) {
			fmt.Fprintf(&b, "  n%d -> n%d [label=%s];\n", id, children[i], quoteDOT(step.Field))
		}
		return id, nil
	}))
	return b.String() + "}\n"
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func quoteDOT(s string) string { return `"` + dotEscaper.Replace(layout.Printable(s)) + `"` }

// childSteps returns the step to each of n's children.
func childSteps(n any, s *scope) (steps []Step) {
	c := new(cursor)
	w := walker{reach: nearest, pace: tracked, cursor: c}
	w.Trail = &c.steps
	must(w.run(&hooks{rule: func(child ref, _ layout.Word) (ref, bool) {
		steps = append(steps, stepOf(c.steps))
		return child, false
	}}, layout.IdentityOf(n), s, nil))
	return steps
}
