package treenode

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/treekit/treekit/product/layout"
)

// Pattern is something that a subtree may contain: a node of some type ([PatternOf]), or a
// node that declares it ([NewPattern]). It is Spark's TreePattern.
type Pattern struct{ p *pattern }

type pattern struct {
	name string
	bit  uint // of all but an interface
	// listed says that a node has the type or may declare the pattern. patterns guards it.
	listed bool
	// members are the bits of the known types that implement an interface; nil for other patterns.
	members atomic.Pointer[layout.Bits]
	isIn    func(PatternBits) bool // made once, so that Containing allocates nothing
}

// PatternDeclarer is implemented by nodes that have patterns beyond their type. The result may
// depend on the node's own fields.
type PatternDeclarer interface{ NodePatterns() []Pattern }

// Bits that every summary has beside the users' patterns.
const (
	bitOpen     = iota // the subtree has a node that may change, so the set is incomplete
	bitNoOrigin        // it has a node with a Base and no origin
	bitInner           // it has an inner tree
	bitIndirect        // its root is a plan, and has plans of its family elsewhere than in its children
	bitAlways
	firstPatternBit
)

// patterns assigns the bits. A type gets its bit before any set has it, and joins the patterns
// of its interfaces at the same moment, so the order in which types and rules are met is of no account.
var patterns = struct {
	sync.Mutex
	all    []*pattern
	byType map[reflect.Type]*pattern
	ifaces []reflect.Type
}{byType: map[reflect.Type]*pattern{}}

// NewPattern returns a pattern for nodes to declare with [PatternDeclarer].
func NewPattern(name string) Pattern {
	patterns.Lock()
	defer patterns.Unlock()
	p := withNextBit(newPattern(name))
	p.listed = true
	return Pattern{p}
}

func newPattern(name string) *pattern {
	p := &pattern{name: name}
	p.isIn = func(b PatternBits) bool { return b.ContainsPattern(Pattern{p}) }
	return p
}

func withNextBit(p *pattern) *pattern {
	p.bit = firstPatternBit + uint(len(patterns.all))
	patterns.all = append(patterns.all, p)
	return p
}

func (p *pattern) in(set *layout.Bits) bool {
	if p.bit != 0 {
		return set.Has(p.bit)
	}
	return set.Intersects(p.members.Load())
}

// HasInnerTree is the pattern of a node with a tree in a field tagged tree:"inner".
var HasInnerTree = Pattern{&pattern{name: "inner tree", bit: bitInner}}

// everywhere stands for the types that have no pattern of their own: predeclared ones, and
// unnamed containers and interfaces without methods.
var everywhere = func() Pattern {
	p := newPattern("any value")
	p.bit = bitAlways
	return Pattern{p}
}()

// payloadPatterns has the types that are in sets because a field could hold them, whether or not it does.
var payloadPatterns atomic.Pointer[layout.Bits]

// typePatterns returns the patterns of a value of type t that has fields of the payload types.
func typePatterns(t *layout.Type, isNode bool, payload []*layout.Type) (bits layout.Bits) {
	for _, part := range payload {
		if p := patternOfType(part); p != everywhere {
			bits.Add(p.p.bit)
		}
	}
	own := patternOfType(t).p
	patterns.Lock()
	defer patterns.Unlock()
	all := bits
	if known := payloadPatterns.Load(); known != nil {
		all.Union(known)
	}
	payloadPatterns.Store(&all)
	own.listed = own.listed || isNode
	bits.Add(own.bit)
	bits.AddFlag(bitAlways)
	return bits
}

var patternsByPointerType layout.Table[Pattern]

// PatternOf returns the pattern of the nodes of type N or, for an interface, of all that
// implement it. A type and a pointer to it have one pattern. If N is no node, a subtree may have
// the pattern and yet no value of the type.
func PatternOf[N any]() Pattern {
	if known := patternsByPointerType.Get((*N)(nil)); known != nil {
		return *known
	}
	return *patternsByPointerType.Add((*N)(nil), patternOfType(layout.TypeFor[N]()))
}

// PatternOfType is [PatternOf] for a type that is known only at run time.
func PatternOfType(t reflect.Type) Pattern { return patternOfType(layout.Of(t)) }

func patternOfType(t *layout.Type) Pattern {
	r := t.Body().Reflect
	if r.PkgPath() == "" && r.Kind() != reflect.Struct && r.NumMethod() == 0 || r.Kind() == reflect.Interface && t != t.Body() {
		return everywhere
	}
	patterns.Lock()
	defer patterns.Unlock()
	if known := patterns.byType[r]; known != nil {
		return Pattern{known}
	}
	p := newPattern(t.Name())
	if r.Kind() == reflect.Interface {
		var members layout.Bits
		for other, member := range patterns.byType {
			if implements(other, r) {
				members.Add(member.bit)
			}
		}
		p.members.Store(&members)
		patterns.ifaces = append(patterns.ifaces, r)
	} else {
		withNextBit(p)
	}
	for _, iface := range patterns.ifaces {
		if implements(r, iface) {
			group := &patterns.byType[iface].members
			members := *group.Load()
			members.Add(p.bit)
			group.Store(&members)
		}
	}
	patterns.byType[r] = p
	return Pattern{p}
}

func implements(node, iface reflect.Type) bool {
	return node.Kind() != reflect.Interface && reflect.PointerTo(node).Implements(iface)
}

// String returns the name of the pattern or of its type.
func (p Pattern) String() string {
	if p.p == nil {
		return ""
	}
	return p.p.name
}

// PatternBits is the exact set of patterns in a subtree, its held and inner trees included.
type PatternBits struct{ set *layout.Set }

// ContainsPattern reports whether the subtree has p.
func (b PatternBits) ContainsPattern(p Pattern) bool {
	return p.p != nil && b.set != nil && p.p.in(&b.set.Bits)
}

// ContainsAllPatterns reports whether the subtree has each of the patterns.
func (b PatternBits) ContainsAllPatterns(patterns ...Pattern) bool {
	for _, p := range patterns {
		if !b.ContainsPattern(p) {
			return false
		}
	}
	return true
}

// ContainsAnyPattern reports whether the subtree has at least one of the patterns.
func (b PatternBits) ContainsAnyPattern(patterns ...Pattern) bool {
	for _, p := range patterns {
		if b.ContainsPattern(p) {
			return true
		}
	}
	return false
}

// Names returns the sorted names of the subtree's node types and declared patterns.
func (b PatternBits) Names() []string {
	patterns.Lock()
	defer patterns.Unlock()
	var names []string
	for _, p := range patterns.all {
		if p.listed && b.ContainsPattern(Pattern{p}) {
			names = append(names, p.name)
		}
	}
	slices.Sort(names)
	return names
}

// ContainsAny returns a condition for [WithPruning] that holds where any of the patterns is.
// Making one allocates, so keep it in a variable.
func ContainsAny(patterns ...Pattern) func(PatternBits) bool {
	fixed, complete := fixedBits(patterns)
	return func(b PatternBits) bool {
		return b.set != nil && b.set.Intersects(&fixed) || !complete && b.ContainsAnyPattern(patterns...)
	}
}

// fixedBits returns the bits of the patterns, and whether that is all: an interface may gain members.
func fixedBits(patterns []Pattern) (bits layout.Bits, complete bool) {
	complete = true
	for _, p := range patterns {
		if p.p != nil && p.p.members.Load() == nil {
			bits.Add(p.p.bit)
		} else {
			complete = false
		}
	}
	return bits, complete
}

// ContainsAll returns a condition for [WithPruning] that holds where all the patterns are.
func ContainsAll(patterns ...Pattern) func(PatternBits) bool {
	return func(b PatternBits) bool { return b.ContainsAllPatterns(patterns...) }
}

// PatternsOf returns the patterns in n's subtree: Spark's treePatternBits. It takes constant
// time once a tree whose nodes all have a [Base] has been summarized.
func PatternsOf[T any](n T) PatternBits {
	if set := summaryOf(n); set == nil || !isOpen(set) {
		return PatternBits{set}
	}
	return PatternBits{must(rootKind(n).member(n).exactSummary())}
}

// Contains reports whether n's subtree, with its inner trees, has a value of type N.
func Contains[N, T any](n T) bool {
	p := PatternOf[N]()
	if !PatternsOf(n).ContainsPattern(p) {
		return false
	}
	if p != everywhere && !p.p.in(payloadPatterns.Load()) {
		return true
	}
	return Exists(n, func(N) bool { return true }, WithInnerTrees[T](), KeepSharing())
}
