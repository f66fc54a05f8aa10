package treenode

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/treekit/treekit/product/layout"
)

// Origin is the place in a source text that a node came from. Its fields are File, Text,
// Start and End (byte offsets in Text), and Line and Column (counted from 1).
//
// Rewrites pass origins on: the nodes of a replacement that have no origin, and are not
// reachable from the matched node, are copied and given the matched node's.
type Origin = layout.Origin

// OriginOf returns n's origin, which is zero if it has none.
func OriginOf(n any) Origin { return metaOf(n).Origin }

// WithOrigin returns a copy of n with the given origin. It panics with a [*NoBaseError] if n has no [Base].
func WithOrigin[N any](n N, origin Origin) N {
	return withMeta(n, &layout.Meta{Origin: origin, Tags: metaOf(n).Tags})
}

// SetOrigin gives n an origin in place, which spares a parser the copy of [WithOrigin]. Like an
// assignment to one of its fields, it is only for a node that is in no tree yet.
// It panics with a [*NoBaseError] if n has no [Base].
func SetOrigin[N any](n *N, origin Origin) *N {
	return setMeta(n, &layout.Meta{Origin: origin, Tags: metaOf(n).Tags})
}

// SetOriginFrom is [SetOrigin] with the origin of another node. Without tags it allocates nothing.
func SetOriginFrom[N any](n *N, from any) *N {
	if meta := metaOf(from); meta != &noMeta && meta.Tags == nil && metaOf(n).Tags == nil {
		return setMeta(n, meta)
	}
	return SetOrigin(n, OriginOf(from))
}

// Tag is a key under which any node with a [Base] can carry a V. Tags are no elements, so
// product.Equal ignores them. Copies keep them, and a replacement that never had any takes
// those of the node it replaces.
type Tag[V any] struct {
	name   string
	number atomic.Int32
}

var lastTag atomic.Int32

// NewTag returns a tag that differs from all others, whatever their names.
func NewTag[V any](name string) *Tag[V] { return &Tag[V]{name: name} }

// id numbers a tag on first use, so that a zero Tag is a tag of its own too.
func (t *Tag[V]) id() int {
	if t.number.Load() == 0 {
		t.number.CompareAndSwap(0, lastTag.Add(1))
	}
	return int(t.number.Load())
}

// String returns the tag's name.
func (t *Tag[V]) String() string { return t.name }

// Get returns the tag's value on n, and whether it is set.
func (t *Tag[V]) Get(n any) (value V, ok bool) {
	tags := metaOf(n).Tags
	i, ok := findTag(tags, t.id())
	if ok {
		value, _ = tags[i].Value.(V)
	}
	return value, ok
}

// WithTag returns a copy of n on which the tag is set. It panics with a [*NoBaseError] if n has no [Base].
func WithTag[N, V any](n N, tag *Tag[V], value V) N {
	meta := *metaOf(n)
	meta.Tags = slices.Clone(meta.Tags)
	if i, set := findTag(meta.Tags, tag.id()); set {
		meta.Tags[i].Value = value
	} else {
		meta.Tags = slices.Insert(meta.Tags, i, layout.Tag{ID: tag.id(), Value: value})
	}
	return withMeta(n, &meta)
}

// WithoutTag returns a copy of n on which the tag is not set, or n itself if it is not.
func WithoutTag[N, V any](n N, tag *Tag[V]) N {
	meta := *metaOf(n)
	i, set := findTag(meta.Tags, tag.id())
	if !set {
		return n
	}
	meta.Tags = slices.Delete(slices.Clone(meta.Tags), i, i+1)
	return withMeta(n, &meta)
}

// CopyTagsFrom returns a copy of n with the tags of from. As in Spark, a node that has tags of
// its own keeps them and is returned as it is.
func CopyTagsFrom[N any](n N, from any) N {
	own, tags := metaOf(n), metaOf(from).Tags
	if len(own.Tags) > 0 || len(tags) == 0 {
		return n
	}
	return withMeta(n, &layout.Meta{Origin: own.Origin, Tags: tags})
}

func findTag(tags []layout.Tag, id int) (int, bool) {
	return slices.BinarySearchFunc(tags, id, func(t layout.Tag, id int) int { return cmp.Compare(t.ID, id) })
}

var noMeta layout.Meta

// metaOf never returns nil.
func metaOf(n any) *layout.Meta {
	if !layout.IsNil(n) {
		if meta := layout.TypeOf(n).MetaIn(layout.IdentityOf(n)); meta != nil {
			return meta
		}
	}
	return &noMeta
}

func withMeta[N any](n N, meta *layout.Meta) N {
	if layout.IsNil(n) {
		return n
	}
	return layout.Convert[N](layout.TypeFor[N](), carrier(n).WithMeta(n, meta))
}

func setMeta[N any](n *N, meta *layout.Meta) *N {
	if n != nil {
		carrier(n).SetMeta(n, meta)
	}
	return n
}

// carrier returns the type of n, which must have a Base.
func carrier(n any) *layout.Type {
	t := layout.TypeOf(n)
	if t.Family == nil {
		panic(&NoBaseError{Node: t.Reflect})
	}
	return t
}
