package treenode

import (
	"cmp"

	"github.com/treekit/treekit/product/layout"
)

// outliner walks a tree in the order of its printed lines, through inner trees of any family.
type outliner struct {
	// line is given each node that has a line, and returns false to end the walk.
	line func(member) bool
	// parts returns what is drawn below a node, and whether the node itself has a line.
	parts func(member) (inner, children []member, shown bool)

	finite bool     // the tree is known to end
	path   []member // the nodes above the current one
	last   []bool   // for each column of indentation, whether its branch has ended
}

func (o *outliner) walk(m member) bool {
	inner, children, shown := o.parts(m)
	if shown && !o.line(m) {
		return false
	}
	o.path = append(o.path, m)
	defer func() { o.path = o.path[:len(o.path)-1] }()
	if len(o.path) == deepRewrite && !o.finite {
		must(o.path[0].exactSummary())
		o.finite = true
	}
	if len(o.path) > MaxDepth+deepRewrite { // only a Printer's own Children lead this far
		panic(&DepthError{Parent: layout.TypeOf(m.node).Body().Reflect})
	}
	if !shown && len(children) == 1 {
		return o.walk(children[0])
	}
	o.last = append(o.last, len(children) == 0)
	more := o.branches(inner)
	o.last = o.last[:len(o.last)-1]
	return more && o.branches(children)
}

func (o *outliner) branches(members []member) bool {
	for i, m := range members {
		o.last = append(o.last, i == len(members)-1)
		more := o.walk(m)
		o.last = o.last[:len(o.last)-1]
		if !more {
			return false
		}
	}
	return true
}

func defaultParts(m member) (inner, children []member, shown bool) {
	return m.innerTrees(), m.slots(layout.Child), true
}

func (m member) links(role layout.Role) *layout.Link {
	return layout.TypeOf(m.node).Links(layout.Queries{{Role: role, Family: m.family}})
}

// slots returns the node's children or its own inner trees.
func (m member) slots(role layout.Role) []member {
	var few [4]member
	found := few[:0]
	check(layout.Each(m.node, m.links(role), func(n any, slot *layout.Place) {
		family := slot.Family
		if role == layout.Inner {
			family = cmp.Or(layout.TypeOf(n).Family, family)
		}
		found = append(found, member{n, family})
	}))
	return append([]member(nil), found...)
}

var nearInnerTrees = []TransformOption{WithPruning(ContainsAny(HasInnerTree))}

// innerTrees returns the node's own inner trees, and then those within the trees that it holds.
func (m member) innerTrees() []member {
	trees := m.slots(layout.Inner)
	if held := layout.TypeOf(m.node).Held; held != nil {
		s := scopeFor(signature{family: m.family, held: held, param: layout.TypeFor[any]()})
		check(read(m.node, s, HeldTrees, nearInnerTrees, func(n any) bool {
			trees = append(trees, member{n, held}.slots(layout.Inner)...)
			return len(trees) < DefaultMaxBytes/4 // more would not be printed
		}))
	}
	return trees
}

// rootMember checks the family as a traversal does, and returns false for a nil tree.
func rootMember[T any](n T) (member, bool) {
	var w walker
	k := must(w.begin(&hooks{}, layout.IdentityOf(n), scopeOf[T, T](), nil))
	return member{n, w.route.family}, k != nil
}

// At returns the node on the given line of [NumberedTreeString]: Spark's apply(number).
// It returns false if there is no such line, or if its node is of another family.
func At[T any](n T, line int) (found T, ok bool) {
	if root, exists := rootMember(n); exists && line >= 0 {
		o := outliner{parts: printerOf[T]().parts, line: func(m member) bool {
			if line--; line < 0 {
				found, ok = m.node.(T)
			}
			return line >= 0
		}}
		o.walk(root)
	}
	return found, ok
}
