package corpus

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	title          = regexp.MustCompile(`(?m)^== (.+) ==\n`)
	numberedString = regexp.MustCompile(`'([^'\n]*#)(\d+)'`)
	location       = regexp.MustCompile(`Location: .*?, PartitionFilters:`)
	trailingSpace  = regexp.MustCompile(`(?m)[ \t\r]+$`)
	// loopID is a counter that the recorded answers have as Spark gave it.
	loopID = regexp.MustCompile(`(UnionLoop(?:Ref)? )(\d+)`)

	// counters match the numbers that depend on what a process did before, each with the text
	// before it. A match without the first group is left alone.
	counters = []*regexp.Regexp{
		regexp.MustCompile(`\[id=#\d+|(#)(\d+)`),
		regexp.MustCompile(`(\[id=#|plan_id=)(\d+)`),
		regexp.MustCompile(`(CTERelation(?:Def|Ref) )(\d+)`),
		regexp.MustCompile(`(_common_expr_)(\d+)`),
		regexp.MustCompile(`(CommonExpressionId\()(\d+)`),
		regexp.MustCompile(`(\b(?:rand|randn|random|uuid)\((?:Some\()?)(-?\d{10,})`),
	}
)

// Normalize renumbers a plan's ids and seeds in order of first appearance, so that two plans
// agree if they share ids in the same places. It also blanks the locations of files.
func Normalize(plan, query string) string {
	// A string such as 'Brand#23' is renumbered too. An added zero keeps it apart from the id 23.
	for _, m := range numberedString.FindAllStringSubmatch(query, -1) {
		literal := regexp.MustCompile(`(^|\W)(` + regexp.QuoteMeta(m[1]) + `)(` + m[2] + `)\b`)
		plan = literal.ReplaceAllString(plan, "${1}${2}0${3}")
	}
	plan = location.ReplaceAllString(plan, "Location: _, PartitionFilters:")
	for _, counter := range counters {
		plan = renumber(counter, plan)
	}
	return trailingSpace.ReplaceAllString(strings.Trim(plan, "\n"), "") + "\n"
}

func renumber(counter *regexp.Regexp, plan string) string {
	seen := map[string]int{}
	return counter.ReplaceAllStringFunc(plan, func(match string) string {
		groups := counter.FindStringSubmatch(match)
		if groups[1] == "" {
			return match
		}
		if seen[groups[2]] == 0 {
			seen[groups[2]] = len(seen) + 1
		}
		return groups[1] + strconv.Itoa(seen[groups[2]])
	})
}

// sections cuts text at its "== Title ==" lines.
func sections(text string) map[string]string {
	bodies := title.Split(text, -1)
	found := map[string]string{}
	for i, m := range title.FindAllStringSubmatch(text, -1) {
		found[m[1]] = bodies[i+1]
	}
	return found
}
