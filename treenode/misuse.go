package treenode

import (
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

// checkParameter refuses a rule's parameter type that no node of the family can have.
func checkParameter(param, family *layout.Type) error {
	fits := param.AssignableTo(family) && (param.Family == nil || param.Family.AssignableTo(family))
	if fits || family.AssignableTo(param) {
		return nil
	}
	e := &RuleTypeError{Param: param.Reflect, Family: family.Reflect}
	if pointer := reflect.PointerTo(param.Reflect); pointer.AssignableTo(family.Reflect) {
		e.Instead = pointer
	}
	return e
}

// checkRoot refuses families that Go inferred from a narrower type than the user meant.
func (r *route) checkRoot(root *layout.Type) error {
	if r.held != nil {
		if root.Held != nil && root.Held != r.held {
			return &FamilyError{Node: root.Reflect, Got: r.held.Reflect, Want: root.Held.Reflect}
		}
		if err := checkFamily(root, r.held, r.held.Family); err != nil {
			return err
		}
		if r.reach.staysInRoot() && !r.inner {
			return nil
		}
	}
	return checkFamily(root, r.family, root.Family)
}

// checkFamily checks the family of the nodes to find in holder against the one that a Base
// declares or, where there is no Base, against the types of holder's fields.
func checkFamily(holder, family, declared *layout.Type) error {
	e := &FamilyError{Node: holder.Reflect, Got: family.Reflect}
	switch {
	case declared != nil && !declared.Joins(family) && declared != family:
		e.Want = declared.Reflect
	case declared == nil && (family.Kind != reflect.Interface || family == layout.TypeFor[any]()):
		member := family
		if family.Kind == reflect.Interface {
			member = holder
		}
		isFamily := len(holder.Places(layout.Query{Role: layout.Child, Family: family})) > 0
		layout.Slots(holder.Places(layout.Query{Role: layout.Payload, Family: family}), func(slot *layout.Place) {
			r := slot.Type.Reflect
			wider := r.Kind() == reflect.Interface && r.NumMethod() > 0 && member.AssignableTo(slot.Type)
			if wider && e.Want == nil && (!isFamily || r.PkgPath() == family.Body().Reflect.PkgPath()) {
				e.Want, e.Field = r, slot.Name()
			}
		})
	}
	if e.Want == nil {
		return nil
	}
	return e
}
