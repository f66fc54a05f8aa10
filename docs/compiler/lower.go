package compiler

import (
	"fmt"
	"slices"

	"github.com/treekit/treekit/treenode"
)

// Code is a node of the intermediate form, which has no names and no types.
type Code struct {
	Op   string
	N    int // the value of a "const", or the slot of a "load"
	Args []*Code
}

// Lower translates a program. It fails for a name that is not bound.
func Lower(program Stmt) (*Code, error) {
	return treenode.TryFoldScoped(program, nil, bind, func(bound []string, node any, below treenode.Results[*Code]) (*Code, error) {
		switch n := node.(type) {
		case *Block:
			return &Code{Op: "block", Args: below.In("Stmts")}, nil
		case *Print:
			return code("print", below.Of("Value")), nil
		case *Lit:
			return &Code{Op: "const", N: n.Value}, nil
		case *Var:
			return load(bound, n)
		case *Bin:
			return code(n.Op, below.Of("Left"), below.Of("Right")), nil
		case *Let:
			return code("call", code("closure", below.Of("Body")), below.Of("Value")), nil
		case *Lambda:
			return code("closure", below.Of("Body")), nil
		case *Apply:
			return code("call", below.Of("Func"), below.Of("Arg")), nil
		}
		return nil, nil // types leave no code
	})
}

func code(op string, args ...*Code) *Code { return &Code{Op: op, Args: args} }

func load(bound []string, v *Var) (*Code, error) {
	for slot, name := range slices.Backward(bound) {
		if name == v.Name {
			return &Code{Op: "load", N: slot}, nil
		}
	}
	return nil, fmt.Errorf("%s is not bound", v.Name)
}

// Run returns the numbers that the code prints.
func Run(program *Code) (printed []int) {
	var run func(c *Code, slots []any) any
	run = func(c *Code, slots []any) any {
		if c.Op == "closure" {
			return func(arg any) any { return run(c.Args[0], append(slices.Clip(slots), arg)) }
		}
		var args []any
		for _, arg := range c.Args {
			args = append(args, run(arg, slots))
		}
		switch c.Op {
		case "load":
			return slots[c.N]
		case "call":
			return args[0].(func(any) any)(args[1])
		case "print":
			printed = append(printed, args[0].(int))
		case "+":
			return args[0].(int) + args[1].(int)
		case "-":
			return args[0].(int) - args[1].(int)
		case "*":
			return args[0].(int) * args[1].(int)
		}
		return c.N
	}
	run(program, nil)
	return printed
}
