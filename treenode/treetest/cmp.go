package treetest

import (
	"reflect"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// CmpOption makes go-cmp compare as [Equal] does, for values that hold trees among other things:
//
//	cmp.Diff(want, got, treetest.CmpOption())
//
// It reads unexported fields, and ignores origins, tags and fields tagged product:"-". It
// applies to all that is compared, and not to the trees alone.
func CmpOption() cmp.Option {
	return cmp.Options{
		cmp.Exporter(func(reflect.Type) bool { return true }),
		cmp.FilterPath(func(p cmp.Path) bool { return isNoElement(p) || isEqualToProductAlone(p.Last()) }, cmp.Ignore()),
		cmp.FilterPath(hasOwnEquality, cmp.Comparer(product.Equal)),
	}
}

func isNoElement(p cmp.Path) bool {
	field, ok := p.Last().(cmp.StructField)
	return ok && !slices.ContainsFunc(layout.Of(p.Index(-2).Type()).Elements, func(f layout.Field) bool {
		return f.Index == field.Index()
	})
}

// isEqualToProductAlone finds what go-cmp would tell apart: NaNs, one func, and nil beside empty.
// They are ignored rather than compared, so that the caller's own comparers stay unambiguous.
func isEqualToProductAlone(step cmp.PathStep) bool {
	x, y := step.Values()
	if !x.IsValid() || !y.IsValid() {
		return false
	}
	switch x.Kind() {
	case reflect.Slice, reflect.Map:
		return x.Len() == 0 && y.Len() == 0 && x.IsNil() != y.IsNil() && product.Equal(x.Interface(), y.Interface())
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return !x.Equal(y) && product.Equal(x.Interface(), y.Interface())
	case reflect.Func:
		return product.Equal(x.Interface(), y.Interface())
	default:
		return false
	}
}

func hasOwnEquality(p cmp.Path) bool {
	t := layout.Of(p.Last().Type())
	return t.Opaque || t.HasEqualMethod()
}
