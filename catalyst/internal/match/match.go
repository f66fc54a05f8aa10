// Package match has the type test that Scala writes as a pattern.
package match

// Is reports whether a value has the type T, or implements it.
func Is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}
