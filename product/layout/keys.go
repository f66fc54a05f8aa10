package layout

import (
	"cmp"
	"reflect"
	"slices"
)

// Entry is an addressable copy of one key and value of a map.
type Entry struct{ Key, Value reflect.Value }

// SortedEntries returns the entries of the map m in key order.
func SortedEntries(m reflect.Value) []Entry {
	n := m.Len()
	if n == 0 {
		return nil
	}
	keys := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), n, n)
	values := reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), n, n)
	entries := make([]Entry, n)
	for i, it := 0, m.MapRange(); it.Next(); i++ {
		entries[i] = Entry{keys.Index(i), values.Index(i)}
		entries[i].Key.SetIterKey(it)
		entries[i].Value.SetIterValue(it)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return compareKeys(a.Key, b.Key) })
	return entries
}

// compareKeys orders two map keys of one type: part by part, and by address where nothing else tells.
func compareKeys(a, b reflect.Value) int {
	switch {
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		x, y := a.Complex(), b.Complex()
		return cmp.Or(cmp.Compare(real(x), real(y)), cmp.Compare(imag(x), imag(y)))
	case a.Kind() == reflect.Bool:
		return compareBools(a.Bool(), b.Bool())
	case a.Kind() == reflect.Struct:
		return compareParts(a, b, a.NumField(), reflect.Value.Field)
	case a.Kind() == reflect.Array:
		return compareParts(a, b, a.Len(), reflect.Value.Index)
	case a.Kind() != reflect.Interface:
		return cmp.Compare(a.Pointer(), b.Pointer())
	case a.IsNil() || b.IsNil():
		return compareBools(!a.IsNil(), !b.IsNil())
	case a.Elem().Type() != b.Elem().Type():
		return cmp.Compare(a.Elem().Type().String(), b.Elem().Type().String())
	default:
		return compareKeys(a.Elem(), b.Elem())
	}
}

func compareParts(a, b reflect.Value, n int, part func(reflect.Value, int) reflect.Value) int {
	for i := range n {
		if c := compareKeys(part(a, i), part(b, i)); c != 0 {
			return c
		}
	}
	return 0
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}
