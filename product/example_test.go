package product_test

import (
	"fmt"
	"math"

	"github.com/treekit/treekit/product"
)

type Point struct {
	Label string
	x, y  float64
}

func ExampleMakeCopy() {
	p := &Point{"corner", 1, 2}
	args := product.MapProductIterator(p, func(element any) any {
		if f, ok := element.(float64); ok {
			return f * 10
		}
		return element
	})
	scaled, err := product.MakeCopy(p, args)
	fmt.Println(product.Prefix(p), scaled, err)

	_, err = product.MakeCopy(p, []any{"corner", 1, 2})
	fmt.Println(err)
	// Output:
	// Point &{corner 10 20} <nil>
	// product.MakeCopy of *product_test.Point: argument 1 is int, but field x holds float64: pass a value of that type
}

func ExampleEqual() {
	a := []Point{{x: math.NaN()}}
	b, _ := product.DeepCopy(a)
	fmt.Println(product.Equal(a, b), product.Hash(a) == product.Hash(b))
	// Output: true true
}
