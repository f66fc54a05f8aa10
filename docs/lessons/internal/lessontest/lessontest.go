// Package lessontest keeps the output that a lesson shows true.
package lessontest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update-lesson", false, "write the program's output into the lesson")

var (
	outputBlock = regexp.MustCompile("(?s)```text\n(.*?)```")
	// Ids depend on what the process did before, and seeds on chance.
	varying = regexp.MustCompile(`#\d+|plan_id=\d+|-?\d{10,}`)
)

// CheckOutput compares what main prints with the first text block of the README beside it.
func CheckOutput(t *testing.T, main func()) {
	t.Helper()
	printed := capture(t, main)
	page, err := os.ReadFile("README.md")
	require.NoError(t, err)
	block := outputBlock.FindSubmatchIndex(page)
	require.NotNil(t, block, "the lesson shows no output")
	before, shown, after := page[:block[2]], page[block[2]:block[3]], page[block[3]:]
	if *update {
		require.NoError(t, os.WriteFile("README.md", []byte(string(before)+printed+string(after)), 0o600))
		return
	}
	require.Equal(t, varying.ReplaceAllString(string(shown), "_"), varying.ReplaceAllString(printed, "_"))
}

func capture(t *testing.T, main func()) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	require.NoError(t, err)
	stdout := os.Stdout
	os.Stdout = file
	defer func() { os.Stdout = stdout }()
	main()
	require.NoError(t, file.Close())
	printed, err := os.ReadFile(file.Name())
	require.NoError(t, err)
	return string(printed)
}
