package layout

// Skipped reports whether the field is tagged tree:"-", or was named to treenode.NotChildren.
func (f Field) Skipped() bool { return f.tag == tagSkip }

// Inner reports whether the field is tagged tree:"inner".
func (f Field) Inner() bool { return f.tag == tagInner }

// Dynamic reports whether the field is tagged tree:"child", so that an any within it is a slot.
func (f Field) Dynamic() bool { return f.tag == tagChild }
