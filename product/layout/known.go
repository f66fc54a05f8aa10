package layout

import (
	"reflect"
	"slices"
)

// This file has what reflection cannot tell about the types of the standard library and of protobuf.

// isHandle reports whether r stands for an object by its address, so that a copy of that
// object would be a damaged one.
func isHandle(r reflect.Type) bool {
	if r.Kind() == reflect.Pointer {
		pkg := r.Elem().PkgPath()
		return pkg == "os" && r.Elem().Name() == "File" || pkg == "reflect" && r.Implements(reflect.TypeFor[reflect.Type]()) || pkg == "internal/abi"
	}
	return r.PkgPath() == "unique" || r.PkgPath() == "weak"
}

// isSentinel reports whether t points to something that programs know by its address, such as
// an error, a context or time.Local.
func isSentinel(t *Type) bool {
	if t.Kind != reflect.Pointer || t.Elem.Kind != reflect.Struct {
		return false
	}
	r := t.Elem.Reflect
	return r.PkgPath() == "errors" || r.PkgPath() == "context" || is(r, "time", "Location", "Timer", "Ticker") ||
		is(r, "database/sql", "DB", "Conn", "Tx", "Stmt", "Rows")
}

// isLive reports whether other goroutines may be writing within a value of r.
func isLive(r reflect.Type) bool {
	return slices.Contains([]string{"sync", "sync/atomic", "context", "reflect", "time", "database/sql"}, r.PkgPath())
}

func isLock(r reflect.Type) bool { return is(r, "sync", "Mutex", "RWMutex") }

// isMessageCache reports whether the field of r is one that protobuf's runtime fills in on first use.
func isMessageCache(r reflect.Type, field string) bool {
	return (field == "state" || field == "sizeCache") && is(r.Field(0).Type, "google.golang.org/protobuf/internal/impl", "MessageState")
}

// isGuard reports whether a field of type r shows that goroutines share the struct around it.
func isGuard(r reflect.Type) bool {
	if r.Kind() == reflect.Pointer || r.Kind() == reflect.Array {
		r = r.Elem()
	}
	return r.PkgPath() == "sync" || r.PkgPath() == "sync/atomic"
}

// isUnsearched reports whether r is, or points to, a table that leads back into its own tree.
func isUnsearched(r reflect.Type) bool {
	if r.Kind() == reflect.Pointer {
		r = r.Elem()
	}
	return is(r, "go/ast", "Object", "Scope")
}

// isScratch reports whether the field of r is only storage for one of its slices.
func isScratch(r reflect.Type, field string) bool {
	return is(r, "regexp/syntax", "Regexp") && (field == "Sub0" || field == "Rune0")
}

// is knows a type by its name, so that programs need not link its package.
func is(r reflect.Type, pkg string, names ...string) bool {
	return r.PkgPath() == pkg && slices.Contains(names, r.Name())
}
