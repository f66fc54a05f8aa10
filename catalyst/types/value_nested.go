package types

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/internal/lists"
)

// rows is what structs and arrays share. It has a domain for each position, or one for all.
type rows []orNull

func rowsOf(t DataType) rows {
	return lists.Map(Parts(t), func(part StructField) orNull { return orNull{domainOf(part.Type), part.Nullable} })
}

func (d rows) at(i int) orNull { return d[min(i, len(d)-1)] }

func (d rows) compare(a, b any) int {
	x, y := a.(Row), b.(Row)
	for i := range min(len(x), len(y)) {
		if order := d.at(i).compare(x[i], y[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(x), len(y))
}

func (d rows) appendKey(key []byte, v any) []byte {
	key = binary.AppendUvarint(key, uint64(len(v.(Row))))
	for i, part := range v.(Row) {
		key = d.at(i).appendKey(key, part)
	}
	return key
}

func (d rows) hash(h Hasher, v any) {
	for i, part := range v.(Row) {
		d.at(i).hash(h, part)
	}
}

const sliceBytes, interfaceBytes = 24, 16

func (d rows) size(v any) int64 {
	size := int64(sliceBytes)
	for i, part := range v.(Row) {
		size += interfaceBytes + d.at(i).size(part)
	}
	return size
}

func (d rows) holds(v any) bool {
	row, ok := v.(Row)
	for i := 0; ok && i < len(row); i++ {
		ok = d.at(i).holds(row[i])
	}
	return ok
}

func (d rows) formatEach(row Row, s style) []string {
	s.nested = true
	texts := make([]string, len(row))
	for i, part := range row {
		texts[i] = d.at(i).format(part, s)
	}
	return texts
}

func (s style) join(texts []string) string {
	if s.result {
		return strings.Join(texts, ",")
	}
	return strings.Join(texts, ", ")
}

type arrays struct{ rows }

func newArrays(t ArrayType) arrays { return arrays{rowsOf(t)} }

// size takes constant time if every element has one size, which it then counts for a NULL too.
func (d arrays) size(v any) int64 {
	switch element := d.rows[0].domain; element.(type) {
	case texts, arrays, structs, maps, opaque:
		return d.rows.size(v)
	default:
		return sliceBytes + int64(len(v.(Row)))*(interfaceBytes+element.size(nil))
	}
}

func (arrays) zero() any                      { return Row{} }
func (d arrays) format(v any, s style) string { return "[" + s.join(d.formatEach(v.(Row), s)) + "]" }

type structs struct {
	rows
	fields []StructField
}

func newStructs(t *StructType) structs { return structs{rowsOf(t), t.Fields} }

func (d structs) zero() any { return lists.Map(d.rows, orNull.zero) }

func (d structs) holds(v any) bool {
	row, _ := v.(Row)
	return len(row) == len(d.fields) && d.rows.holds(v)
}

// format writes {1, x}, or in a result {"a":1,"b":"x"}.
func (d structs) format(v any, s style) string {
	texts := d.formatEach(v.(Row), s)
	if s.result {
		for i, field := range d.fields {
			texts[i] = `"` + field.Name + `":` + texts[i]
		}
	}
	return "{" + s.join(texts) + "}"
}

// maps compares entries in the order in which they are held.
type maps struct{ keys, values arrays }

func (maps) zero() any          { return Map{} }
func (d maps) size(v any) int64 { return d.keys.size(v.(Map).Keys) + d.values.size(v.(Map).Values) }

func (d maps) compare(a, b any) int {
	x, y := a.(Map), b.(Map)
	return cmp.Or(d.keys.compare(x.Keys, y.Keys), d.values.compare(x.Values, y.Values))
}

func (d maps) appendKey(key []byte, v any) []byte {
	return d.values.appendKey(d.keys.appendKey(key, v.(Map).Keys), v.(Map).Values)
}

func (d maps) hash(h Hasher, v any) {
	m := v.(Map)
	for i, key := range m.Keys {
		d.keys.at(i).hash(h, key)
		d.values.at(i).hash(h, m.Values[i])
	}
}

func (d maps) holds(v any) bool {
	m, ok := v.(Map)
	return ok && len(m.Keys) == len(m.Values) && d.keys.holds(m.Keys) && d.values.holds(m.Values)
}

// format writes {b -> 1, a -> 2}, or in a result {"a":2,"b":1}, sorted by text.
func (d maps) format(v any, s style) string {
	arrow := " -> "
	if s.result {
		arrow = ":"
	}
	entries := d.keys.formatEach(v.(Map).Keys, s)
	for i, value := range d.values.formatEach(v.(Map).Values, s) {
		entries[i] += arrow + value
	}
	if s.result {
		slices.Sort(entries)
	}
	return "{" + s.join(entries) + "}"
}
