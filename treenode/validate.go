package treenode

import (
	"cmp"
	"fmt"

	"github.com/treekit/treekit/product/layout"
)

// Validate checks what traversals take for granted. It returns a [*CycleError] or [*DepthError]
// for a tree that has no end, and a [*HiddenNodeError] for a node in payload, such as in a
// field of type any. It also reports misspelt tags.
// Unlike a traversal it reads all payload, so it is meant for tests.
func Validate[T any](n T) error {
	v := validator{seen: map[layout.Identity]bool{}, scanners: map[[2]*layout.Type]*layout.Scanner{}}
	if _, err := height(n, scopeOf[T, any]()); err != nil || layout.IsNil(n) {
		return err
	}
	v.node(n, layout.TypeFor[T]())
	return v.Err()
}

type validator struct {
	layout.Walk
	seen     map[layout.Identity]bool
	scanners map[[2]*layout.Type]*layout.Scanner // by family and held family
}

func (v *validator) node(n any, family *layout.Type) any {
	if v.seen[layout.IdentityOf(n)] {
		return n
	}
	t := nodeTypeOf(n)
	if field, tag := t.Misspelt(); field != "" {
		v.Fail(fmt.Errorf(`treenode: %s.%s has the tag %s: write tree:"-", tree:"inner", tree:"child" or product:"-"`, t.Body(), field, tag))
	}
	family = cmp.Or(t.Family, family)
	scanner := v.scanner(family, t.Held)
	v.Map(n, t.Links(layout.Queries{{Role: layout.Payload, Family: family, Target: t.Held}}), func(payload any, slot *layout.Place) any {
		if hidden, err := scanner.Find(payload); err != nil {
			v.Fail(err)
		} else if hidden != nil {
			v.Fail(&HiddenNodeError{Field: slot.Name(), Node: hidden.Reflect})
		}
		return payload
	})
	v.Map(n, t.linksIn(family), func(part any, slot *layout.Place) any { return v.node(part, slot.Family) })
	v.seen[layout.IdentityOf(n)] = true
	return n
}

func (v *validator) scanner(family, held *layout.Type) *layout.Scanner {
	key := [2]*layout.Type{family, held}
	if v.scanners[key] == nil {
		v.scanners[key] = &layout.Scanner{Families: []*layout.Type{family, cmp.Or(held, family)}}
	}
	return v.scanners[key]
}
