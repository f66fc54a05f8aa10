package interpreter

import (
	"iter"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/treenode/match"
)

// rowByRow is Compile for an operator that handles each row of its only child on its own.
func (x *Execution) rowByRow(operator physical.SparkPlan, input Dataset, build func(*compiler) func(Row, Emit) error) (Dataset, error) {
	return x.Compile(operator, input.NumPartitions, func(c *compiler) Task {
		handle := build(c)
		return func(partition int, emit Emit) error {
			return input.Read(partition, func(row Row) error { return handle(row, emit) })
		}
	})
}

func emitComputed(list []evaluator, row Row, emit Emit) error {
	computed, err := expressions.EvalAll(list, row)
	if err != nil {
		return err
	}
	return emit(computed)
}

func (x *Execution) project(p *physical.Project, input Dataset) (Dataset, error) {
	return x.rowByRow(p, input, func(c *compiler) func(Row, Emit) error {
		list := c.CompileAll(expressions.List(p.ProjectList))
		return func(row Row, emit Emit) error { return emitComputed(list, row, emit) }
	})
}

// filter tests the conjuncts in turn. Unlike AND it stops at one that is NULL, as Spark's does, so
// that the later ones cannot fail on that row.
func (x *Execution) filter(f *physical.Filter, input Dataset) (Dataset, error) {
	return x.rowByRow(f, input, func(c *compiler) func(Row, Emit) error {
		var tests []func(Row) (bool, error)
		for _, conjunct := range f.Tests() {
			tests = append(tests, predicate(c, conjunct))
		}
		return func(row Row, emit Emit) error {
			for _, test := range tests {
				if holds, err := test(row); !holds || err != nil {
					return err
				}
			}
			return emit(row)
		}
	})
}

func (x *Execution) expand(e *physical.Expand, input Dataset) (Dataset, error) {
	return x.rowByRow(e, input, func(c *compiler) func(Row, Emit) error {
		var lists [][]evaluator
		for _, projection := range e.Projections {
			if lists = append(lists, c.CompileAll(projection)); c.Err() != nil {
				break
			}
		}
		return func(row Row, emit Emit) error {
			for _, list := range lists {
				if err := x.ctx.Err(); err != nil {
					return err
				}
				if err := emitComputed(list, row, emit); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

func (x *Execution) generate(g *physical.Generate, input Dataset) (Dataset, error) {
	return x.rowByRow(g, input, func(c *compiler) func(Row, Emit) error {
		generate := g.Generator.(expressions.Generator).Generate(c)
		passed, nulls := c.CompileAll(expressions.List(g.RequiredChildOutput)), make(Row, len(g.GeneratorOutput))
		return func(row Row, emit Emit) error {
			value, err := generate(row)
			if err != nil {
				return err
			}
			return emitComputed(passed, row, func(kept Row) error {
				empty := true
				if rows, ok := value.(iter.Seq[Row]); ok {
					for generated := range rows {
						if err := x.send(slices.Concat(kept, generated), emit); err != nil {
							return err
						}
						empty = false
					}
				}
				if empty && g.Outer {
					return emit(slices.Concat(kept, nulls))
				}
				return nil
			})
		}
	})
}

// slice keeps the first limit rows of each partition, and drops the first offset of those.
func slice(input Dataset, limit, offset int) Dataset {
	return Dataset{NumPartitions: input.NumPartitions, Read: func(partition int, emit Emit) error {
		if limit == 0 {
			return nil
		}
		seen := 0
		return untilStopped(func(stop error) error {
			return input.Read(partition, func(row Row) error {
				if seen++; seen > offset {
					if err := emit(row); err != nil {
						return err
					}
				}
				if seen == limit {
					return stop
				}
				return nil
			})
		})
	}}
}

func (x *Execution) union(u *physical.Union) (Dataset, error) {
	inputs, starts, total := make([]Dataset, len(u.Children)), make([]int, len(u.Children)), 0
	for i, child := range u.Children {
		var err error
		if inputs[i], err = x.Execute(child); err != nil {
			return Dataset{}, err
		}
		starts[i] = total
		total += inputs[i].NumPartitions
	}
	if !match.Is[*physical.UnknownPartitioning](physical.OutputPartitioning(u)) {
		return Dataset{NumPartitions: inputs[0].NumPartitions, Read: func(partition int, emit Emit) error {
			for _, input := range inputs {
				if err := input.Read(partition, emit); err != nil {
					return err
				}
			}
			return nil
		}}, samePartitions(inputs...)
	}
	return Dataset{NumPartitions: total, Read: func(partition int, emit Emit) error {
		after, _ := slices.BinarySearch(starts, partition+1)
		return inputs[after-1].Read(partition-starts[after-1], emit)
	}}, nil
}

// samePartitions fails unless the inputs can be read side by side.
func samePartitions(inputs ...Dataset) error {
	for _, input := range inputs {
		if input.NumPartitions != inputs[0].NumPartitions {
			return sqlerr.Internal("the plan pairs an input of %d partitions with one of %d", inputs[0].NumPartitions, input.NumPartitions)
		}
	}
	return nil
}
