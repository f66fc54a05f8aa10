package treenode

import (
	"math"
)

// credit decides when a walk that only its rule's type prunes summarizes a new tree. A summary
// costs several visits a node, and saves nothing where the rule matches all over. So each match
// earns credit and each other node spends some, and the tree is summarized once that runs out.
// The work done in vain is thus within a constant factor of the matches.
type credit struct {
	balance int
	root    ref // zero unless summaries are being put off
}

const (
	firstCredit    = 8
	creditPerMatch = 4
	endlessCredit  = math.MaxInt / 2
)

func (c *credit) earn() { c.balance += creditPerMatch }

// spend reports whether the credit has lasted.
func (c *credit) spend() bool {
	c.balance--
	return c.balance >= 0
}

// putsOff reports whether a subtree without a summary is to be entered as it is.
func (c *credit) putsOff() bool { return c.root != ref{} }

// summarizeFrom ends the putting off, after the visit of n has used up the credit.
func (w *walker) summarizeFrom(n ref) {
	root := w.credit.root
	if w.credit = (credit{balance: endlessCredit}); root == (ref{}) {
		return
	}
	w.admitted = openSet
	for _, tree := range [...]ref{root, n} { // the root may have no Base
		if _, err := nodeTypeOf(tree.Value()).summary(tree); err != nil {
			w.Fail(err)
		}
	}
}
