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
	skipped  = "skipped"  // which is no failure
	rejected = "rejected" // by Where, and no failure either
	timedOut = "timed out"
)

// A trial is one run of a property on one tree.
type trial[T any] struct {
	ctx   context.Context
	atlas *atlas
	root  *part
	// planted says that a law's pattern was put into the tree, which its generator might never make.
	planted bool
}

// tree returns a new copy of the tree each time.
func (t *trial[T]) tree() T { return build[T](t.root) }

type checker[T any] struct {
	*settings
	trees    *sampler[T]
	property func(*trial[T]) *failure
	atlas    *atlas
	planter  planter
	planted  map[*part]bool
	typed    *grammar // of the generator, if it has Typed
	drawn    int
	// wantsMore, if set, says whether to go on from runs towards mostRuns.
	wantsMore func() bool
}

func newChecker[T any](trees *rapid.Generator[T], opts []CheckOption, property func(*trial[T]) *failure) *checker[T] {
	s := newSettings(opts)
	c := &checker[T]{
		settings: s, trees: newSampler(trees, s.seed), property: property,
		atlas: newAtlas(layout.TypeFor[T](), s.families...),
	}
	if g := grammarOf(trees); g != nil {
		c.atlas = newAtlas(layout.TypeFor[T](), slices.Concat(s.families, g.families[1:])...)
		if g.typing != nil {
			c.typed = g
			if s.runs != s.mostRuns { // few trees have the several binders that a fault of scoping needs
				s.runs *= 5
			}
		}
	}
	c.planter = planter{atlas: c.atlas, random: rand.New(rand.NewPCG(s.seed, 0)), admits: c.admits}
	return c
}

// admits reports whether a tree that the generator did not make is well typed, and meets each Where.
func (c *checker[T]) admits(root *part) bool { return c.isTyped(root) && c.meetsConditions(root) }

func (c *checker[T]) isTyped(root *part) bool { return c.typed == nil || c.typed.typing.admits(root) }

func (c *checker[T]) meetsConditions(root *part) bool {
	return !slices.ContainsFunc(c.conditions, func(valid func(any) bool) bool { return !valid(build[T](root)) })
}

// batchSize is how many trees are generated at a time, sorted by size, and kept to shrink with.
const batchSize = 1000

func (c *checker[T]) check(t rapid.TB) bool {
	t.Helper()
	passed, rejections := 0, 0
	for n := c.nextBatch(); n > 0; n = c.nextBatch() {
		batch, err := c.draw(n)
		if err != nil {
			t.Errorf("the generator failed: %v\n%s", err, c.replay())
			return false
		}
		generated := slices.Clone(batch)
		c.plant(batch)
		slices.SortStableFunc(batch, func(a, b *part) int { return a.all.compare(b.all) })
		for _, root := range batch {
			switch f := c.try(root); {
			case f == nil:
				passed++
			case f.kind == rejected:
				rejections++
			case f.kind != skipped:
				t.Errorf("%s", c.report(root, c.shrink(root, f, newStock(generated, true))))
				return false
			}
		}
	}
	if kept := c.drawn - rejections; kept*fewestKept < c.drawn {
		t.Errorf("next to nothing was checked, as Where rejected %d of %d trees: generate trees that meet it, as Typed does\n%s",
			rejections, c.drawn, c.replay())
		return false
	}
	if passed == 0 {
		t.Errorf("nothing was checked, as none of %d trees applied: generate trees that do\n%s", c.drawn, c.replay())
		return false
	}
	t.Logf("passed on %d trees, and skipped %d", passed, c.drawn-passed)
	return true
}

// fewestKept says that one in so many trees must meet the conditions of Where.
const fewestKept = 20

func (c *checker[T]) plant(batch []*part) {
	generated := slices.Clone(batch)
	c.planter.plantAll(batch)
	c.planted = map[*part]bool{}
	for i, root := range batch {
		c.planted[root] = root != generated[i]
	}
}

func (c *checker[T]) nextBatch() int {
	if c.drawn >= c.runs && c.wantsMore != nil && c.wantsMore() {
		return min(c.mostRuns-c.drawn, c.runs, batchSize)
	}
	return min(c.runs-c.drawn, batchSize)
}

func (c *checker[T]) draw(n int) (roots []*part, err error) {
	trees, err := c.trees.draw(n)
	for i := 0; i < len(trees) && err == nil; i++ {
		var root *part
		root, err = dissect(c.atlas, trees[i])
		roots, c.drawn = append(roots, root), c.drawn+1
	}
	return roots, err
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
			if !c.meetsConditions(root) {
				return &failure{kind: rejected}
			}
			return c.property(&trial[T]{ctx, c.atlas, root, c.planted[root]})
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
		atlas: c.atlas, stock: stock, steps: c.steps, try: c.try, isTyped: c.isTyped,
		deadline: time.Now().Add(flagValue[time.Duration]("rapid.shrinktime")), tried: map[measure]bool{},
	}
	for s.run(); c.typed != nil && s.root.all.nodes > fewNodes && c.findSmaller(s); {
		s.run()
	}
	return s
}

// fewNodes is the size of a tree that is read at a glance, and not worth a second of searching.
const fewNodes = 7

// findSmaller looks among new trees for one that fails alike and has fewer nodes of the same kinds. Scopes and types
// rule out most single steps, so shrinking alone can end far from the smallest tree.
func (c *checker[T]) findSmaller(s *shrinker) bool {
	const batches, perBatch = 100, 100
	small := *c.typed
	small.focus = map[*layout.Type]bool{}
	eachPart(s.root, func(p *part) { small.focus[p.shape.typ] = true })
	small.maxNodes = s.root.all.nodes - 1
	small.minNodes = max(small.maxNodes-1, small.root.least(small.maxDepth))
	trees := newSampler(generatorOf[T](&small), c.seed+uint64(small.maxNodes))
	for i := 0; i < batches && small.minNodes <= small.maxNodes && !s.stopped && time.Now().Before(s.deadline); i++ {
		batch, err := trees.draw(perBatch)
		for _, tree := range batch {
			if root, err := dissect(c.atlas, tree); err == nil && root.all.nodes <= small.maxNodes && s.take(root) {
				return true
			}
		}
		if err != nil {
			break
		}
	}
	return false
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
