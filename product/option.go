package product

import (
	"fmt"

	"github.com/treekit/treekit/product/layout"
)

// Option is a value that may be absent. The zero Option is None.
type Option[T any] struct {
	value   T
	present layout.Present
}

// Some returns an Option that holds v.
func Some[T any](v T) Option[T] { return Option[T]{v, true} }

// None returns an empty Option.
func None[T any]() Option[T] { return Option[T]{} }

// Get returns the value and true, or the zero value and false.
func (o Option[T]) Get() (T, bool) { return o.value, bool(o.present) }

// String returns "Some(value)" or "None".
func (o Option[T]) String() string {
	if !o.present {
		return "None"
	}
	return fmt.Sprintf("Some(%v)", o.value)
}

// Tuple2 is a pair.
type Tuple2[A, B any] struct {
	First  A
	Second B
}

// Tuple3 is a triple.
type Tuple3[A, B, C any] struct {
	First  A
	Second B
	Third  C
}
