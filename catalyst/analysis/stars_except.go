package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode/match"
)

// A fieldPath is the position of a column, and then that of a field at each depth within it.
type fieldPath []int

// applyExcept takes what EXCEPT names out of the expansion of a star, or puts the star's replacement there.
//
//   - EXCEPT (id, address.zip)   =>   name#2, named_struct(city, address#3.city) AS address#4
func (r resolver) applyExcept(star *expressions.UnresolvedStar, list []namedExpression) ([]namedExpression, error) {
	output := expressions.ToAttributes(list)
	var paths []fieldPath
	for _, name := range star.Except {
		found, err := r.pathsOf(name, output)
		if err != nil {
			return nil, sqlerr.Locate(err, star)
		}
		if slices.ContainsFunc(paths, found[0].overlaps) {
			return nil, sqlerr.At(star, "EXCEPT_OVERLAPPING_COLUMNS", "%s is left out twice", types.QuoteParts(name))
		}
		paths = append(paths, found...)
	}
	if star.Replacement == nil {
		return without(paths, list), nil
	}
	for _, path := range paths {
		list[path[0]] = expressions.NewAlias(at(star, &plans.PipeExpression{Child: star.Replacement, Clause: "SET"}), star.Except[0][0])
	}
	return list, nil
}

func (a fieldPath) overlaps(b fieldPath) bool {
	depth := min(len(a), len(b))
	return slices.Equal(a[:depth], b[:depth])
}

// pathsOf returns the places that a name means. There are several if a column stands several times.
func (r resolver) pathsOf(name []string, output []*attribute) (paths []fieldPath, _ error) {
	input := &plans.LocalRelation{Attributes: output}
	found, err := r.outputOf(input).column(name)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, unresolvedColumn(&plans.Project{Child: input}, expressions.NewUnresolvedAttribute(name...))
	}
	var fields fieldPath
	for found = expressions.TrimAliases(found); !match.Is[*attribute](found); {
		field, ok := found.(*expressions.GetStructField)
		if !ok || !types.AnyStruct.Accepts(field.Child.DataType()) {
			return nil, sqlerr.New("EXCEPT_NESTED_COLUMN_INVALID_TYPE", "%s is inside an array or a map, and cannot be left out", types.QuoteParts(name))
		}
		fields, found = slices.Insert(fields, 0, field.Ordinal), field.Child
	}
	for i, column := range output {
		if column.ID == found.(*attribute).ID {
			paths = append(paths, append(fieldPath{i}, fields...))
		}
	}
	return paths, nil
}

// without drops the items at which a path ends, and rebuilds the structs that one leads into.
func without(paths []fieldPath, list []namedExpression) (kept []namedExpression) {
	for i, item := range list {
		var within []fieldPath
		for _, path := range paths {
			if path[0] == i {
				within = append(within, path[1:])
			}
		}
		switch {
		case len(within) == 0:
			kept = append(kept, item)
		case len(within[0]) > 0:
			rest := expressions.NewStruct(expressions.List(without(within, fieldsOf(item)))...)
			kept = append(kept, expressions.NewAlias(expressions.TrimAliases(rest), item.ColumnName()))
		}
	}
	return kept
}

// fieldsOf returns each field of a struct under its name.
func fieldsOf(row expression) (fields []namedExpression) {
	for i, field := range row.DataType().(*types.StructType).Fields {
		fields = append(fields, expressions.NewAlias(expressions.NewGetStructField(expressions.TrimAliases(row), i), field.Name))
	}
	return fields
}
