package treetest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/product/layout"
)

// Check tries property on generated trees, and reports whether it held for all. The property
// fails by failing the t that it is given, as testify and [Equal] do, or by panicking, and calls
// Skip for a tree that it does not apply to.
//
// This and every other check tries the smallest trees first, and shrinks a failing one as [Shrink]
// does, as long as it fails in the same way. It then fails the test, without ending it, with the
// tree drawn, the tree as Go source, and the seed.
func Check[T any](t rapid.TB, trees *rapid.Generator[T], property func(t rapid.TB, tree T), opts ...CheckOption) bool {
	t.Helper()
	name := t.Name()
	return newChecker(trees, seeded(t, opts), func(trial *trial[T]) *failure {
		return record(name, func(t rapid.TB) { property(t, trial.tree()) })
	}).check(t)
}

// seeded lets a check within a rapid property take its seed from rapid, so that it can be replayed.
func seeded(t rapid.TB, opts []CheckOption) []CheckOption {
	if outer, ok := t.(*rapid.T); ok {
		seed := rapid.Uint64().Draw(outer, "treetest seed")
		return append([]CheckOption{func(s *settings) { s.seed, s.seedIsDrawn = seed, true }}, opts...)
	}
	return opts
}

// A failure is what went wrong on one tree.
type failure struct {
	// kind is the same for failures that count as one, so that shrinking stays with its bug.
	kind     string
	headline string
	details  string
}

// These kinds of failure are told from the rest.
const (
	skipped  = "skipped" // which is no failure
	timedOut = "timed out"
)

// A trial is one run of a property on one tree.
type trial[T any] struct {
	ctx   context.Context
	atlas *atlas
	root  *part
}

// tree returns a new copy of the tree each time.
func (t *trial[T]) tree() T { return build[T](t.root) }

type checker[T any] struct {
	*settings
	trees    *rapid.Generator[T]
	property func(*trial[T]) *failure
	atlas    *atlas
	seeds    *rand.Rand
	drawn    int
	// wantsMore, if set, says whether to go on from runs towards mostRuns.
	wantsMore func() bool
}

func newChecker[T any](trees *rapid.Generator[T], opts []CheckOption, property func(*trial[T]) *failure) *checker[T] {
	s := newSettings(opts)
	return &checker[T]{
		settings: s, trees: trees, property: property,
		atlas: newAtlas(layout.TypeFor[T](), s.families...), seeds: rand.New(rand.NewPCG(s.seed, 0)),
	}
}

// batchSize is how many trees are generated at a time, sorted by size, and kept to shrink with.
const batchSize = 1000

func (c *checker[T]) check(t rapid.TB) bool {
	t.Helper()
	passed := 0
	for n := c.nextBatch(); n > 0; n = c.nextBatch() {
		batch, err := c.draw(n)
		if err != nil {
			t.Errorf("the generator failed: %v\n%s", err, c.replay())
			return false
		}
		slices.SortStableFunc(batch, func(a, b *part) int { return a.all.compare(b.all) })
		for _, root := range batch {
			switch f := c.try(root); {
			case f == nil:
				passed++
			case f.kind != skipped:
				t.Errorf("%s", c.report(root, c.shrink(root, f, newStock(batch, true))))
				return false
			}
		}
	}
	if passed == 0 {
		t.Errorf("nothing was checked, as none of %d trees applied: generate trees that do\n%s", c.drawn, c.replay())
		return false
	}
	t.Logf("passed on %d trees, and skipped %d", passed, c.drawn-passed)
	return true
}

func (c *checker[T]) nextBatch() int {
	if c.drawn >= c.runs && c.wantsMore != nil && c.wantsMore() {
		return min(c.mostRuns-c.drawn, c.runs, batchSize)
	}
	return min(c.runs-c.drawn, batchSize)
}

func (c *checker[T]) draw(n int) (roots []*part, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	for range n {
		root, err := dissect(c.atlas, c.trees.Example(int(c.seeds.Int32())))
		if err != nil {
			return nil, err
		}
		roots, c.drawn = append(roots, root), c.drawn+1
	}
	return roots, nil
}

// try runs the property in a goroutine of its own, so that it can be given up on.
func (c *checker[T]) try(root *part) *failure {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	outcome := make(chan *failure, 1)
	go func() {
		f := &failure{kind: "exit", headline: "the property ended its goroutine: let it fail the t that it is given, and not the test's"}
		defer func() { outcome <- f }()
		f = guard(func() *failure {
			t := &trial[T]{ctx, c.atlas, root}
			if slices.ContainsFunc(c.conditions, func(valid func(any) bool) bool { return !valid(t.tree()) }) {
				return &failure{kind: skipped}
			}
			return c.property(t)
		})
	}()
	select {
	case f := <-outcome:
		return f
	case <-time.After(c.timeout):
		return &failure{kind: timedOut, headline: fmt.Sprintf("one tree has not ended after %v", c.timeout)}
	}
}

func (c *checker[T]) shrink(root *part, f *failure, stock *stock) *shrinker {
	s := &shrinker{
		root: root, failure: f, stopped: f.kind == timedOut,
		atlas: c.atlas, stock: stock, steps: c.steps, try: c.try,
		deadline: time.Now().Add(flagValue[time.Duration]("rapid.shrinktime")), tried: map[measure]bool{},
	}
	s.run()
	return s
}

func (c *checker[T]) report(original *part, s *shrinker) string {
	title := "on this tree"
	if from, to := original.all.nodes, s.root.all.nodes; to < from {
		title += fmt.Sprintf(", shrunk from %d nodes to %d", from, to)
	}
	if s.stopped {
		title += ", which there was no time to shrink further"
	}
	tree := build[T](s.root)
	return s.failure.headline + "\n" + section(title, draw(tree)) + s.failure.details + section("as Go source", Source(tree)) + c.replay()
}

func (c *checker[T]) replay() string { return fmt.Sprintf("to run it again: -rapid.seed=%d", c.seed) }

// section returns a title, and below it an indented text.
func section(title, text string) string {
	var b strings.Builder
	b.WriteString(title + ":\n")
	for line := range strings.Lines(strings.TrimRight(text, "\n") + "\n") {
		b.WriteString("    " + line)
	}
	return b.String()
}
