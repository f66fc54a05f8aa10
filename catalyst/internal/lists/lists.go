// Package lists has what the stages need of slices and the standard library lacks.
package lists

// Map returns f of each element, in a new slice that is never nil.
func Map[A, B any](list []A, f func(A) B) []B {
	mapped := make([]B, len(list))
	for i, a := range list {
		mapped[i] = f(a)
	}
	return mapped
}
