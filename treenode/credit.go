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
	putsOff bool // a subtree without a summary is entered as it is
	ranOut  bool
}

const (
	firstCredit    = 8
	creditPerMatch = 4
	endlessCredit  = math.MaxInt / 2
)

// openCredit puts summaries off if only the rule's type prunes, and the root has none yet.
func (w *walker) openCredit(root ref, k *kind) {
	if w.pace == plain && w.prunes && w.reach&nearest == 0 && (!k.prunable || k.base.In(root).Hints(nil)) {
		w.credit = credit{balance: firstCredit, putsOff: true}
	} else {
		w.credit.balance = endlessCredit
	}
}

func (c *credit) earn() { c.balance += creditPerMatch }

// spend reports whether the credit has lasted.
func (c *credit) spend() bool {
	c.balance--
	return c.balance >= 0
}

// runOut ends the putting off, after the visit of n has used up the credit. The root must wait for
// the end of the walk, or the stacks of the two descents would add up.
func (w *walker) runOut(n ref) {
	if w.credit.balance = endlessCredit; w.credit.putsOff {
		w.credit.putsOff, w.credit.ranOut = false, true
		w.admitted = openSet
		w.summarize(n)
	}
}

func (w *walker) summarize(n ref) {
	if _, err := nodeTypeOf(n.Value()).summary(n); err != nil {
		w.Fail(err)
	}
}
