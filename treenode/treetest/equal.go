package treetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
	"github.com/treekit/treekit/treenode"
)

// Equal reports whether want and got are equal under product.Equal, which ignores origins and
// tags. If they are not, it fails the test with the smallest differing subtrees and their paths,
// which lead into a plan's expressions and subqueries too.
func Equal[T any](t rapid.TB, want, got T) bool {
	t.Helper()
	if product.Equal(want, got) {
		return true
	}
	t.Errorf("the trees differ\n%s", strings.TrimSuffix(differences(want, got), "\n"))
	return false
}

// differences describes where two unequal trees differ.
func differences[T any](want, got T) string {
	a := newAtlas(layout.TypeFor[T]())
	left, leftErr := dissect(a, want)
	right, rightErr := dissect(a, got)
	if err := cmp.Or(leftErr, rightErr); err != nil {
		return err.Error() + "\n"
	}
	d := differ{seen: map[[2]*part]bool{}}
	d.slots(left, right)
	var b strings.Builder
	for _, found := range d.found[:min(len(d.found), mostDifferences)] {
		want, got := drawApart[T](found.want.value.Interface(), found.got.value.Interface())
		b.WriteString(section("at "+found.path+", want", want) + section("got", got))
	}
	if len(d.found) > mostDifferences {
		b.WriteString("and there are more differences\n")
	}
	return b.String()
}

const mostDifferences = 5

// A differ does what treenode.Diff does, through the slots of every family.
type differ struct {
	path  []string
	found []difference
	seen  map[[2]*part]bool // whether each pair of nodes is equal
}

type difference struct {
	path      string
	want, got *part // two slots
}

// slots notes the differences between what two slots hold, and reports whether there are none.
func (d *differ) slots(want, got *part) (equal bool) {
	if len(d.found) > mostDifferences {
		return false
	}
	a, b, before := want.value.Interface(), got.value.Interface(), len(d.found)
	if want.holdsNode() && got.holdsNode() {
		pair := [2]*part{want.parts[0], got.parts[0]}
		if equal, seen := d.seen[pair]; seen {
			return equal
		}
		defer func() { d.seen[pair] = equal }()
		if alike(pair[0], pair[1]) && !layout.TypeOf(a).HasEqualMethod() {
			return d.within(pair[0], pair[1])
		}
	}
	if product.Equal(a, b) {
		return true
	}
	if want.holdsNode() && got.holdsNode() && alike(want.parts[0], got.parts[0]) {
		d.within(want.parts[0], got.parts[0])
	}
	if len(d.found) == before {
		path := strings.TrimPrefix(strings.Join(d.path, ""), ".")
		d.found = append(d.found, difference{cmp.Or(shorten(path), "the root"), want, got})
	}
	return false
}

func (d *differ) within(want, got *part) bool {
	if want.shape.form == slotForm {
		return d.slots(want, got)
	}
	equal := true
	for i := range want.parts {
		d.path = append(d.path, want.step(i))
		equal = d.within(want.parts[i], got.parts[i]) && equal
		d.path = d.path[:len(d.path)-1]
	}
	return equal
}

// step returns the selector of part i, as a treenode.Path writes it.
func (p *part) step(i int) string {
	switch p.shape.form {
	case recordForm:
		return "." + p.shape.fields[i].Name
	case sliceForm, arrayForm:
		return fmt.Sprintf("[%d]", i)
	case mapForm:
		return fmt.Sprintf("[%#v]", p.keys[i])
	default:
		return ""
	}
}

func shorten(path string) string {
	const kept = 120
	if runes := []rune(path); len(runes) > 2*kept {
		return string(runes[:kept]) + " ... " + string(runes[len(runes)-kept:])
	}
	return path
}

// alike reports whether two parts are equal but for what their slots hold.
func alike(a, b *part) bool {
	switch {
	case a.shape != b.shape:
		return false
	case a.shape.form == slotForm:
		return true
	case a.shape.form == payloadForm:
		return product.Equal(a.value.Interface(), b.value.Interface())
	}
	for _, f := range a.shape.payload {
		if !product.Equal(f.in(a.value).Interface(), f.in(b.value).Interface()) {
			return false
		}
	}
	for i := range min(len(a.keys), len(b.keys)) {
		if !a.keys[i].Equal(b.keys[i]) {
			return false
		}
	}
	return slices.EqualFunc(a.parts, b.parts, alike)
}

// drawApart draws two unequal nodes as trees or, where that would not tell them apart, as source.
func drawApart[T any](a, b any) (string, string) {
	left, leftOK := a.(T)
	right, rightOK := b.(T)
	if (leftOK || a == nil) && (rightOK || b == nil) {
		if x, y := draw(left), draw(right); x != y {
			return x, y
		}
	}
	return excerpt(Source(a)), excerpt(Source(b))
}

// mostBytes is the size at which a tree in a failure's message is cut.
const mostBytes = 8 << 10

// draw returns the tree string or, for what has none, such as a tree with a cycle, the source.
func draw[T any](tree T) (drawing string) {
	defer func() {
		if recover() != nil {
			drawing = excerpt(Source(tree))
		}
	}()
	return treenode.Printer[T]{MaxBytes: mostBytes}.String(tree)
}

func excerpt(text string) string {
	if text, cut := layout.Truncate(text, mostBytes); cut {
		return text + "..."
	}
	return text
}
