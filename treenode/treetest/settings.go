package treetest

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/product/layout"
)

// A CheckOption adjusts a check, [Shrink], or an assertion about a rule.
type CheckOption func(*settings)

type settings struct {
	seedIsDrawn bool // by an outer rapid property, which -rapid.seed has seeded already
	runs        int
	mostRuns    int
	seed        uint64
	timeout     time.Duration
	maxGrowth   int
	families    []*layout.Type
	conditions  []func(tree any) bool
	steps       []func(node any) []any
	prepare     []func(*rules.Run) *rules.Run
	mayNotFire  []string
	anyMayRest  bool
}

// Runs sets the number of trees to try. The default is 1,000, and 200 under -short: ten times
// what rapid would try, so that -rapid.checks moves it too. [Typed] trees get five times that. Without this option, a check of rules
// goes on to ten times as many while some rule has fired on fewer than a twentieth of that number.
func Runs(n int) CheckOption { return func(s *settings) { s.runs, s.mostRuns = n, n } }

// Seed fixes the trees that are tried, which are otherwise new on each run. -rapid.seed overrules it.
func Seed(seed uint64) CheckOption { return func(s *settings) { s.seed = seed } }

// Timeout sets how long one tree may take, which is 20 seconds by default. Go cannot end a
// goroutine, so one that ignores its run's context goes on after the check has failed.
func Timeout(d time.Duration) CheckOption { return func(s *settings) { s.timeout = d } }

// MaxGrowth sets how many nodes rules may add to a tree before they are taken never to end, which
// is 10,000 by default.
func MaxGrowth(nodes int) CheckOption { return func(s *settings) { s.maxGrowth = nodes } }

// Where leaves out the trees for which valid is false, both those generated and those that
// shrinking arrives at. Give it whatever a generator of your own guarantees and a hoisted subtree
// can break, such as that a query is well typed. T is the generator's type. A check fails if fewer than
// one tree in twenty is left.
func Where[T any](valid func(T) bool) CheckOption {
	return func(s *settings) {
		s.conditions = append(s.conditions, func(tree any) bool {
			root, ok := tree.(T)
			if !ok && tree != nil {
				panic(fmt.Errorf("treetest.Where takes %s, but the tree is a %T: take the generator's type", layout.TypeFor[T](), tree))
			}
			return valid(root)
		})
	}
}

// ShrinkWith adds a step to shrinking: simpler returns nodes that might stand in the place of a
// node of type N. One is taken if it fits there, keeps the failure, and has fewer nodes, fewer
// items or smaller payload.
func ShrinkWith[N, T any](simpler func(N) []T) CheckOption {
	return func(s *settings) {
		s.steps = append(s.steps, func(node any) (nodes []any) {
			if n, ok := node.(N); ok {
				for _, candidate := range simpler(n) {
					nodes = append(nodes, candidate)
				}
			}
			return nodes
		})
	}
}

// Through makes shrinking enter the trees of family E that the nodes hold. It does so anyway for
// those that a queryplan.Base or a field tagged tree:"inner" tells of.
func Through[E any]() CheckOption {
	return func(s *settings) { s.families = append(s.families, layout.TypeFor[E]()) }
}

// WithRun passes each new run through prepare, which gives it the values that the rules need.
func WithRun(prepare func(*rules.Run) *rules.Run) CheckOption {
	return func(s *settings) { s.prepare = append(s.prepare, prepare) }
}

// MayNotFire excuses the named rules or laws of a set from having to fire, or without names any of them.
// One rule at least must still fire.
func MayNotFire(names ...string) CheckOption {
	return func(s *settings) {
		s.mayNotFire, s.anyMayRest = append(s.mayNotFire, names...), s.anyMayRest || len(names) == 0
	}
}

func newSettings(opts []CheckOption) *settings {
	s := &settings{runs: 10 * flagValue[int]("rapid.checks"), seed: 1 + rand.Uint64N(1<<40), timeout: 20 * time.Second, maxGrowth: 10_000}
	if flagValue[bool]("test.short") {
		s.runs /= 5
	}
	s.mostRuns = 10 * s.runs
	for _, opt := range opts {
		opt(s)
	}
	if !s.seedIsDrawn {
		s.seed = cmp.Or(flagValue[uint64]("rapid.seed"), s.seed)
	}
	s.seed = cmp.Or(s.seed, seedForZero)
	return s
}

// seedForZero stands in for Seed(0), which could not be passed back, as -rapid.seed=0 means any.
const seedForZero = 1 << 41

// flagValue returns a flag of another package, or the zero V if there is none such.
func flagValue[V any](name string) (value V) {
	if f := flag.Lookup(name); f != nil {
		if getter, ok := f.Value.(flag.Getter); ok {
			value, _ = getter.Get().(V)
		}
	}
	return value
}
