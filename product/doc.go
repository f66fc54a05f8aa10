// Package product treats any struct as Scala treats a case class: as a name and a list of
// elements that can be listed, mapped, rebuilt, compared and hashed.
//
// The elements of a struct are its fields in order, exported or not. An embedded treenode.Base
// is no element, and neither is a Mutex or an RWMutex. Nor is a field tagged product:"-", which is Spark's otherCopyArgs: it is
// copied along, and never compared or visited.
//
// Every function takes a struct or a pointer to one. Any other value is a product without
// elements, which [Equal], [Hash] and [DeepCopy] still look into.
package product
