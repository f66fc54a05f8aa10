package product

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"reflect"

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

// MarshalJSON writes the value, or null for None. A nil slice or map is written as an empty one.
// Any other value that would be null is an error, as it would be read back as None.
func (o Option[T]) MarshalJSON() ([]byte, error) {
	if !o.present {
		return []byte("null"), nil
	}
	switch v := reflect.ValueOf(&o.value).Elem(); {
	case v.Kind() == reflect.Slice && v.IsNil():
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	case v.Kind() == reflect.Map && v.IsNil():
		v.Set(reflect.MakeMap(v.Type()))
	}
	text, err := json.Marshal(&o.value)
	if err == nil && string(text) == "null" {
		return nil, fmt.Errorf("product: %v would be written as null, which stands for None", o)
	}
	return text, err
}

// UnmarshalJSON reads what [Option.MarshalJSON] wrote.
func (o *Option[T]) UnmarshalJSON(text []byte) error {
	if o.present = string(text) != "null"; !o.present {
		*o = None[T]()
		return nil
	}
	return json.Unmarshal(text, &o.value)
}

// gobOption is an Option with fields that gob can see.
type gobOption[T any] struct {
	Value   T
	Present layout.Present
}

// GobEncode implements [gob.GobEncoder].
func (o Option[T]) GobEncode() ([]byte, error) {
	var wire bytes.Buffer
	err := gob.NewEncoder(&wire).Encode(&gobOption[T]{o.value, o.present})
	return wire.Bytes(), err
}

// GobDecode implements [gob.GobDecoder].
func (o *Option[T]) GobDecode(wire []byte) error {
	var read gobOption[T]
	err := gob.NewDecoder(bytes.NewReader(wire)).Decode(&read)
	*o = Option[T]{read.Value, read.Present}
	return err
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
