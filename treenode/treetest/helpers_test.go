package treetest_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// spy is a t that keeps what it is told. The kit calls nothing on it but these methods.
type spy struct {
	rapid.TB
	errors, logs string
}

func (*spy) Helper()      {}
func (*spy) Name() string { return "spy" }

func (s *spy) Errorf(format string, args ...any) { s.errors += fmt.Sprintf(format, args...) + "\n" }
func (s *spy) Logf(format string, args ...any)   { s.logs += fmt.Sprintf(format, args...) + "\n" }

// failureOf returns the message of a check that must fail, and must say so with its result.
func failureOf(t *testing.T, check func(rapid.TB) bool) string {
	t.Helper()
	var s spy
	require.False(t, check(&s), "the check passed: %s", s.logs)
	require.NotEmpty(t, s.errors)
	return s.errors
}

var reportedTree = regexp.MustCompile(`(?m)^on this tree.*:\n((?:    .*\n)+)`)

// treeIn returns the lines of the tree that a failure is about.
func treeIn(t *testing.T, message string) []string {
	t.Helper()
	match := reportedTree.FindStringSubmatch(message)
	require.NotNil(t, match, message)
	var lines []string
	for line := range strings.Lines(match[1]) {
		lines = append(lines, strings.TrimSuffix(line[4:], "\n"))
	}
	return lines
}

func recovered(f func()) (err error) {
	defer func() {
		if p := recover(); p != nil {
			if err, _ = p.(error); err == nil {
				err = fmt.Errorf("%v", p)
			}
		}
	}()
	f()
	return nil
}
