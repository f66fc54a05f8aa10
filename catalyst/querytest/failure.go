package querytest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// A Failure is a query whose rows depend on how it is run, or that could not be run.
type Failure struct {
	// Problem says what went wrong, as in "the rows change with rule DropFilter".
	Problem string
	// Case is the shrunk case. Seed generates the one that it was shrunk from.
	Case *Case
	Seed uint64
	// Want and Got are the rows without and with the change that Problem names.
	Want, Got []string
	// Err is the query's error, if it had one.
	Err error

	baseline, variant variant
	wantPlan, gotPlan string
}

// Error returns the problem, the script, and the rows and optimized plans that differ.
func (f *Failure) Error() string {
	var b strings.Builder
	section := func(title, body string) {
		b.WriteString(title + ":\n")
		for line := range strings.Lines(strings.TrimSuffix(body, "\n") + "\n") {
			b.WriteString("    " + line)
		}
	}
	section(f.Problem, f.Case.String())
	if f.Err != nil {
		section("the error", f.Err.Error())
	} else {
		section("want", listRows(f.Want))
		section("got", listRows(f.Got))
		section("the plan before", f.wantPlan)
		section("the plan after", f.gotPlan)
	}
	fmt.Fprintf(&b, "to run it again: querytest.Seed(%d)", f.Seed)
	return b.String()
}

// Unwrap returns Err.
func (f *Failure) Unwrap() error { return f.Err }

func listRows(rows []string) string {
	if len(rows) == 0 {
		return "no rows"
	}
	return strings.Join(rows, "\n")
}

// kind is the same for failures that count as one, so that shrinking stays with its fault.
func (f *Failure) kind() string {
	if fault, ok := errors.AsType[*sqlerr.Error](f.Err); ok {
		return f.Problem + fault.Class
	}
	return f.Problem
}
