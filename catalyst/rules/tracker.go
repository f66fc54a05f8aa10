package rules

import (
	"fmt"
	"time"

	"github.com/treekit/treekit/treenode"
)

// Tracker records what the rules of one [Run] did: Spark's QueryPlanningTracker and its plan
// change log. The zero Tracker is ready to use. It keeps every changed tree alive.
type Tracker struct {
	// CountNodes fills in the Counts of each rule, which slows traversals a little.
	CountNodes bool

	changes []Change
	ledgers []*ledger
	started int // the number of accounts in which a rule has run
}

// Change is one run of a rule that changed the tree.
type Change struct {
	Phase, Batch, Rule, Doc string
	Iteration               int // of the batch, from 1
	Depth                   int // 0, or how many rules deep the executor was called, as for a subquery
	Before, After           any // whole trees, of the executor's family

	draw func(any) string
}

func (c Change) treeStrings() (before, after string) { return c.safely(c.Before), c.safely(c.After) }

// safely draws a tree, or says why it cannot be drawn: a rule may have made a cycle.
func (c Change) safely(tree any) (text string) {
	if c.draw == nil {
		return treenode.NodeName(tree) + "\n"
	}
	defer func() {
		if p := recover(); p != nil {
			text = fmt.Sprintln(p)
		}
	}()
	return c.draw(tree)
}

// String returns a heading and both trees.
func (c Change) String() string {
	before, after := c.treeStrings()
	return fmt.Sprintf("=== %s (batch %s, iteration %d) ===\n%s--- becomes\n%s", c.Rule, c.Batch, c.Iteration, before, after)
}

// RuleStats sums up the runs of one rule in one phase.
type RuleStats struct {
	Phase, Rule         string
	Runs, EffectiveRuns int
	// Time and EffectiveTime include the executors that the rule called.
	Time, EffectiveTime time.Duration
	Counts              treenode.Counts
}

// Changes returns the change log, in the order in which the rules finished.
func (t *Tracker) Changes() []Change { return t.changes[:len(t.changes):len(t.changes)] }

// Rules returns each rule's figures, in the order of their first runs.
func (t *Tracker) Rules() []RuleStats {
	inOrder := make([]RuleStats, t.started)
	for _, l := range t.ledgers {
		for i, a := range l.accounts {
			if a.place > 0 {
				inOrder[a.place-1] = l.stats(i)
			}
		}
	}
	merged, places := inOrder[:0], map[[2]string]int{}
	for _, s := range inOrder {
		key := [2]string{s.Phase, s.Rule}
		if i, known := places[key]; known {
			merged[i].add(s)
		} else {
			places[key], merged = len(merged), append(merged, s)
		}
	}
	return merged
}

func (s *RuleStats) add(other RuleStats) {
	s.Runs += other.Runs
	s.EffectiveRuns += other.EffectiveRuns
	s.Time += other.Time
	s.EffectiveTime += other.EffectiveTime
	s.Counts.Visited += other.Counts.Visited
	s.Counts.Pruned += other.Counts.Pruned
	s.Counts.Ineffective += other.Counts.Ineffective
}

// ledger has an account for each rule of one execution, by its position in the batches. Most runs of
// a rule take less time than looking up its name would, so names are matched only when someone asks.
// A nil ledger records nothing.
type ledger struct {
	tracker  *Tracker
	phase    string
	accounts []account
	counts   []treenode.Counts // nil unless the tracker counts nodes
	began    time.Duration     // the current run, since epoch
}

type account struct {
	rule                       string
	place, runs, effectiveRuns int32 // place is in the order of first runs, from 1
	time, effectiveTime        time.Duration
}

// epoch lets a time be read from the monotonic clock alone.
var epoch = time.Now()

func (t *Tracker) newLedger(phase string, rules int) *ledger {
	if t == nil {
		return nil
	}
	l := &ledger{tracker: t, phase: phase, accounts: make([]account, rules)}
	if t.CountNodes {
		l.counts = make([]treenode.Counts, rules)
	}
	t.ledgers = append(t.ledgers, l)
	l.resetClock()
	return l
}

// resetClock keeps the time since the last rule finished from being charged to the next.
func (l *ledger) resetClock() {
	if l != nil {
		l.began = time.Since(epoch)
	}
}

// start begins a run of the rule at a position, and points the option of run at its counts.
func (l *ledger) start(run *Run, position int, rule string) {
	if l == nil {
		return
	}
	if a := &l.accounts[position]; a.place == 0 {
		l.tracker.started++
		a.rule, a.place = rule, int32(l.tracker.started)
	}
	if l.counts != nil {
		run.option = treenode.Combine(run.switches, treenode.WithCounts(&l.counts[position]))
	}
}

func (l *ledger) finish(position int, effective bool) {
	if l == nil {
		return
	}
	a, now := &l.accounts[position], time.Since(epoch)
	a.runs++
	a.time += now - l.began
	if effective {
		a.effectiveRuns++
		a.effectiveTime += now - l.began
	}
	l.began = now
}

func (l *ledger) stats(position int) RuleStats {
	a := l.accounts[position]
	s := RuleStats{
		Phase: l.phase, Rule: a.rule, Runs: int(a.runs), EffectiveRuns: int(a.effectiveRuns), Time: a.time, EffectiveTime: a.effectiveTime,
	}
	if l.counts != nil {
		s.Counts = l.counts[position]
	}
	return s
}
