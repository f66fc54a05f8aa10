package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A choice is the value of a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// addChoiceFlag adds a flag whose default is the first of the allowed words.
func addChoiceFlag(command *cobra.Command, name, usage string, allowed ...string) *choice {
	flag := &choice{allowed[0], allowed}
	command.Flags().Var(flag, name, usage)
	completeFlag(command, name, 0, func() []string { return allowed })
	return flag
}

func addColorFlag(command *cobra.Command) *choice {
	return addChoiceFlag(command, "color", "when to colour diffs; auto does on a terminal, unless NO_COLOR is set", "auto", "always", "never")
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose from %s", c.Type())
	}
	c.value = value
	return nil
}

// completeFlag makes a shell offer words for a flag's value, and no files.
func completeFlag(command *cobra.Command, name string, directive cobra.ShellCompDirective, words func() []string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, completion(directive, words)))
}

func completion(directive cobra.ShellCompDirective, words func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return words(), directive | cobra.ShellCompDirectiveNoFileComp
	}
}
