// Package memo saves work that would be repeated for each row.
package memo

// Last returns f with its last success remembered, so that a constant pattern is compiled once while one
// that comes from a column still works. The result serves one goroutine.
func Last[T any](f func(string) (T, error)) func(string) (T, error) {
	var (
		last   string
		result T
		valid  bool
	)
	return func(text string) (_ T, err error) {
		if !valid || text != last {
			result, err = f(text)
			last, valid = text, err == nil
		}
		return result, err
	}
}
