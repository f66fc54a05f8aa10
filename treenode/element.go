package treenode

import (
	"fmt"
	"slices"
	"sync"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// Element is one field of a node, for a tool that shows nodes.
type Element struct {
	Name  string
	Value any
	// Skipped says that no traversal enters the field, which may point back up the tree.
	Skipped bool

	opaque    bool
	arguments func() []layout.Argument
}

// Elements returns n's elements, with those of its embedded structs in their places.
func Elements[T any](n T) []Element {
	root, ok := drawnRoot(n)
	if !ok {
		return nil
	}
	return appendElements(nil, n, sync.OnceValue(func() []layout.Argument {
		return slices.Collect(layout.TypeOf(n).Arguments(n, root.family()))
	}))
}

func appendElements(all []Element, owner any, arguments func() []layout.Argument) []Element {
	for i, field := range layout.TypeOf(owner).Body().Elements {
		if value := product.Element(owner, i); field.Embedded {
			all = appendElements(all, value, arguments)
		} else {
			opaque := value != nil && (field.Type.Opaque || layout.TypeOf(value).Opaque)
			all = append(all, Element{field.Name, value, field.Skipped(), opaque, arguments})
		}
	}
	return all
}

// String returns the element as [ArgString] writes it, or "" for one that holds only children.
// An opaque value that has no String method is named by its type, as it may hold rows or secrets.
func (e Element) String() string {
	if _, printsItself := e.Value.(fmt.Stringer); e.opaque && !printsItself {
		return fmt.Sprintf("%T", e.Value)
	}
	if e.arguments != nil {
		for _, arg := range e.arguments() {
			if arg.Name == e.Name {
				return arg.Text
			}
		}
	}
	return ""
}
