package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/treekit/treekit/catalyst/internal/rulebook"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

const excludedRulesKey = "spark.sql.optimizer.excludedRules"

func newRulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rules [NAME]",
		Short: "List the batches of rules, or show one rule at work",
		Example: `  catalyst rules
  catalyst rules PushDownPredicates`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completion(0, ruleNames),
	}
	color := addColorFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listRules(command.OutOrStdout())
		}
		return explainRules(command.Context(), command.OutOrStdout(), args[0], color.value)
	}
	return command
}

func ruleNames() []string {
	var names []string
	for _, rule := range rulebook.Rules() {
		names = append(names, rule.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// findRules returns the rules of a name, of which there is at least one.
func findRules(name string) ([]rulebook.Rule, error) {
	found := rulebook.Find(name)
	if len(found) > 0 {
		return found, nil
	}
	likely := slices.DeleteFunc(ruleNames(), func(known string) bool { return !strings.Contains(strings.ToLower(known), strings.ToLower(name)) })
	if len(likely) == 0 {
		likely = sqlerr.Nearest(name, ruleNames())[:1]
	}
	return nil, fmt.Errorf("there is no rule %q%s", name, sqlerr.DidYouMean(name, likely))
}

// listRules prints the batches, and says what a rule does where it first runs.
func listRules(w io.Writer) error {
	var (
		b      strings.Builder
		phase  string
		listed = map[rulebook.Rule]bool{}
	)
	for _, batch := range rulebook.Batches() {
		if batch.Phase != phase {
			phase = batch.Phase
			fmt.Fprintf(&b, "== %s ==\n\n", phase)
		}
		fmt.Fprintf(&b, "%s (%s)\n", batch.Name, batch.Runs)
		if len(batch.Rules) == 0 {
			b.WriteString("  The rules that a program adds run here.\n")
		}
		for _, rule := range batch.Rules {
			if listed[rule] {
				fmt.Fprintf(&b, "  %s\n", rule.Name)
			} else {
				fmt.Fprintf(&b, "  %-36s %s\n", rule.Name, rule.Doc)
			}
			listed[rule] = true
		}
		b.WriteString("\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func explainRules(ctx context.Context, w io.Writer, name, color string) error {
	found, err := findRules(name)
	if err != nil {
		return err
	}
	for _, rule := range found {
		if err := explainRule(ctx, w, rule, color); err != nil {
			return failure{err}
		}
	}
	return nil
}

func explainRule(ctx context.Context, w io.Writer, rule rulebook.Rule, color string) error {
	fmt.Fprintf(w, "%s (%s)\n%s\n\nRuns in:\n", rule.Name, rule.Phase, rule.Doc)
	for _, batch := range rule.Batches() {
		fmt.Fprintf(w, "  %s (%s)\n", batch.Name, batch.Runs)
	}
	if rule.Excludable() {
		fmt.Fprintf(w, "\nTo turn it off:\n  SET %s = %s;\n", excludedRulesKey, rule.Name)
	}
	if rule.Example() == "" {
		_, err := fmt.Fprintln(w, "\nNo SQL that the parser takes reaches this rule. It serves plans that are built in Go.")
		return err
	}
	fmt.Fprintf(w, "\nExample, on the tables of --fruit:\n  %s\n\n", strings.ReplaceAll(rule.Example(), "\n", "\n  "))

	shown, err := rule.Demonstrate(ctx)
	if err != nil {
		return err
	}
	for i := range shown.Steps {
		shown.Steps[i].Doc = "" // It stands above.
	}
	if err := printTrace(w, shown, color); err != nil || shown.Failure == nil {
		return err
	}
	_, err = fmt.Fprintf(w, "The query is refused:\n  %v\n", shown.Failure)
	return err
}
