package layout

import "strings"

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

func withoutTypeArguments(name string) string {
	name, _, _ = strings.Cut(name, "[")
	return name
}
