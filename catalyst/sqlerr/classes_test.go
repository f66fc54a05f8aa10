package sqlerr_test

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

var update = flag.Bool("update", false, "write classes.txt again, which needs the Spark that fixtures/spark installs")

func TestTheListHasExactlyTheClassesInUse(t *testing.T) {
	used := classesInSource(t)
	if *update {
		inSpark := classesOfSpark(t)
		var list strings.Builder
		for _, class := range used {
			list.WriteString(class + map[bool]string{false: " own"}[inSpark[class]] + "\n")
		}
		require.NoError(t, os.WriteFile("classes.txt", []byte(list.String()), 0o644))
		return
	}
	var listed []string
	for class := range sqlerr.Classes() {
		listed = append(listed, class)
	}
	assert.Equal(t, used, listed, "mend the name, or classes.txt: go test ./catalyst/sqlerr -update")
}

func TestOnlyTheClassesThatSparkLacksAreMarked(t *testing.T) {
	if *update {
		t.Skip("the list that is compiled in is the old one")
	}
	inSpark := classesOfSpark(t)
	for class, claimed := range sqlerr.Classes() {
		assert.Equal(t, inSpark[class], claimed, class)
	}
}

// classesOfSpark reads the classes from Spark's jar, and skips the test if Spark is not installed.
func classesOfSpark(t *testing.T) map[string]bool {
	home, err := os.UserHomeDir()
	require.NoError(t, err)
	jars, err := filepath.Glob(filepath.Join(home, ".cache/catalyst/spark-4.1.2/lib/python*/site-packages/pyspark/jars/spark-common-utils_*.jar"))
	require.NoError(t, err)
	if len(jars) == 0 {
		require.False(t, *update, "Spark is not installed, so edit classes.txt by hand")
		t.Skip("Spark is not installed")
	}
	jar, err := zip.OpenReader(jars[0])
	require.NoError(t, err)
	defer func() { assert.NoError(t, jar.Close()) }()
	text, err := fs.ReadFile(jar, "error/error-conditions.json")
	require.NoError(t, err)
	var conditions map[string]struct{ SubClass map[string]any }
	require.NoError(t, json.Unmarshal(text, &conditions))

	classes := map[string]bool{}
	for class, condition := range conditions {
		classes[class] = true
		for subclass := range condition.SubClass {
			classes[class+"."+subclass] = true
		}
	}
	return classes
}
