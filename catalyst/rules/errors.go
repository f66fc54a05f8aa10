package rules

import (
	"fmt"
	"slices"
	"strings"
)

// RuleError reports a rule that failed, panicked, or made a change that Validate refused.
type RuleError struct {
	Batch, Rule string
	Err         error
	Stack       []byte // of the panic; nil if the rule returned Err
}

func (e *RuleError) Error() string {
	verb := "failed"
	if e.Stack != nil {
		verb = "panicked"
	}
	return fmt.Sprintf("rule %s of batch %q %s: %v", e.Rule, e.Batch, verb, e.Err)
}

// Unwrap returns Err.
func (e *RuleError) Unwrap() error { return e.Err }

// FixedPointError reports a batch whose rules do not come to rest.
type FixedPointError struct {
	Batch      string
	Iterations int
	// Cycle says that the batch returned to an earlier tree, rather than running out of iterations.
	Cycle bool
	// Changes are one lap of the cycle, or what one more iteration would change.
	Changes []Change
}

func (e *FixedPointError) Error() string {
	if e.Cycle {
		return fmt.Sprintf("batch %q goes round in a cycle, as the changes of %s undo each other: narrow one rule, or move it to another batch\n%s",
			e.Batch, ruleNames(e.Changes), drawChanges(e.Changes))
	}
	return fmt.Sprintf("batch %q is still changed by %s after %d iterations: raise its limit, or make the rules stop\n%s",
		e.Batch, ruleNames(e.Changes), e.Iterations, drawChanges(e.Changes))
}

// IdempotenceError reports, under [WithChecks], a [Once] batch that changes its own result.
type IdempotenceError struct {
	Batch   string
	Changes []Change // of the second run
}

func (e *IdempotenceError) Error() string {
	return fmt.Sprintf("batch %q runs once, but its result is changed again by %s: use FixedPoint, or set NotIdempotent\n%s",
		e.Batch, ruleNames(e.Changes), drawChanges(e.Changes))
}

func ruleNames(changes []Change) string {
	var names []string
	for _, c := range changes {
		if !slices.Contains(names, c.Rule) {
			names = append(names, c.Rule)
		}
	}
	return strings.Join(names, " and ")
}

// drawChanges shows the top of each tree in the first few changes.
func drawChanges(changes []Change) string {
	const maxChanges, maxLines = 8, 30
	var b strings.Builder
	top := func(title, tree string) {
		lines := strings.SplitAfterN(tree, "\n", maxLines+1)
		if len(lines) > maxLines && lines[maxLines] != "" {
			lines[maxLines] = "...\n"
		}
		b.WriteString(title + ":\n" + strings.Join(lines, ""))
	}
	for i, c := range changes[:min(len(changes), maxChanges)] {
		before, after := c.treeStrings()
		if i == 0 {
			top("from", before)
		}
		top("after "+c.Rule, after)
	}
	return strings.TrimSuffix(b.String(), "\n")
}
