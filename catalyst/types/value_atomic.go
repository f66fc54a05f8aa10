package types

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/treekit/treekit/treenode/match"
)

// heldAs gives a domain the methods that follow from the Go type of its values.
type heldAs[V any] struct{}

func (heldAs[V]) holds(v any) bool { return match.Is[V](v) }
func (heldAs[V]) size(any) int64   { return int64(max(reflect.TypeFor[V]().Size(), 8)) }
func (heldAs[V]) zero() any        { return *new(V) }

// opaque is the domain of a type from another package, such as that of an aggregate's state. Its values
// are carried along and never told apart.
type opaque struct{ heldAs[any] }

func (opaque) compare(_, _ any) int               { return 0 }
func (opaque) appendKey(key []byte, _ any) []byte { return key }
func (opaque) hash(Hasher, any)                   {}
func (opaque) format(v any, _ style) string       { return fmt.Sprint(v) }

// Sized is a value of a type from another package that knows how much memory it refers to.
type Sized interface{ Bytes() int64 }

func (o opaque) size(v any) int64 {
	if sized, ok := v.(Sized); ok {
		return sized.Bytes()
	}
	return o.heldAs.size(v)
}

// nothing is the domain of Null, which has no value but NULL.
type nothing struct{ opaque }

func (nothing) holds(any) bool { return false }

type booleans struct{ heldAs[bool] }

func (booleans) compare(a, b any) int               { return bit(a.(bool)) - bit(b.(bool)) }
func (booleans) appendKey(key []byte, v any) []byte { return append(key, byte(bit(v.(bool)))) }
func (booleans) hash(h Hasher, v any)               { h.Int(uint32(bit(v.(bool)))) }
func (booleans) format(v any, _ style) string       { return strconv.FormatBool(v.(bool)) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

type integers[I int8 | int16 | int32 | int64] struct{ heldAs[I] }

func (integers[I]) compare(a, b any) int         { return cmp.Compare(a.(I), b.(I)) }
func (integers[I]) format(v any, _ style) string { return strconv.FormatInt(int64(v.(I)), 10) }

func (integers[I]) appendKey(key []byte, v any) []byte { return binary.AppendVarint(key, int64(v.(I))) }

func (integers[I]) hash(h Hasher, v any) {
	if long, ok := v.(int64); ok {
		h.Long(uint64(long))
	} else {
		h.Int(uint32(v.(I)))
	}
}

type floats[F float32 | float64] struct{ heldAs[F] }

// cmp.Compare puts NaN lowest, so this compares the negations the other way round.
func (floats[F]) compare(a, b any) int { return cmp.Compare(-b.(F), -a.(F)) }

func (floats[F]) appendKey(key []byte, v any) []byte {
	return binary.LittleEndian.AppendUint64(key, math.Float64bits(NormalizeFloat(float64(v.(F)))))
}

func (floats[F]) hash(h Hasher, v any) {
	const javaNaN = 0x7ff8000000000000
	switch f := NormalizeFloat(v.(F)); {
	case match.Is[float32](v):
		h.Int(math.Float32bits(float32(f)))
	case math.IsNaN(float64(f)):
		h.Long(javaNaN)
	default:
		h.Long(math.Float64bits(float64(f)))
	}
}

func (floats[F]) format(v any, _ style) string {
	if f, ok := v.(float32); ok {
		return formatFloat(float64(f), 32)
	}
	return formatFloat(v.(float64), 64)
}

type decimals struct{ DecimalType }

func (decimals) compare(a, b any) int { return a.(Decimal).Cmp(b.(Decimal)) }
func (decimals) appendKey(key []byte, v any) []byte {
	return append(v.(Decimal).n.Append(key, 'e'), ';')
}
func (decimals) size(any) int64               { return 32 }
func (decimals) format(v any, _ style) string { return v.(Decimal).String() }
func (d decimals) zero() any                  { return NewDecimal(0, d.Scale) }

func (d decimals) holds(v any) bool {
	n, ok := v.(Decimal)
	return ok && n.n != nil && n.Scale() == d.Scale && (n.Precision() <= d.Precision || n.Sign() == 0)
}

// hash takes the digits as a bigint if the type's fit one, and else as the shortest big-endian two's complement.
func (d decimals) hash(h Hasher, v any) {
	if unscaled, _ := v.(Decimal).Unscaled(); d.DefaultSize() == 8 {
		h.Long(uint64(unscaled))
		return
	}
	digits, negative := v.(Decimal).n.Coeff.MathBigInt(), v.(Decimal).Sign() < 0
	if negative {
		digits.Not(digits.Neg(digits))
	}
	data := digits.FillBytes(make([]byte, digits.BitLen()/8+1))
	if negative {
		for i := range data {
			data[i] = ^data[i]
		}
	}
	h.Bytes(data)
}

// texts is the domain of String and of Binary.
type texts struct {
	heldAs[string]
	// quote stands around a nested value in a result.
	quote string
}

func (texts) compare(a, b any) int { return strings.Compare(a.(string), b.(string)) }
func (texts) hash(h Hasher, v any) { h.Bytes([]byte(v.(string))) }
func (d texts) size(v any) int64   { return d.heldAs.size(v) + int64(len(v.(string))) }

func (texts) appendKey(key []byte, v any) []byte {
	return append(binary.AppendUvarint(key, uint64(len(v.(string)))), v.(string)...)
}

func (d texts) format(v any, s style) string {
	text := v.(string)
	if s.result && !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	if s.result && s.nested {
		return d.quote + text + d.quote
	}
	return text
}

type dates struct{ integers[int32] }

func (dates) format(v any, _ style) string { return formatDate(TimeOfDate(v.(int32))) }

type timestamps struct {
	integers[int64]
	// zone, if set, replaces the session's.
	zone *time.Location
}

func (d timestamps) format(v any, s style) string {
	return formatTimestamp(TimeOfTimestamp(v.(int64), cmp.Or(d.zone, s.zone)))
}

type intervals[I int32 | int64] struct {
	integers[I]
	start, end IntervalField
}

// format writes INTERVAL '1 02:03' DAY TO MINUTE, but in a result all the fields and no words.
func (d intervals[I]) format(v any, s style) string {
	n := int64(v.(I))
	if d.end != Second {
		n -= n % d.end.Unit() // A cast from a decimal can leave a part that is smaller than the last field.
	}
	switch {
	case !s.result:
		body, micros := intervalBody(n, d.start, d.end)
		return fmt.Sprintf("INTERVAL '%s%s' %s", body, fraction(micros), strings.ToUpper(fieldRange(d.start, d.end)))
	case d.end <= Month:
		body, _ := intervalBody(n, Year, Month)
		return body
	default:
		body, micros := intervalBody(n, Day, Second)
		return fmt.Sprintf("%s.%06d000", body, micros)
	}
}

type periods struct{ heldAs[Period] }

func (periods) format(v any, _ style) string { return v.(Period).String() }

func (periods) compare(a, b any) int {
	x, y := a.(Period), b.(Period)
	return cmp.Or(cmp.Compare(x.Months, y.Months), cmp.Compare(x.Days, y.Days), cmp.Compare(x.Micros, y.Micros))
}

func (periods) appendKey(key []byte, v any) []byte {
	p := v.(Period)
	return binary.AppendVarint(binary.AppendVarint(binary.AppendVarint(key, int64(p.Months)), int64(p.Days)), p.Micros)
}

func (periods) hash(h Hasher, v any) {
	p := v.(Period)
	h.Long(uint64(p.Micros))
	h.Int(uint32(p.Days))
	h.Int(uint32(p.Months))
}
