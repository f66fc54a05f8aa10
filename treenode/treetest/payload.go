package treetest

import (
	"math"
	"reflect"
	"slices"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/product/layout"
)

// A drawer sets a variable to a drawn value. The nil drawer leaves it alone.
type drawer func(d dice, to reflect.Value)

func (draw drawer) set(d dice, to reflect.Value) {
	if draw != nil {
		draw(d, to)
	}
}

type drawerKey struct {
	typ   *layout.Type
	depth int
}

func (c *compiler) fieldDrawer(owners []*layout.Type, f layout.Field, depth int) drawer {
	if draw := c.forField(owners, f); draw != nil {
		return draw
	}
	isBound := func(t typing) bool {
		return slices.ContainsFunc(t.binds, func(b clause) bool { return b.field == f.Name })
	}
	if slices.ContainsFunc(c.typings, isBound) && c.forType(f.Type) == nil { // no step of shrinking could simplify a name in all its places
		return drawNames
	}
	return c.drawer(f.Type, depth)
}

// drawNames sets a string to a common one, or a slice to some that differ.
func drawNames(d dice, to reflect.Value) {
	const distinct = 3
	if to.Kind() == reflect.Slice {
		makeItems(sliceForm, to, d.below(distinct+1))
	}
	first := d.below(len(commonStrings))
	for i, name := range namesIn(to) {
		name.SetString(commonStrings[(first+i)%distinct])
	}
}

// drawer returns the drawer of payload of type t, which lies within depth containers.
func (c *compiler) drawer(t *layout.Type, depth int) drawer {
	if draw := c.forType(t); draw != nil {
		return draw
	}
	if t.AssignableTo(t.Family) || slices.ContainsFunc(c.families, t.Joins) {
		return nil
	}
	key := drawerKey{t, depth}
	draw, known := c.drawers[key]
	if !known {
		draw = c.contents(t, depth)
		c.drawers[key] = draw
	}
	return draw
}

// maxDrawnDepth is how many containers deep payload is drawn, which ends recursive types.
const maxDrawnDepth = 3

func (c *compiler) contents(t *layout.Type, depth int) drawer {
	switch {
	case t.Opaque || t.Elem != nil && depth == maxDrawnDepth:
		return nil
	case t.Elem != nil:
		return c.containerDrawer(t, depth)
	case t.Kind == reflect.Struct:
		return c.structDrawer(t, depth)
	default:
		return scalarDrawer(reflect.Zero(t.Reflect))
	}
}

func (c *compiler) structDrawer(t *layout.Type, depth int) drawer {
	isSealed := !c.packages[t.Reflect.PkgPath()] && t.Reflect.Name() != "" &&
		slices.ContainsFunc(t.Elements, func(f layout.Field) bool { return !t.Reflect.Field(f.Index).IsExported() })
	draws := make([]drawer, len(t.Elements))
	for i, f := range t.Elements {
		if isSealed {
			draws[i] = c.forField([]*layout.Type{t}, f)
		} else {
			draws[i] = c.fieldDrawer([]*layout.Type{t}, f, depth)
		}
	}
	return func(d dice, to reflect.Value) {
		for i, f := range t.Elements {
			draws[i].set(d, layout.Open(to.Field(f.Index)))
		}
	}
}

func (c *compiler) containerDrawer(t *layout.Type, depth int) drawer {
	const mostItems = 3
	form, item := containerForms[t.Kind], c.drawer(t.Elem, depth+1)
	if item == nil {
		return nil
	}
	if form == mapForm {
		return mapDrawer(c.drawer(layout.Of(t.Reflect.Key()), depth+1), item, mostItems)
	}
	return func(d dice, to reflect.Value) {
		n := 1
		switch {
		case form == sliceForm:
			n = d.below(mostItems + 1)
		case form == optionForm || form == pointerForm && c.allowNil:
			n = d.below(2)
		}
		for _, v := range makeItems(form, to, n) {
			item(d, v)
		}
	}
}

func mapDrawer(key, item drawer, mostItems int) drawer {
	return func(d dice, to reflect.Value) {
		for _, k := range makeKeys(d, to, d.below(mostItems+1), key) {
			v := reflect.New(to.Type().Elem()).Elem()
			item(d, v)
			to.SetMapIndex(k, v)
		}
	}
}

// makeKeys makes m a map of n distinct keys, or of as many as draw gives, and returns them.
func makeKeys(d dice, m reflect.Value, n int, draw drawer) (keys []reflect.Value) {
	if m.SetZero(); n > 0 {
		m.Set(reflect.MakeMap(m.Type()))
	}
	for attempts := 50 * n; len(keys) < n && attempts > 0; attempts-- {
		key := reflect.New(m.Type().Key()).Elem()
		draw.set(d, key)
		if isNaN := !key.Equal(layout.Addressable(key)); !isNaN && !m.MapIndex(key).IsValid() {
			m.SetMapIndex(key, reflect.Zero(m.Type().Elem()))
			keys = append(keys, key)
		}
	}
	return keys
}

// Rules tend to look for these values, and for two that are equal.
var (
	commonInts    = []int64{0, 1, 2, -1, 0, 1, 2, 3}
	commonFloats  = []float64{0, 1, 2, -1, 0, 1, 0.5, 0.1}
	specialFloats = []float64{math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1)}
	commonStrings = []string{"a", "b", "c", "a"}

	anyFloat  = rapid.Float64()
	anyString = rapid.StringN(0, 8, -1)
)

func scalarDrawer(zero reflect.Value) drawer {
	switch {
	case zero.Kind() == reflect.Bool:
		return func(d dice, to reflect.Value) { to.SetBool(d.oneIn(2)) }
	case zero.Kind() == reflect.String:
		return func(d dice, to reflect.Value) { to.SetString(d.text()) }
	case zero.CanInt():
		limit := int64(math.MaxInt64) >> (64 - zero.Type().Bits())
		wide := rapid.Int64Range(-limit-1, limit)
		return func(d dice, to reflect.Value) { to.SetInt(drawNumber(d, commonInts, -10, wide)) }
	case zero.CanUint():
		wide := rapid.Uint64Max(math.MaxUint64 >> (64 - zero.Type().Bits()))
		return func(d dice, to reflect.Value) { to.SetUint(drawNumber(d, []uint64{0, 1, 2, 3}, 0, wide)) }
	case zero.CanFloat():
		return func(d dice, to reflect.Value) { to.SetFloat(d.float()) }
	case zero.CanComplex():
		return func(d dice, to reflect.Value) { to.SetComplex(complex(d.float(), d.float())) }
	default:
		return nil
	}
}

// drawNumber returns a common number five times in eight, one of the 21 from low up twice, and any once.
func drawNumber[N int64 | uint64 | float64](d dice, common []N, low N, wide *rapid.Generator[N]) N {
	switch roll := d.below(8); {
	case roll < 5:
		return common[d.below(len(common))]
	case roll < 7:
		return low + N(d.below(21))
	default:
		return wide.Draw(d.t, "")
	}
}

func (d dice) float() float64 {
	if d.oneIn(16) {
		return specialFloats[d.below(len(specialFloats))]
	}
	return drawNumber(d, commonFloats, -10, anyFloat)
}

func (d dice) text() string {
	if d.oneIn(8) {
		return anyString.Draw(d.t, "")
	}
	return commonStrings[d.below(len(commonStrings))]
}
