package plans_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	gotypes "go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/plans"
)

// An operator that lacks its traits gives right rows, so nothing else would notice that rules pass it by.
// Leaves need none, and placeholders and commands embed a mixin rather than Node.
func TestEveryOperatorDeclaresItsTraits(t *testing.T) {
	var operators, declared []string
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.TypeSpec:
				if isOperatorWithChild(n, file.Name.Name) {
					operators = append(operators, file.Name.Name+"."+n.Name.Name)
				}
			case *ast.FuncDecl:
				if n.Recv != nil && n.Name.Name == "Traits" {
					declared = append(declared, file.Name.Name+"."+strings.TrimPrefix(gotypes.ExprString(n.Recv.List[0].Type), "*"))
				}
			}
		}
		return nil
	})
	require.NoError(t, err)
	require.Contains(t, operators, "plans.Filter")
	unclassified := slices.DeleteFunc(operators, func(name string) bool { return slices.Contains(declared, name) })
	assert.Empty(t, unclassified, "give each a method Traits, which may return plans.NoTraits")
}

func isOperatorWithChild(spec *ast.TypeSpec, inPackage string) bool {
	fields, ok := spec.Type.(*ast.StructType)
	if !ok {
		return false
	}
	var embedsNode, hasChild bool
	for _, field := range fields.Fields.List {
		name := gotypes.ExprString(field.Type)
		embedsNode = embedsNode || field.Names == nil && (name == "plans.Node" || name == "Node" && inPackage == "plans")
		hasChild = hasChild || strings.HasSuffix(strings.ToLower(name), "logicalplan")
	}
	return embedsNode && hasChild
}

func TestHas(t *testing.T) {
	assert.True(t, plans.Has(&plans.Sort{}, plans.KeepsRows|plans.KeepsKeys))
	assert.False(t, plans.Has(&plans.Sort{}, plans.KeepsRows|plans.KeepsOrder), "it asks for all of them")
	assert.False(t, plans.Has(relation("a"), plans.KeepsEmpty), "an operator without the method has none")
}
