package layout

import (
	"cmp"
	"reflect"
	"strings"
)

// shortName drops the import paths that reflect leaves in the names of type arguments.
func shortName(name string) string {
	for {
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return name
		}
		start := strings.LastIndexAny(name[:slash], "[]*, (") + 1
		name = name[:start] + name[slash+1:]
	}
}

// bareName returns r's name without its package and type arguments, or else its kind.
func bareName(r reflect.Type) string {
	name, _, _ := strings.Cut(r.Name(), "[")
	return cmp.Or(name, r.Kind().String())
}
