package treenode

import (
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

var anyType = layout.TypeFor[any]()

// familyOf returns the family of a root of type t that was passed as static, and the field that
// shows it if one does. Plain data, such as decoded JSON, has none.
func familyOf(static, t *layout.Type) (family *layout.Type, field string) {
	named := static.Kind == reflect.Interface && static != anyType
	switch {
	case t.Family != nil && !t.Family.Joins(static):
		return t.Family, ""
	case t.Family != nil || named:
		return static, ""
	case t.Body().Kind == reflect.Struct || t.Elem == nil && static != anyType:
		if wider, field := widerFamily(t, t); wider != nil {
			return wider, field
		}
		return t, ""
	}
	for seen := map[*layout.Type]bool{}; t.Elem != nil && t.Body().Kind != reflect.Struct && !seen[t]; t = t.Elem {
		seen[t] = true
	}
	if t != anyType && t.Kind == reflect.Interface || t.Body().Kind == reflect.Struct {
		return familyOf(t, t)
	}
	return nil, ""
}

// widerFamily returns the first interface that member implements among the types of holder's slots.
// If holder also has slots of member's own type, only an interface of that package counts.
func widerFamily(holder, member *layout.Type) (wider *layout.Type, field string) {
	layout.Slots(holder.Places(layout.Query{Holder: holderOf(holder, member), Roles: layout.Other}), func(slot *layout.Place) {
		t := slot.Type
		if wider == nil && t.Kind == reflect.Interface && t.Reflect.NumMethod() > 0 && member.AssignableTo(t) &&
			(!holds(holder, member) || t.Package() == member.Package()) {
			wider, field = t, slot.Name()
		}
	})
	return wider, field
}

func holderOf(t, family *layout.Type) layout.Holder {
	return layout.Holder{Home: t.Package(), Family: family}
}

// holds reports whether t declares a slot of the family.
func holds(t, family *layout.Type) bool {
	return len(t.Places(layout.Query{Holder: holderOf(t, family), Roles: layout.Child})) > 0
}

// checkRoot refuses a family that Go inferred from a narrower type than the user meant, where
// that would give a wrong answer. field is that of familyOf.
func (r *route) checkRoot(root *layout.Type, field string) error {
	var got, want *layout.Type
	switch {
	case r.typed && r.family != nil && r.family != r.root:
		got, want = r.root, r.family
	case r.only == nil || r.only == r.family:
	case r.only.Joins(r.family):
		got, want = r.only, r.family
	case root.Held != nil:
		got, want, field = r.only, root.Held, ""
	case r.only.Family != nil:
		got, want, field = r.only, r.only.Family, ""
	case r.only.Kind != reflect.Interface:
		got = r.only
		want, field = widerFamily(root, r.only)
	}
	if want == nil || want == got {
		return nil
	}
	return &FamilyError{Node: root.Reflect, Field: field, Got: got.Reflect, Want: want.Reflect}
}

// checkParameter refuses a rule on Lit where the nodes are *Lit, and one that InFamily rules out.
func (r *route) checkParameter() error {
	p := r.param
	if p.Kind == reflect.Pointer && p.Elem == r.root {
		return &RuleTypeError{Param: p.Reflect, Family: r.root.Reflect, Instead: r.root.Reflect}
	}
	if p.Kind != reflect.Pointer && p.Kind != reflect.Interface {
		pointer := p.Pointer()
		for _, family := range []*layout.Type{r.only, p.Family, r.family, r.result} {
			if pointer.Joins(family) && !p.Joins(family) {
				return &RuleTypeError{Param: p.Reflect, Family: family.Reflect, Instead: pointer.Reflect}
			}
		}
	}
	if r.only != nil && !r.only.AssignableTo(p) && (!p.AssignableTo(r.only) || p.Family != nil && !p.Family.AssignableTo(r.only)) {
		return &RuleTypeError{Param: p.Reflect, Family: r.only.Reflect}
	}
	return nil
}
