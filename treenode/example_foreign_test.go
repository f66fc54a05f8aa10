package treenode_test

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"text/template/parse"

	"go.yaml.in/yaml/v3"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

func init() {
	// A file lists these nodes a second time.
	treenode.NotChildren[ast.File]("Imports", "Unresolved", "Comments")
	// Every node of a template points back at its tree.
	product.Opaque[*parse.Tree]()
	// An alias points at a node that stands elsewhere.
	treenode.NotChildren[yaml.Node]("Alias")
}

// Renaming an identifier in every file of net/http gives the same source as a rename in place,
// and leaves the input as it was.
func ExampleTransformUp_goAST() {
	paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "net", "http", "*.go"))
	changed, wrong := 0, 0
	for _, path := range paths {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, nil, parser.ParseComments)
		if err != nil {
			panic(err)
		}
		before := source(files, file)

		renamed := treenode.TransformUp[ast.Node](file, func(id *ast.Ident) ast.Node {
			if id.Name != "err" {
				return id
			}
			return &ast.Ident{NamePos: id.NamePos, Name: "failure"}
		})

		untouched, after := source(files, file), source(files, renamed)
		ast.Inspect(file, func(n ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && id.Name == "err" {
				id.Name = "failure"
			}
			return true
		})
		if after != before {
			changed++
		}
		if untouched != before || after != source(files, file) {
			wrong++
		}
	}
	fmt.Println("changed over 30 files:", changed > 30)
	fmt.Println("wrong:", wrong)
	// Output:
	// changed over 30 files: true
	// wrong: 0
}

func source(files *token.FileSet, n ast.Node) string {
	var b strings.Builder
	if err := format.Node(&b, files, n); err != nil {
		panic(err)
	}
	return b.String()
}

func ExampleTransformUp_template() {
	trees, err := parse.Parse("page", `{{if .User}}Hello, {{.User.Name}}{{else}}{{.Greeting}}{{end}}`, "{{", "}}")
	if err != nil {
		panic(err)
	}
	var root parse.Node = trees["page"].Root
	moved := treenode.TransformUp(root, func(field *parse.FieldNode) parse.Node {
		field = treenode.Copy(field)
		field.Ident = append([]string{"Page"}, field.Ident...)
		return field
	})
	fmt.Println(root)
	fmt.Println(moved)
	// Output:
	// {{if .User}}Hello, {{.User.Name}}{{else}}{{.Greeting}}{{end}}
	// {{if .Page.User}}Hello, {{.Page.User.Name}}{{else}}{{.Page.Greeting}}{{end}}
}

func ExampleTransformUp_yaml() {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte("web: &web\n  image: nginx:latest # edge\ncanary: *web\n"), &document); err != nil {
		panic(err)
	}
	pinned := treenode.TransformUp(&document, func(n *yaml.Node) *yaml.Node {
		if image, ok := strings.CutSuffix(n.Value, ":latest"); ok {
			n = treenode.Copy(n)
			n.Value = image + ":1.27"
		}
		return n
	})
	if err := yaml.NewEncoder(os.Stdout).Encode(pinned); err != nil {
		panic(err)
	}
	// Output:
	// web: &web
	//     image: nginx:1.27 # edge
	// canary: *web
}
