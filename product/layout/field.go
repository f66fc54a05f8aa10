package layout

import (
	"reflect"
	"slices"
)

// Skipped reports whether the field is tagged tree:"-", or was named to treenode.NotChildren.
func (f Field) Skipped() bool { return f.tag == tagSkip }

// Inner reports whether the field is tagged tree:"inner".
func (f Field) Inner() bool { return f.tag == tagInner }

// Dynamic reports whether the field is tagged tree:"child", so that an any within it is a slot.
func (f Field) Dynamic() bool { return f.tag == tagChild }

// Misspelt returns the first field of t's struct whose tree or product tag means nothing.
func (t *Type) Misspelt() (field string, tag reflect.StructTag) {
	if body := t.Body(); body.Kind == reflect.Struct {
		for f := range body.Reflect.Fields() {
			tree, product := treeTag(f.Tag.Get("tree")), f.Tag.Get("product")
			if !slices.Contains([]treeTag{tagNone, tagSkip, tagInner, tagChild}, tree) || product != "" && product != "-" {
				return f.Name, f.Tag
			}
		}
	}
	return "", ""
}
