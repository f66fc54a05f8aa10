package interpreter

import (
	"maps"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// unionLoop computes every level at once, as Spark does, so an endless recursion fails even if few of its rows are read.
func (x *Execution) unionLoop(loop *physical.UnionLoop) (Dataset, error) {
	maxLevels, given := loop.MaxLevels.Get()
	if !given {
		maxLevels = conf.Of(x.run).RecursionLevelLimit
	}
	maxRows, wanted := loop.Limit.Get()
	if !wanted {
		maxRows = conf.Of(x.run).RecursionRowLimit
	}
	var rows, last []Row
	memory, sizeOf := x.newAccount("a recursive query"), rowSizing(loop.Attributes)
	for level, plan := 0, loop.FirstLevel; len(rows) != maxRows; level, plan = level+1, loop.NextLevel {
		room := maxRows
		if maxRows != plans.AllRows {
			room -= len(rows)
		}
		var err error
		if last, err = x.forLevel(loop.ID, level, last).collect(plan, room); err != nil {
			return Dataset{}, err
		}
		if len(last) == 0 {
			return x.constant(rows), nil
		}
		if level == maxLevels {
			return Dataset{}, sqlerr.New("RECURSION_LEVEL_LIMIT_EXCEEDED", "the recursion has not ended after %d levels: "+
				"allow more with MAX RECURSION LEVEL or spark.sql.cteRecursionLevelLimit", maxLevels)
		}
		for _, row := range last {
			if err := memory.reserve(sizeOf(row)); err != nil {
				return Dataset{}, err
			}
		}
		rows = append(rows, last...)
	}
	if !wanted {
		return Dataset{}, sqlerr.New("RECURSION_ROW_LIMIT_EXCEEDED", "the recursion has reached %d rows: "+
			"allow more with LIMIT, LIMIT ALL or spark.sql.cteRecursionRowLimit", maxRows)
	}
	return x.constant(rows), nil
}

// forLevel returns the execution of one level of a loop. It shares no results with the other levels, and what
// it holds in memory is free again afterwards.
func (x *Execution) forLevel(loop plans.CTEID, level int, last []Row) *Execution {
	inner := newExecution(x.run)
	inner.held = x.held
	inner.env.SeedShift = x.env.SeedShift + int64(max(level-1, 0))
	inner.lastLevels = map[plans.CTEID][]Row{}
	maps.Copy(inner.lastLevels, x.lastLevels)
	inner.lastLevels[loop] = last
	return inner
}

// collect returns the first rows of a plan, or all if the limit is negative.
func (x *Execution) collect(plan physical.SparkPlan, limit int) (rows []Row, err error) {
	result, err := x.Execute(plan)
	if err != nil {
		return nil, err
	}
	memory, sizeOf := x.newAccount("a recursive query"), rowSizing(plan.Output())
	err = slice(onePartition(result.ReadAll), limit, 0).ReadAll(func(row Row) error {
		rows = append(rows, types.Detach(row))
		return memory.reserve(sizeOf(row))
	})
	return rows, err
}
