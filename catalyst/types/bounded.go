package types

import (
	"fmt"
	"strings"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/treenode/match"
)

// BoundedString is CHAR(n) if it is Padded, and else VARCHAR(n). Only a column's declaration has such a
// type: see [StructField]. Expressions and values know it as String.
type BoundedString struct {
	Length int
	Padded bool
}

func (b BoundedString) String() string {
	if b.Padded {
		return fmt.Sprintf("char(%d)", b.Length)
	}
	return fmt.Sprintf("varchar(%d)", b.Length)
}

// SQL returns CHAR(3) or VARCHAR(3).
func (b BoundedString) SQL() string { return strings.ToUpper(b.String()) }

// DefaultSize is the length.
func (b BoundedString) DefaultSize() int { return b.Length }

// Accepts reports whether t is b.
func (b BoundedString) Accepts(t DataType) bool { return t == b }

// Default returns b.
func (b BoundedString) Default() DataType { return b }

// Column returns the nullable column that is declared with a type, which may hold a [BoundedString].
func Column(name string, declared DataType) StructField {
	column := StructField{Name: name, Type: unbounded(declared), Nullable: true}
	if !Equal(column.Type, declared) {
		column.Bounded = declared
	}
	return column
}

// Declared returns the type as the column was declared with it.
func (f StructField) Declared() DataType {
	if f.Bounded != nil {
		return f.Bounded
	}
	return f.Type
}

func unbounded(t DataType) DataType {
	if match.Is[BoundedString](t) {
		return String
	}
	return WithParts(t, lists.Map(Parts(t), func(part StructField) StructField {
		part.Type = unbounded(part.Type)
		return part
	}))
}
