package expressions

import (
	"slices"

	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// RuntimeReplaceable is a function defined by other expressions. It keeps its own name through
// analysis, and the optimizer's first batch puts the replacement in its place.
type RuntimeReplaceable interface {
	Expression
	Replacement() Expression
}

// Inherited is the mixin of a RuntimeReplaceable whose only child is its replacement, so that the
// analyzer checks and casts that. Spark calls it InheritAnalysisRules.
type Inherited struct {
	Node
	// Parameters are the arguments as they were when the function was looked up. They only print.
	Parameters []Expression `tree:"-"`
	Child      Expression
}

type inheriting interface {
	Expression
	parameters() []Expression
}

func (i *Inherited) parameters() []Expression { return i.Parameters }

// Replacement returns Child.
func (i *Inherited) Replacement() Expression { return i.Child }

// DataType is the replacement's.
func (i *Inherited) DataType() types.DataType { return i.Child.DataType() }

// With lets Child use the value of each definition several times while it is computed once. The
// optimizer moves the definitions to a projection below or, unless they are too large, inlines them.
type With struct {
	Node
	Child Expression
	Defs  []*CommonExpressionDef
}

// IsTotal marks the node as [Total].
func (*With) IsTotal() {}

// NewWith returns body applied to a reference to common, which must be resolved.
func NewWith(common Expression, body func(ref Expression) Expression) *With {
	def := &CommonExpressionDef{Child: common, ID: NewExprID()}
	ref := &CommonExpressionRef{ID: def.ID, Type: common.DataType(), IsNullable: Nullable(common)}
	return &With{Child: body(ref), Defs: []*CommonExpressionDef{def}}
}

// DataType is the child's.
func (w *With) DataType() types.DataType { return w.Child.DataType() }

// Foldable reports whether the expression is a constant once its definitions are inlined.
func (w *With) Foldable() bool {
	return !slices.ContainsFunc(w.Defs, func(d *CommonExpressionDef) bool { return !Foldable(d.Child) }) &&
		Foldable(w.Inline())
}

// Inline returns Child with each reference replaced by its definition.
func (w *With) Inline() Expression {
	return treenode.TransformUp(w.Child, func(ref *CommonExpressionRef) Expression {
		for _, def := range w.Defs {
			if def.ID == ref.ID {
				return def.Child
			}
		}
		return ref
	})
}

// Canonical numbers the definitions by the height of the node, which no With inside it shares.
func (w *With) Canonical() Expression {
	ids, defs := map[ExprID]ExprID{}, make([]*CommonExpressionDef, len(w.Defs))
	for i, def := range w.Defs {
		ids[def.ID] = -ExprID(treenode.Height[Expression](w)<<16 + i)
		defs[i] = &CommonExpressionDef{Child: Canonicalize(def.Child), ID: ids[def.ID]}
	}
	child := treenode.TransformUp(w.Child, func(ref *CommonExpressionRef) Expression {
		if id, ok := ids[ref.ID]; ok {
			return &CommonExpressionRef{ID: id, Type: ref.Type, IsNullable: true}
		}
		return ref
	})
	return &With{Child: Canonicalize(child), Defs: defs}
}

// Compile computes the definitions and then the child.
func (w *With) Compile(c *Compiler) Evaluator {
	values, defs := make([]*any, len(w.Defs)), make([]Evaluator, len(w.Defs))
	for i, def := range w.Defs {
		defs[i], values[i] = c.Compile(def.Child), c.declare(def.ID)
	}
	body := c.Compile(w.Child)
	return func(row Row) (_ any, err error) {
		for i, def := range defs {
			if *values[i], err = def(row); err != nil {
				return nil, err
			}
		}
		return body(row)
	}
}

// CommonExpressionDef is a definition of a With.
type CommonExpressionDef struct {
	Node
	Child Expression
	ID    ExprID
}

// IsTotal marks the node as [Total].
func (*CommonExpressionDef) IsTotal() {}

// DataType is the child's.
func (d *CommonExpressionDef) DataType() types.DataType { return d.Child.DataType() }

// CommonExpressionRef is a use of the CommonExpressionDef with the same ID.
type CommonExpressionRef struct {
	Node
	ID         ExprID
	Type       types.DataType `tree:"-"`
	IsNullable bool
}

// DataType is the definition's.
func (r *CommonExpressionRef) DataType() types.DataType { return r.Type }

// Nullable reports whether the definition is.
func (r *CommonExpressionRef) Nullable() bool { return r.IsNullable }

// Compile reads the value that the enclosing With has computed.
func (r *CommonExpressionRef) Compile(c *Compiler) Evaluator { return c.variable(r.ID) }
