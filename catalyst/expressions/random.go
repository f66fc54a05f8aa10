package expressions

import (
	"github.com/treekit/treekit/catalyst/expressions/internal/random"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

// ExpressionWithRandomSeed is the pattern that every Seeded node declares.
var ExpressionWithRandomSeed = treenode.NewPattern("EXPRESSION_WITH_RANDOM_SEED")

// Seeded is a random function. Unless the query gives it a seed, it is unresolved until the analyzer
// draws one, so that an analyzed plan yields the same rows each time it runs.
type Seeded interface {
	Expression
	HasSeed() bool
	WithSeed(seed int64) Expression
}

// generated is the mixin of a function that makes a new value for each row.
type generated struct{ Node }

// Deterministic is false.
func (*generated) Deterministic() bool { return false }

// Nullable is false.
func (*generated) Nullable() bool { return false }

// NodePatterns declares ExpressionWithRandomSeed.
func (*generated) NodePatterns() []treenode.Pattern {
	return []treenode.Pattern{ExpressionWithRandomSeed}
}

// UnresolvedSeed stands where the analyzer is to put a seed.
type UnresolvedSeed struct{ Unresolved }

// randomNumber is the mixin of Rand and Randn.
type randomNumber struct {
	generated
	Seed Expression
	// HideSeed keeps a seed that the analyzer drew out of the column's name.
	HideSeed bool
}

func newRandomNumber(seed Expression) randomNumber {
	if seed == nil {
		return randomNumber{Seed: &UnresolvedSeed{}, HideSeed: true}
	}
	return randomNumber{Seed: seed}
}

// DataType is double.
func (*randomNumber) DataType() types.DataType { return types.Double }

// InputTypes is an int or a bigint.
func (*randomNumber) InputTypes() []types.Expected {
	return []types.Expected{types.OneOf{types.Integer, types.Long}}
}

// NoImplicitCasts marks the seed's type as exact.
func (*randomNumber) NoImplicitCasts() bool { return true }

// HasSeed reports whether the seed is settled.
func (r *randomNumber) HasSeed() bool {
	_, missing := r.Seed.(*UnresolvedSeed)
	return !missing
}

func (r *randomNumber) print(p *Printer, name string) {
	if r.HideSeed && !p.IsPlan() {
		p.Call(name)
	} else {
		p.Call(name, r.Seed)
	}
}

// compile starts a generator of the partition's own. A NULL seed counts as zero.
func (r *randomNumber) compile(c *Compiler, draw func(*random.XORShift) float64) Evaluator {
	value, err := Eval(r.Seed, c.Env)
	if err != nil {
		return c.Fail(err)
	}
	seed := int64(c.Partition)
	if value != nil {
		seed += types.Int64(value)
	}
	generator := random.NewXORShift(seed)
	return func(Row) (any, error) { return draw(generator), nil }
}

// Rand is a number drawn evenly from [0, 1).
type Rand struct{ randomNumber }

// NewRand returns rand(seed). The seed is a constant, or nil for the analyzer to draw.
func NewRand(seed Expression) *Rand { return &Rand{newRandomNumber(seed)} }

// WithSeed returns r with the given seed.
func (r *Rand) WithSeed(seed int64) Expression {
	seeded := treenode.Copy(r)
	seeded.Seed = Lit(seed)
	return seeded
}

// Print keeps the alias random for plans alone.
func (r *Rand) Print(p *Printer) {
	if p.IsPlan() {
		r.print(p, CalledAs(r, "rand"))
	} else {
		r.print(p, "rand")
	}
}

// Compile draws a number for each row.
func (r *Rand) Compile(c *Compiler) Evaluator { return r.compile(c, (*random.XORShift).Float64) }

// Randn is a number drawn from the standard normal distribution.
type Randn struct{ randomNumber }

// NewRandn returns randn(seed). The seed is a constant, or nil for the analyzer to draw.
func NewRandn(seed Expression) *Randn { return &Randn{newRandomNumber(seed)} }

// WithSeed returns r with the given seed.
func (r *Randn) WithSeed(seed int64) Expression {
	seeded := treenode.Copy(r)
	seeded.Seed = Lit(seed)
	return seeded
}

// Print writes randn(seed).
func (r *Randn) Print(p *Printer) { r.print(p, "randn") }

// Compile draws a number for each row.
func (r *Randn) Compile(c *Compiler) Evaluator { return r.compile(c, (*random.XORShift).NormFloat64) }

// UUID is a random identifier of 36 characters. The zero value awaits its seed.
type UUID struct {
	generated
	Seed product.Option[int64]
}

// DataType is string.
func (*UUID) DataType() types.DataType { return types.String }

// HasSeed reports whether the seed is settled.
func (u *UUID) HasSeed() bool {
	_, ok := u.Seed.Get()
	return ok
}

// Resolved is HasSeed.
func (u *UUID) Resolved() bool { return u.HasSeed() }

// WithSeed returns u with the given seed.
func (u *UUID) WithSeed(seed int64) Expression {
	seeded := treenode.Copy(u)
	seeded.Seed = product.Some(seed)
	return seeded
}

// Print shows the seed in plans alone.
func (u *UUID) Print(p *Printer) {
	switch seed, ok := u.Seed.Get(); {
	case !p.IsPlan():
		p.Text("uuid()")
	case ok:
		p.Printf("uuid(Some(%v))", seed)
	default:
		p.Text("uuid(None)")
	}
}

// Compile draws an identifier for each row.
func (u *UUID) Compile(c *Compiler) Evaluator {
	seed, _ := u.Seed.Get()
	generator := random.NewUUIDs(seed + int64(c.Partition))
	return func(Row) (any, error) { return generator.Next(), nil }
}
