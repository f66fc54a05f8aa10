package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

func newRunCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run",
		Short: "Print each query's rows",
		Example: "  catalyst run --fruit -e 'SELECT * FROM fruit'\n" +
			"  catalyst run --format json -e 'SELECT * FROM parquet.`sales` LIMIT 5'",
	}
	reports := map[string]report{"table": printTable, "tsv": printTSV, "json": printJSON}
	format := addChoiceFlag(command, "format", "the form of the output", "table", "tsv", "json")
	return reportOnScripts(command, questions, func(w io.Writer, q *catalyst.QueryExecution) error {
		return reports[format.value](w, q)
	})
}

// questions selects the statements that are run for their rows.
func questions(statement plans.LogicalPlan) plans.LogicalPlan {
	switch statement := statement.(type) {
	case *plans.Set:
		if statement.HasValue {
			return nil
		}
	case *plans.ShowTables, *plans.Describe, *plans.Explain:
	case plans.Command:
		return nil
	}
	return statement
}

// A cellFormat returns the text of a column's value, given the text that spark-sql prints for it.
type cellFormat func(field types.StructField, value any, text string) string

func asText(_ types.StructField, _ any, text string) string { return text }

// printLines streams one line a row.
func printLines(w io.Writer, q *catalyst.QueryExecution, opening, separator, closing string, format cellFormat) error {
	schema, err := q.Schema()
	if err != nil {
		return err
	}
	for row, err := range q.Rows() {
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(w, opening+strings.Join(formatRow(q, schema, row, format), separator)+closing); err != nil {
			return err
		}
	}
	return nil
}

func formatRow(q *catalyst.QueryExecution, schema *types.StructType, row types.Row, format cellFormat) []string {
	cells := make([]string, len(row))
	for i, field := range schema.Fields {
		cells[i] = format(field, row[i], types.FormatResult(row[i], field.Type, q.Conf().TimeZone))
	}
	return cells
}

func printTSV(w io.Writer, q *catalyst.QueryExecution) error {
	return printLines(w, q, "", "\t", "", asText)
}

// printJSON writes an object a line. Numbers keep all their digits, and what JSON
// has no form for, such as a date or NaN, is a string.
func printJSON(w io.Writer, q *catalyst.QueryExecution) error {
	var cell bytes.Buffer
	encoder := json.NewEncoder(&cell)
	encoder.SetEscapeHTML(false)
	quote := func(text string) {
		_ = encoder.Encode(text) // Any string can be encoded.
		cell.Truncate(cell.Len() - len("\n"))
	}
	return printLines(w, q, "{", ",", "}", func(field types.StructField, value any, text string) string {
		cell.Reset()
		quote(field.Name)
		cell.WriteByte(':')
		switch {
		case value == nil:
			cell.WriteString("null")
		case (field.Type == types.Boolean || types.IsNumeric(field.Type)) && json.Valid([]byte(text)):
			cell.WriteString(text)
		default:
			quote(text)
		}
		return cell.String()
	})
}

func printTable(w io.Writer, q *catalyst.QueryExecution) error {
	rows, err := q.Collect()
	if err != nil {
		return err
	}
	return printGrid(w, q, rows)
}

// printGrid draws rows of a statement in a grid, with numbers to the right. The text of EXPLAIN needs none.
func printGrid(w io.Writer, q *catalyst.QueryExecution, rows []types.Row) error {
	if match.Is[*plans.Explain](q.Logical()) {
		return printTSV(w, q)
	}
	schema, err := q.Schema()
	if err != nil {
		return err
	}
	lines := [][]string{schema.Names()}
	for _, row := range rows {
		lines = append(lines, formatRow(q, schema, row, asText))
	}
	widths := make([]int, len(schema.Fields))
	for _, line := range lines {
		for i := range line {
			line[i] = treenode.Printable(line[i])
			widths[i] = max(widths[i], displayWidth(line[i]))
		}
	}

	var grid strings.Builder
	drawRule(&grid, widths)
	for n, line := range lines {
		for i, cell := range line {
			left, right := "", strings.Repeat(" ", widths[i]-displayWidth(cell))
			if types.IsNumeric(schema.Fields[i].Type) {
				left, right = right, left
			}
			grid.WriteString("| " + left + cell + right + " ")
		}
		grid.WriteString("|\n")
		if n == 0 || n == len(lines)-1 {
			drawRule(&grid, widths)
		}
	}
	_, err = io.WriteString(w, grid.String())
	return err
}

func drawRule(grid *strings.Builder, widths []int) {
	for _, width := range widths {
		grid.WriteString("+" + strings.Repeat("-", width+2))
	}
	grid.WriteString("+\n")
}
