package sqlerr_test

import (
	"errors"
	"go/ast"
	"go/build"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const root = "github.com/treekit/treekit/catalyst"

// classesInSource returns, sorted, every string that catalyst's code can put into the Class of an Error. It
// follows variables, parameters, fields and results back to constants, so a class may be named anywhere.
func classesInSource(t *testing.T) []string {
	s := &source{
		t:        t,
		files:    token.NewFileSet(),
		packages: map[string]*types.Package{},
		given:    map[types.Object][]ast.Expr{},
		info:     &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	require.NoError(t, filepath.WalkDir("..", func(dir string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_, err = s.Import(path.Join(root, "sqlerr", filepath.ToSlash(dir)))
		}
		if _, empty := errors.AsType[*build.NoGoError](err); empty {
			return nil
		}
		return err
	}))
	class, _, _ := types.LookupFieldOrMethod(s.packages[root+"/sqlerr"].Scope().Lookup("Error").Type(), true, nil, "Class")
	classes := slices.DeleteFunc(s.valuesOf(class, nil), func(class string) bool { return class == "" })
	slices.Sort(classes)
	return slices.Compact(classes)
}

// source is catalyst's packages, with their names resolved as far as that can be done without any others.
type source struct {
	t        *testing.T
	files    *token.FileSet
	packages map[string]*types.Package
	info     *types.Info
	// given has the expressions whose values a variable gets, or a function returns.
	given map[types.Object][]ast.Expr
}

// Import makes source a types.Importer.
func (s *source) Import(name string) (*types.Package, error) {
	below, ours := strings.CutPrefix(name, root)
	if !ours {
		return nil, errors.New("not a package of catalyst")
	}
	if known := s.packages[name]; known != nil {
		return known, nil
	}
	found, err := build.ImportDir(".."+below, 0)
	if err != nil {
		return nil, err
	}
	files := make([]*ast.File, len(found.GoFiles))
	for i, file := range found.GoFiles {
		if files[i], err = parser.ParseFile(s.files, filepath.Join(found.Dir, file), nil, parser.SkipObjectResolution); err != nil {
			return nil, err
		}
	}
	// Whatever uses another package is an error here, and the checker goes on after it.
	s.packages[name], _ = (&types.Config{Importer: s, Error: func(error) {}}).Check(name, s.files, files, s.info)
	for _, file := range files {
		ast.PreorderStack(file, nil, s.noteFlows)
	}
	return s.packages[name], nil
}

func (s *source) noteFlows(node ast.Node, ancestors []ast.Node) bool {
	switch n := node.(type) {
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			s.give(s.objectOf(n.Lhs[i]), value)
		}
	case *ast.ValueSpec:
		for i, value := range n.Values {
			s.give(s.objectOf(n.Names[i]), value)
		}
	case *ast.ReturnStmt:
		if function, ok := ancestors[1].(*ast.FuncDecl); ok && len(n.Results) > 0 {
			s.give(s.objectOf(function.Name), n.Results[0])
		}
	case *ast.CallExpr:
		if callee := s.objectOf(n.Fun); callee != nil {
			signature, ok := callee.Type().(*types.Signature)
			for i := 0; ok && i < min(len(n.Args), signature.Params().Len()); i++ {
				s.give(signature.Params().At(i), n.Args[i])
			}
		}
	case *ast.CompositeLit:
		for i, element := range n.Elts {
			if keyed, ok := element.(*ast.KeyValueExpr); ok {
				s.give(s.objectOf(keyed.Key), keyed.Value)
			} else if t := s.info.TypeOf(n); t != nil {
				if fields, ok := t.Underlying().(*types.Struct); ok {
					s.give(fields.Field(i), element)
				}
			}
		}
	}
	return true
}

func (s *source) give(to types.Object, value ast.Expr) {
	if to != nil {
		s.given[to] = append(s.given[to], value)
	}
}

// objectOf returns what a name stands for, or the function of a call, or nil.
func (s *source) objectOf(e ast.Expr) types.Object {
	switch e := e.(type) {
	case *ast.Ident:
		return s.info.ObjectOf(e)
	case *ast.SelectorExpr:
		return s.info.ObjectOf(e.Sel)
	case *ast.CallExpr:
		return s.objectOf(e.Fun)
	}
	return nil
}

func (s *source) valuesOf(object types.Object, visiting []types.Object) (values []string) {
	if !slices.Contains(visiting, object) {
		for _, e := range s.given[object] {
			values = append(values, s.evaluate(e, append(visiting, object))...)
		}
	}
	return values
}

func (s *source) evaluate(e ast.Expr, visiting []types.Object) (values []string) {
	if literal, ok := e.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		return []string{constant.StringVal(constant.MakeFromLiteral(literal.Value, literal.Kind, 0))}
	}
	sum, ok := e.(*ast.BinaryExpr)
	if !ok {
		return s.valuesOf(s.objectOf(e), visiting)
	}
	for _, left := range s.evaluate(sum.X, visiting) {
		for _, right := range s.evaluate(sum.Y, visiting) {
			values = append(values, left+right)
		}
	}
	require.NotEmpty(s.t, values, "%s: put the class together from constants", s.files.Position(e.Pos()))
	return values
}
