package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/builtin/collections"
	"github.com/treekit/treekit/catalyst/builtin/documents"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// SimplifyExtractValueOps does not build a struct, an array or a map only to read one part of it.
//
//	Project [named_struct(x, a, y, b).y, map(1, a)[k]]  =>  Project [b, CASE WHEN (k = 1) THEN a END]
var SimplifyExtractValueOps = rules.Up[logicalPlan]("SimplifyExtractValueOps",
	"Replaces a field or an item of a value that is built on the spot with what was put there.",
	simplifyExtraction, containingEither[*expressions.GetStructField, *expressions.GetItem](), pure())

// OptimizeCSVJSONExprs has from_json convert only the field that is read from its result.
//
//	Project [from_json(a INT, b STRING, j).b]  =>  Project [from_json(b STRING, j).b]
var OptimizeCSVJSONExprs = rules.Up[logicalPlan]("OptimizeCsvJsonExprs",
	"Drops from the schema of from_json all but the field that is read.",
	func(get *expressions.GetStructField) expression {
		if narrow, ok := documents.ReadingOnly(get.Child, get.Ordinal); ok {
			return &expressions.GetStructField{Child: narrow, Spelling: get.Spelling}
		}
		return get
	}, pure())

func simplifyExtraction(e expression) expression {
	switch get := e.(type) {
	case *expressions.GetStructField:
		switch built := get.Child.(type) {
		case *expressions.CreateNamedStruct:
			return built.Values[get.Ordinal]
		case *expressions.CreateArray:
			return expressions.NewArray(lists.Map(built.Args, func(element expression) expression { return treenode.WithChild(e, element) })...)
		}
	case *expressions.GetItem:
		if element, ok := get.Element(); ok {
			return element
		}
		if get.Lenient && match.Is[*expressions.CreateArray](get.Child) && isLiteral(get.Key) {
			return expressions.Null(get.DataType())
		}
		if collections.CreateMap.Calls(get.Child) && expressions.Deterministic(get.Key) {
			return lookupAsCase(get)
		}
	}
	return e
}

func lookupAsCase(get *expressions.GetItem) expression {
	lookup := &expressions.CaseWhen{}
	for entry := range slices.Chunk(treenode.Children(get.Child), 2) {
		lookup.Branches = append(lookup.Branches, expressions.Branch{When: expressions.NewEqualTo(get.Key, entry[0]), Then: entry[1]})
	}
	if len(lookup.Branches) == 0 {
		return get
	}
	return lookup
}

// withoutCheapReads replaces each read of a part of an aliased struct, array or map that would be cheap
// once the alias is inlined and SimplifyExtractValueOps has run. Such a read does not count as a use.
func withoutCheapReads(e expression, aliases expressions.Aliases) expression {
	if !treenode.Contains[*expressions.GetStructField](e) && !treenode.Contains[*expressions.GetItem](e) {
		return e
	}
	base := e
	for match.Is[*expressions.GetStructField](base) || match.Is[*expressions.GetItem](base) {
		base = treenode.Children(base)[0]
	}
	if column, ok := base.(*attribute); ok && aliases[column.ID] != nil && expressions.Deterministic(aliases[column.ID]) {
		if part := partRead(aliases.Inline(e)); expressions.IsCheap(part) {
			return part
		}
	}
	return treenode.MapChildren(e, func(child expression) expression { return withoutCheapReads(child, aliases) })
}

// partRead foresees what the optimizer makes of a chain of reads.
func partRead(e expression) expression {
	return treenode.TransformUp(e, func(e expression) expression {
		part := simplifyExtraction(e)
		if lookup, ok := part.(*expressions.CaseWhen); ok && part != e {
			for _, branch := range lookup.Branches {
				if !expressions.Foldable(branch.When) {
					break
				}
				if found, _ := expressions.Eval(branch.When, expressions.Env{}); found == true {
					return branch.Then
				}
			}
		}
		return part
	})
}
