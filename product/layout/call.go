package layout

import (
	"reflect"
	"unsafe"
)

// Func is a func whose type is known only at run time, and whose results are the fields of R.
type Func[R any] struct {
	value  any
	params []*Type
	words  int // that the arguments take, or -1 if the call must go through reflect
}

// maxWords is how many words of arguments every target passes alike, be they pointers or interfaces.
const maxWords = 8

// FuncOf prepares f for calls. Its results must be assignable to the fields of the struct R.
func FuncOf[R any](f any) *Func[R] {
	signature, prepared := reflect.TypeOf(f), &Func[R]{value: f}
	direct := true
	for param := range signature.Ins() {
		t := Of(param)
		prepared.params, prepared.words = append(prepared.params, t), prepared.words+int(t.size/wordSize)
		direct = direct && (t.Kind == reflect.Interface || t.Kind == reflect.Pointer)
	}
	for i := range signature.NumOut() {
		result := Of(signature.Out(i))
		direct = direct && result.Reflect == reflect.TypeFor[R]().Field(i).Type && (result.Kind == reflect.Interface || result.direct)
	}
	if !direct || prepared.words > maxWords {
		prepared.words = -1
	}
	return prepared
}

// Call calls the func with arguments that fit its parameters and are not nil. reflect's Call would
// cost several times what a law does, so pointers and interfaces are passed as the words they are.
func (f *Func[R]) Call(args []any) R {
	if f.words < 0 {
		return f.CallSlowly(args)
	}
	type p = unsafe.Pointer
	var w [maxWords]p
	n := 0
	for i, t := range f.params {
		if t.Kind == reflect.Interface {
			word, _ := t.Accepts(args[i])
			w[n], n = word.p, n+1
		}
		w[n], n = IdentityOf(args[i]).data, n+1
	}
	code := IdentityOf(f.value).data
	switch at := p(&code); n {
	case 0:
		return (*(*func() R)(at))()
	case 1:
		return (*(*func(p) R)(at))(w[0])
	case 2:
		return (*(*func(p, p) R)(at))(w[0], w[1])
	case 3:
		return (*(*func(p, p, p) R)(at))(w[0], w[1], w[2])
	case 4:
		return (*(*func(p, p, p, p) R)(at))(w[0], w[1], w[2], w[3])
	case 5:
		return (*(*func(p, p, p, p, p) R)(at))(w[0], w[1], w[2], w[3], w[4])
	case 6:
		return (*(*func(p, p, p, p, p, p) R)(at))(w[0], w[1], w[2], w[3], w[4], w[5])
	case 7:
		return (*(*func(p, p, p, p, p, p, p) R)(at))(w[0], w[1], w[2], w[3], w[4], w[5], w[6])
	default:
		return (*(*func(p, p, p, p, p, p, p, p) R)(at))(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7])
	}
}

// CallSlowly is Call through reflect, and takes nil for a zero argument.
func (f *Func[R]) CallSlowly(args []any) R {
	in, results := make([]reflect.Value, len(f.params)), new(R)
	for i, t := range f.params {
		if in[i] = reflect.ValueOf(args[i]); args[i] == nil {
			in[i] = reflect.Zero(t.Reflect)
		}
	}
	for i, out := range reflect.ValueOf(f.value).Call(in) {
		Open(reflect.ValueOf(results).Elem().Field(i)).Set(out)
	}
	return *results
}
