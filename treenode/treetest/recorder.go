package treetest

import (
	"fmt"
	"iter"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"pgregory.net/rapid"
)

// A recorder is the t of one trial.
type recorder struct {
	name string

	mu     sync.Mutex
	output strings.Builder
	kind   string // of the first failure
}

// ended is what a recorder panics with to end its trial.
type ended struct{}

// record runs property, and returns its failure if it has one.
func record(name string, property func(rapid.TB)) (f *failure) {
	r := &recorder{name: name}
	defer func() {
		if p := recover(); p != nil && p != (ended{}) {
			f = panicked(p)
		} else if r.kind != "" {
			f = &failure{kind: r.kind, headline: "the property does not hold"}
		}
		if f != nil && r.output.Len() > 0 {
			f.details += section("it says", r.output.String())
		}
	}()
	property(r)
	return nil
}

func (r *recorder) end(kind string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.kind == "" {
		r.kind = kind
	}
}

func (r *recorder) Helper()      {}
func (r *recorder) Name() string { return r.name }

// Fail tells failures apart by the line of the property on which they happen.
func (r *recorder) Fail() {
	var outermost runtime.Frame
	for frame := range callers() {
		outermost = frame
	}
	r.end(fmt.Sprintf("%s:%d", outermost.File, outermost.Line))
}

func (r *recorder) Failed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.kind != "" && r.kind != skipped
}

func (r *recorder) Logf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.output.WriteString(strings.Trim(fmt.Sprintf(format, args...), "\n") + "\n")
}

func (r *recorder) Log(args ...any)                   { r.Logf("%s", fmt.Sprintln(args...)) }
func (r *recorder) Error(args ...any)                 { r.Log(args...); r.Fail() }
func (r *recorder) Errorf(format string, args ...any) { r.Logf(format, args...); r.Fail() }
func (r *recorder) FailNow()                          { r.Fail(); panic(ended{}) }
func (r *recorder) Fatal(args ...any)                 { r.Log(args...); r.FailNow() }
func (r *recorder) Fatalf(format string, args ...any) { r.Logf(format, args...); r.FailNow() }
func (r *recorder) SkipNow()                          { r.end(skipped); panic(ended{}) }
func (r *recorder) Skip(...any)                       { r.SkipNow() }
func (r *recorder) Skipf(string, ...any)              { r.SkipNow() }

// guard turns a panic of f into a failure.
func guard(f func() *failure) (result *failure) {
	defer func() {
		if p := recover(); p != nil {
			result = panicked(p)
		}
	}()
	return f()
}

// panicked describes the panic in progress. Panics are told apart by their type and their place.
func panicked(p any) *failure {
	const mostFrames = 8
	var frames []string
	for frame := range callers() {
		if frames = append(frames, fmt.Sprintf("%s:%d", frame.File, frame.Line)); len(frames) == mostFrames {
			break
		}
	}
	f := &failure{kind: fmt.Sprintf("panic %T", p), headline: fmt.Sprintf("panic: %v", p)}
	if len(frames) > 0 {
		f.kind += frames[0]
		f.details = section("it panics at", strings.Join(frames, "\n"))
	}
	return f
}

var (
	ownPackage = reflect.TypeFor[recorder]().PkgPath()
	ownModule  = strings.TrimSuffix(ownPackage, "treenode/treetest")
)

// callers yields the frames that are the user's, innermost first: not those of the runtime, of
// package testing, or of the toolkit.
func callers() iter.Seq[runtime.Frame] {
	const mostCallers = 1024
	counters := make([]uintptr, mostCallers)
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters)])
	return func(yield func(runtime.Frame) bool) {
		for more := true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			switch pkg, _ := splitFuncName(frame.Function); strings.TrimPrefix(pkg, ownModule) {
			case "runtime", "testing", "product", "product/layout", "treenode", "treenode/treetest", "queryplan", "catalyst/rules":
			default:
				more = yield(frame) && more
			}
		}
	}
}

// splitFuncName takes the runtime's name of a function, such as "example.com/a%2ev2.(*T).Do".
func splitFuncName(full string) (pkg, name string) {
	generic, _, _ := strings.Cut(full, "[")
	slash := strings.LastIndexByte(generic, '/') + 1
	last, name, _ := strings.Cut(full[slash:], ".")
	return full[:slash] + strings.ReplaceAll(last, "%2e", "."), name
}

func funcName(f reflect.Value) (pkg, name string) {
	return splitFuncName(runtime.FuncForPC(f.Pointer()).Name())
}
