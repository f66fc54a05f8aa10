package trace

import (
	"reflect"
	"slices"
	"strings"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

// maxLineBytes is where the page cuts the line of a node.
const maxLineBytes = 4000

// A document is the page's data, which page/data.d.ts describes to the script. Nodes, texts and
// sources stand once each, and are referred to by their indexes.
type document struct {
	Traces  []pageTrace  `json:"traces,omitempty"`
	Nodes   []pageNode   `json:"nodes,omitempty"` // each after those below it
	Texts   []string     `json:"texts,omitempty"`
	Sources []pageSource `json:"sources,omitempty"`

	families families // of the trace that is being added
	nodeIDs  map[product.Identity]int
	textIDs  map[string]int
}

type pageTrace struct {
	Title   string     `json:"title"`
	Steps   []pageStep `json:"steps,omitempty"`
	Pruning *Pruning   `json:"pruning,omitempty"`
	Failure string     `json:"failure,omitempty"`
}

type pageStep struct {
	heading
	Landmark bool `json:"landmark,omitempty"`
	Before   int  `json:"before"`
	After    int  `json:"after"`
}

// noNode stands for a nil tree.
const noNode = -1

type pageNode struct {
	Name      int            `json:"name"`
	Line      int            `json:"line"`
	Patterns  int            `json:"patterns"` // one text, with a name on each line
	Inner     []int          `json:"inner,omitempty"`
	Children  []int          `json:"children,omitempty"`
	Arguments []pageArgument `json:"args,omitempty"`
	Origin    []int          `json:"origin,omitempty"` // source, start, end, line, column
}

// A pageArgument is an element of a node: either other nodes, or a text.
type pageArgument struct {
	Name  int   `json:"name"`
	Text  int   `json:"text"`
	Nodes []int `json:"nodes,omitempty"`
}

// A pageSource is the part of a text that origins point into. It is bytes, since they count bytes.
type pageSource struct {
	File   string `json:"file"`
	Offset int    `json:"offset"`
	Bytes  []byte `json:"bytes"`

	text string
	end  int
}

func (d *document) add(t *Trace) {
	if d.textIDs == nil {
		d.textIDs = map[string]int{}
	}
	d.families, d.nodeIDs = t.families, map[product.Identity]int{}
	added := pageTrace{Title: t.Title, Pruning: t.Pruning}
	if t.Failure != nil {
		added.Failure = t.Failure.Error()
	}
	for _, s := range t.Steps {
		added.Steps = append(added.Steps, pageStep{s.heading(), s.Landmark, d.node(s.Before), d.node(s.After)})
	}
	d.Traces = append(d.Traces, added)
}

func (d *document) text(text string) int {
	id, known := d.textIDs[text]
	if !known {
		id = len(d.Texts)
		d.textIDs[text], d.Texts = id, append(d.Texts, text)
	}
	return id
}

func (d *document) node(n any) int {
	if isNil(n) {
		return noNode
	}
	if id, known := d.nodeIDs[product.IdentityOf(n)]; known {
		return id
	}
	d.nodeIDs[product.IdentityOf(n)] = noNode // until it is done, so that a pointer back to it is left out
	family := d.families.of(n)
	inner, children := family.parts(n)
	line := family.line(n)
	if len(line) > maxLineBytes {
		line = strings.ToValidUTF8(line[:maxLineBytes], "") + "..."
	}
	added := pageNode{
		Name:      d.text(treenode.NodeName(n)),
		Line:      d.text(line),
		Patterns:  d.text(strings.Join(family.patterns(n), "\n")),
		Inner:     d.nodes(inner),
		Children:  d.nodes(children),
		Arguments: d.arguments(n, family),
		Origin:    d.origin(treenode.OriginOf(n)),
	}
	d.nodeIDs[product.IdentityOf(n)], d.Nodes = len(d.Nodes), append(d.Nodes, added)
	return len(d.Nodes) - 1
}

func (d *document) nodes(list []any) (ids []int) {
	for _, n := range list {
		if id := d.node(n); id != noNode {
			ids = append(ids, id)
		}
	}
	return ids
}

func (d *document) arguments(n any, family Family) (all []pageArgument) {
	for _, e := range family.elements(n) {
		var held []any
		if !e.Skipped {
			held = d.families.nodesIn(reflect.ValueOf(e.Value))
		}
		text := ""
		if held == nil {
			text = e.String()
		}
		all = append(all, pageArgument{d.text(e.Name), d.text(text), d.nodes(held)})
	}
	return all
}

func isNil(n any) bool {
	v := reflect.ValueOf(n)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// nodesIn returns v if it is a node, and the nodes in it if it is a list of them or of such lists.
func (all families) nodesIn(v reflect.Value) (nodes []any) {
	switch {
	case !v.IsValid() || isNil(v.Interface()):
	case all.of(v.Interface()) != nil:
		return []any{v.Interface()}
	case v.Kind() == reflect.Slice && all.isList(v.Type()):
		for i := range v.Len() {
			nodes = append(nodes, all.nodesIn(v.Index(i))...)
		}
	}
	return nodes
}

func (all families) isList(t reflect.Type) bool {
	element := t.Elem()
	return all.ofType(element) != nil || element.Kind() == reflect.Slice && all.ofType(element.Elem()) != nil
}

func (d *document) origin(o treenode.Origin) []int {
	if o.Text == "" || o.Start < 0 || o.Start > o.End || o.End > len(o.Text) {
		return nil
	}
	id := slices.IndexFunc(d.Sources, func(s pageSource) bool { return s.File == o.File && s.text == o.Text })
	if id < 0 {
		id, d.Sources = len(d.Sources), append(d.Sources, pageSource{File: o.File, Offset: o.Start, text: o.Text})
	}
	source := &d.Sources[id]
	source.Offset, source.end = min(source.Offset, o.Start), max(source.end, o.End)
	return []int{id, o.Start, o.End, o.Line, o.Column}
}

// cropSources leaves out what comes before and after the traced text, such as the rest of a script.
func (d *document) cropSources() {
	for i := range d.Sources {
		s := &d.Sources[i]
		s.Bytes = []byte(s.text[s.Offset:s.end])
	}
}
