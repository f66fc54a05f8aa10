package layout

import (
	"errors"
	"reflect"

	"github.com/mitchellh/reflectwalk"
)

// Scanner looks through payload for nodes that no traversal would reach. It remembers what it
// has seen, so payload that many nodes share is read once.
type Scanner struct {
	queue []reflect.Value
	seen  map[reference]bool
}

// Find returns the type of a node within the content of a Hidden slot, or nil.
//
// reflectwalk does not notice cycles and panics on an unsafe.Pointer, so it is given one level
// at a time, and the next level waits in a queue.
func (s *Scanner) Find(payload any, slot *Place) (*Type, error) {
	if s.queue = append(s.queue[:0], reflect.ValueOf(payload)); slot.keys {
		s.queue = s.queue[0].MapKeys()
	}
	for len(s.queue) > 0 {
		v := s.queue[0]
		s.queue = s.queue[1:]
		if v.Kind() == reflect.Interface {
			v = v.Elem()
		}
		if !v.IsValid() || v.Kind() == reflect.UnsafePointer {
			continue
		}
		t := Of(v.Type())
		switch {
		case t.Opaque || t.unsearched || t.Nilable() && v.IsNil():
		case t.Family != nil || t.declares(slot.Holder.Family) || t.declares(slot.Holder.Held):
			return t, nil
		case !t.live && !t.guarded && t.mayHoldNodes(slot.Holder.Family) && !s.repeats(t, v):
			if err := reflectwalk.Walk(v.Interface(), (*level)(s)); err != nil && !errors.Is(err, errLevelDone) {
				return nil, err
			}
		}
	}
	return nil, nil
}

func (s *Scanner) repeats(t *Type, v reflect.Value) bool {
	if !t.Nilable() {
		return false
	}
	r := reference{typ: t, at: v.UnsafePointer()}
	if t.Kind == reflect.Slice {
		r.length = v.Len()
	}
	if s.seen == nil {
		s.seen = map[reference]bool{}
	}
	seen := s.seen[r]
	s.seen[r] = true
	return seen
}

// level is the reflectwalk walker that queues the parts of one value.
type level Scanner

var errLevelDone = errors.New("level done")

func (l *level) add(v reflect.Value) {
	if !IsScalar(v.Kind()) || v.Type().PkgPath() != "" {
		l.queue = append(l.queue, v)
	}
}

func (l *level) Pointer(v reflect.Value) error {
	l.add(v.Elem())
	return reflectwalk.SkipEntry
}

func (l *level) Struct(v reflect.Value) error {
	v = Addressable(v)
	for _, f := range Of(v.Type()).Elements {
		if f.tag != tagSkip && f.tag != tagInner {
			l.add(Open(v.Field(f.Index)))
		}
	}
	return reflectwalk.SkipEntry
}

func (l *level) Slice(v reflect.Value) error {
	for i := range v.Len() {
		l.add(v.Index(i))
	}
	return errLevelDone
}

func (l *level) Array(v reflect.Value) error { return l.Slice(v) }

func (l *level) Map(v reflect.Value) error {
	for key, value := range v.Seq2() {
		l.add(key)
		l.add(value)
	}
	return errLevelDone
}

func (*level) StructField(reflect.StructField, reflect.Value) error { return nil }
func (*level) SliceElem(int, reflect.Value) error                   { return nil }
func (*level) ArrayElem(int, reflect.Value) error                   { return nil }
func (*level) MapElem(_, _, _ reflect.Value) error                  { return nil }
