package treetest

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/treenode"
)

var updateFlag = flag.Bool("treetest.update", false, "treetest: write golden files rather than compare with them")

// Golden asserts that the file at path holds the tree's [treenode.TreeString], and shows a diff if
// it does not. It writes the file instead under -treetest.update, under an -update flag that the
// test's package declares, or with TREETEST_UPDATE=1, which also works for go test ./...
func Golden[T any](t rapid.TB, path string, tree T) bool {
	t.Helper()
	return GoldenText(t, path, treenode.TreeString(tree))
}

// GoldenText is [Golden] for a tree that is drawn in some other way.
func GoldenText(t rapid.TB, path, text string) bool {
	t.Helper()
	content, err := os.ReadFile(path)
	want := strings.ReplaceAll(string(content), "\r\n", "\n") // git may have changed the line ends
	switch {
	case err == nil && want == strings.ReplaceAll(text, "\r\n", "\n"):
		return true
	case isUpdating():
		if err = writeFile(path, text); err == nil {
			t.Logf("wrote %s", path)
			return true
		}
		t.Errorf("cannot write the golden file: %v", err)
	case errors.Is(err, fs.ErrNotExist):
		t.Errorf("there is no golden file %s: write it with -treetest.update\n%s", path, section("it would hold", excerpt(text)))
	case err != nil:
		t.Errorf("cannot read the golden file: %v", err)
	default:
		t.Errorf("the tree differs from its golden file: if that is meant, pass -treetest.update\n%s", excerpt(udiff.Unified(path, "got", want, text)))
	}
	return false
}

func isUpdating() bool {
	byEnvironment, _ := strconv.ParseBool(os.Getenv("TREETEST_UPDATE"))
	return *updateFlag || byEnvironment || flagValue[bool]("update")
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}
