package expressions

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/types"
)

// In is value IN (list). Without a match it is NULL if the list holds one, and else false.
type In struct {
	Node
	Value Expression
	List  []Expression
}

// IsTotal marks the node as [Total].
func (*In) IsTotal() {}

// NewIn returns value IN (list).
func NewIn(value Expression, list ...Expression) *In { return &In{Value: value, List: list} }

// DataType is boolean.
func (*In) DataType() types.DataType { return types.Boolean }

// CheckInputs demands one type of the value and the whole list.
func (e *In) CheckInputs() *Mismatch {
	return cmp.Or(checkAlike(append([]Expression{e.Value}, e.List...), types.SameShape), CheckOrderable(e.Value.DataType()))
}

// Canonical ignores the order of the list.
func (e *In) Canonical() Expression { return NewIn(Canonicalize(e.Value), canonicalSorted(e.List)...) }

// Compile tries the elements in turn, up to the first match.
func (e *In) Compile(c *Compiler) Evaluator {
	if len(e.List) == 0 {
		return Lit(false).Compile(c)
	}
	value, list, compare := c.Compile(e.Value), c.CompileAll(e.List), types.Ordering(e.Value.DataType())
	return func(row Row) (any, error) {
		wanted, err := value(row)
		if wanted == nil || err != nil {
			return nil, err
		}
		var unmatched any = false
		for _, element := range list {
			switch v, err := element(row); {
			case err != nil:
				return nil, err
			case v == nil:
				unmatched = nil
			case compare(wanted, v) == 0:
				return true, nil
			}
		}
		return unmatched, nil
	}
}

// Print writes a IN (1,2).
func (e *In) Print(p *Printer) {
	if !p.IsPlan() {
		p.Printf("(%v IN (%v))", e.Value, e.List)
		return
	}
	p.Printf("%v IN (", e.Value)
	p.Join(e.List, ",")
	p.Text(")")
}

// PrintTruncated writes the form that a plan shows when the test is an operator's whole condition.
func (e *In) PrintTruncated(p *Printer) {
	p.Printf("%v IN (", e.Value)
	p.JoinTruncated(e.List, ",")
	p.Text(")")
}

// InSet is In for a long list of constants, which it looks up in a hash table.
type InSet struct {
	Node
	Child Expression
	// Values are distinct, and of the child's type.
	Values []any `tree:"-"`
	// Zone is the time zone in which timestamps print. Nil means the process's.
	Zone *time.Location `product:"-"`
}

// NewInSet returns child IN (values).
func NewInSet(child Expression, values []any) *InSet { return &InSet{Child: child, Values: values} }

// DataType is boolean.
func (*InSet) DataType() types.DataType { return types.Boolean }

// Nullable reports whether the child or a value may be NULL.
func (e *InSet) Nullable() bool { return Nullable(e.Child) || slices.Contains(e.Values, nil) }

// Canonical ignores the order of the values.
func (e *InSet) Canonical() Expression {
	return NewInSet(Canonicalize(e.Child), slices.SortedFunc(slices.Values(e.Values), types.Ordering(e.Child.DataType())))
}

// Compile builds the hash table.
func (e *InSet) Compile(c *Compiler) Evaluator {
	if len(e.Values) == 0 {
		return Lit(false).Compile(c)
	}
	var key []byte
	var unmatched any = false
	set, appendKey := make(map[string]bool, len(e.Values)), types.Keying(e.Child.DataType())
	for _, v := range e.Values {
		if v == nil {
			unmatched = nil
		}
		set[string(appendKey(key, v))] = true
	}
	return Lift1(c, e.Child, func(v any) any {
		if key = appendKey(key[:0], v); set[string(key)] {
			return true
		}
		return unmatched
	})
}

// Print sorts the values by their text, as Spark does.
func (e *InSet) Print(p *Printer) {
	texts, t := make([]string, len(e.Values)), e.Child.DataType()
	for i, v := range e.Values {
		texts[i] = render(&Literal{Value: v, Type: t, Zone: e.Zone}, min(p.Style, SQLStyle))
	}
	slices.Sort(texts)
	if p.IsPlan() {
		p.Printf("%v INSET %v", e.Child, strings.Join(texts, ", "))
		return
	}
	p.Printf("(%v IN (%v))", e.Child, strings.Join(texts, ", "))
}

// PrintTruncated writes the form that a plan shows when the test is an operator's whole condition.
func (e *InSet) PrintTruncated(p *Printer) {
	limit := p.maxFields()
	if len(e.Values) <= limit {
		e.Print(p)
		return
	}
	p.Printf("%v INSET ", e.Child)
	for _, v := range scalaSetOrder(scalaSetOrder(e.Values)[:limit]) {
		p.Printf("%v, ", &Literal{Value: v, Type: e.Child.DataType(), Zone: e.Zone})
	}
	p.Printf("... %v more fields", len(e.Values)-limit)
}
