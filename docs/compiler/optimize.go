package compiler

import (
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode/match"
)

func inlineLet(let *Let) Expr { return substitute(let.Body, let.Name, let.Value) }

func applyLambda(call *Apply) Expr {
	if f, ok := call.Func.(*Lambda); ok {
		return &Let{Name: f.Name, Value: call.Arg, Body: f.Body}
	}
	return call
}

var (
	inline   = rules.LawsUp[Stmt]("Inline", "Puts each value where its name is used.", match.Laws[Expr](inlineLet, applyLambda))
	simplify = rules.LawsUp[Stmt]("Simplify", "Applies the laws of arithmetic.", algebra)

	optimizer = rules.RuleExecutor[Stmt]{Batches: []rules.Batch[Stmt]{
		{Name: "Optimize", Strategy: rules.FixedPoint(100), Rules: []rules.Rule[Stmt]{inline, simplify}},
	}}
)

// Optimize returns a program that prints the same.
func Optimize(run *rules.Run, program Stmt) (Stmt, error) { return optimizer.Execute(run, program) }
