package plans

// Traits are what an operator promises about its rows. Rules ask for a trait rather than list the types
// that have it, so an operator that declares its traits gets those rules. To leave one out is always safe.
type Traits uint16

// The traits. All but the last three are for an operator with one child.
const (
	// KeepsValues says that the columns which it passes on hold the values of one input row. What is
	// true of them below it, such as a constraint or a constant value, is true above it.
	KeepsValues Traits = 1 << iota
	// KeepsKeys says that it passes on every column and no row twice, so the child's keys are its own.
	KeepsKeys
	// KeepsRows says that it gives exactly the rows of its child, in any order.
	KeepsRows
	// KeepsOrder says that it leaves the rows of each partition in their order.
	KeepsOrder
	// KeepsEmpty says that it gives no rows when its child gives none.
	KeepsEmpty
	// Repartitions says that all it does is move rows between partitions, which undoes any sort below.
	Repartitions
	// CommutesWithFilter says that a condition on the child's columns may as well be tested below it.
	CommutesWithFilter
	// PassesCorrelation says that, in a subquery, an operator below it may read the outer query's columns.
	PassesCorrelation
	// AllowsRandom says that it evaluates its expressions once for a row, so they may be nondeterministic.
	AllowsRandom
	// ClosesScope says that the operators above it cannot read the keys that a USING join below has hidden.
	ClosesScope
)

// The usual sets of traits.
const (
	// NoTraits is for an operator that promises nothing.
	NoTraits Traits = 0
	// Marks is for an operator that only tells rules something about its child, as a hint does.
	Marks = KeepsValues | KeepsRows | PassesCorrelation
	// DropsRows is for an operator that passes on some of its rows unchanged, as a limit does.
	DropsRows = KeepsValues | KeepsKeys | KeepsEmpty | PassesCorrelation
	// MovesRows is for an operator that passes on all of its rows in a new arrangement, as a sort does.
	MovesRows = DropsRows | KeepsRows | CommutesWithFilter
)

// Has reports whether an operator declares all of the traits.
func Has(plan LogicalPlan, traits Traits) bool {
	own, ok := plan.(KnowsTraits)
	return ok && own.Traits()&traits == traits
}
