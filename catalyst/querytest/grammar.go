package querytest

// A kind is a set of types of which any fits where another does.
type kind string

const (
	whole     kind = "whole" // INT and BIGINT, far from their limits
	small     kind = "small" // SMALLINT, up to its limits
	decimal   kind = "decimal"
	double    kind = "double"
	text      kind = "text"
	boolean   kind = "boolean"
	date      kind = "date"
	timestamp kind = "timestamp"
	// filter is a boolean in a place where NULL and false are alike. Spark's IN (SELECT ...) gives
	// false for NULL, so that anywhere else its rows depend on how the condition is simplified.
	filter kind = "filter"
)

// A role says where a term may stand.
type role uint8

const (
	reference role = iota
	literal
	function
	aggregate
	window
	// positional is a window function that tells rows apart which tie in its order. It is sorted by
	// all columns in use. A SELECT has one at most, since two could pair equal rows in either way.
	positional
	subquery
)

// A production is a way to make a term. In its text, [a|b] is a choice, and these are holes:
//
//	{whole}, {text}, ...  a term of that kind
//	{same}                a term of the production's own kind
//	{any}                 a term of some kind, the same in each such hole
//	{key}                 a key of the grouping sets
//	{ties}                the columns in use
//	{rows:i j}            a subquery with those columns
//	{one}                 a subquery with one value of the production's kind
//
// None can fail at run time: divisors are not zero, factors are small, and narrowing casts are tried.
type production struct {
	weight int
	role   role
	text   string
}

const (
	compare   = " [=|=|<|<=|>|>=|<>|<=>] "
	partition = "[|PARTITION BY {whole} |PARTITION BY {any} ]"
	sortKey   = "ORDER BY {whole}[| DESC| NULLS LAST]"
	peers     = " OVER (" + partition + sortKey + ")"
	inOrder   = " OVER (" + partition + sortKey + ", {ties}"
	rowFrame  = " ROWS BETWEEN [UNBOUNDED PRECEDING|2 PRECEDING|CURRENT ROW] AND [CURRENT ROW|1 FOLLOWING|UNBOUNDED FOLLOWING])"
	anyFrame  = " OVER (" + partition + "[||" + sortKey + "|" + sortKey + " RANGE BETWEEN 1 PRECEDING AND [CURRENT ROW|2 FOLLOWING]" +
		"|ORDER BY {date} RANGE BETWEEN INTERVAL '30' DAY PRECEDING AND CURRENT ROW])"
	filtered = "[|||| FILTER (WHERE {boolean})]"
	distinct = "[|||DISTINCT ]"
)

// ofEveryKind holds the productions that all kinds of values have.
var ofEveryKind = []production{
	{2, function, "[coalesce|nvl|nullif|greatest|least]({same}, {same})"},
	{1, function, "[if({boolean}|nvl2({any}], {same}, {same})"},
	{2, function, "CASE WHEN {boolean} THEN {same}[| WHEN {boolean} THEN {same}][| ELSE {same}| ELSE {same}] END"},
	{6, aggregate, "[min|max](" + distinct + "{same})" + filtered},
	{2, window, "[min|max]({same})" + anyFrame},
	{2, positional, "[lag|lead]({same}[|, 2])" + inOrder + ")"},
	{1, positional, "[first_value|last_value]({same})[| IGNORE NULLS]" + inOrder + rowFrame},
	{2, subquery, "({one})"},
}

var grammar = map[kind][]production{
	whole: {
		{1, literal, "[0|0|1|1|1|2|2|3|-1|1L|CAST(NULL AS INT)]"},
		{6, function, "({whole} [+|+|-] {whole})"},
		{2, function, "({whole} * [0|1|2|-1|({whole} % 3)])"},
		{1, function, "({whole} [%|div] [2|-3|nullif({whole}, 0)])"},
		{1, function, "[abs({whole})|(- abs({whole}))|pmod({whole}, 3)]"},
		{1, function, "CAST([{whole}|{small}|{boolean}] AS BIGINT)"},
		{1, function, "(TRY_CAST([{text}|{double}|{decimal}] AS INT) % 100)"},
		{1, function, "[length({text})|instr({text}, {text})]"},
		{1, function, "[[year|quarter|month|day|dayofweek]({date})|hour({timestamp})|datediff({date}, {date})]"},
		{8, aggregate, "count([*|*|1|{any}|DISTINCT {any}|DISTINCT {whole}, {any}])" + filtered},
		{6, aggregate, "sum(" + distinct + "{whole})" + filtered},
		{1, aggregate, "count_if({boolean})"},
		{4, window, "[rank|dense_rank]()" + peers},
		{4, window, "[count(*)|count({any})|sum({whole})]" + anyFrame},
		{4, positional, "[row_number()|row_number()|ntile(2)]" + inOrder + ")"},
		{2, positional, "[count({any})|sum({whole})]" + inOrder + rowFrame},
	},
	small: {
		{1, literal, "[0S|1S|32767S|CAST(NULL AS SMALLINT)]"},
		{2, function, "TRY_CAST({whole} AS SMALLINT)"},
	},
	decimal: {
		{1, literal, "[0.0|1.0|1.5|-2.25|1.005|CAST(NULL AS DECIMAL(5, 1))]"},
		{4, function, "({decimal} [+|-] [{decimal}|{whole}])"},
		{2, function, "({decimal} [* 0.5|* ({decimal} % 3)|/ 3|/ nullif({whole}, 0)])"},
		// No select list has the literal 4, which HAVING would take for that column, and so for no constant.
		{2, function, "[abs({decimal})|[ceil|floor|round]({decimal}[|, 4])]"},
		{2, function, "TRY_CAST([{whole}|{decimal}|{double}|{text}] AS DECIMAL([3, 1|10, 2|20, 4]))"},
		{8, aggregate, "[sum|sum|avg](" + distinct + "{decimal})" + filtered},
		{2, aggregate, "TRY_CAST([avg|stddev|stddev_pop|var_samp]({whole} % 100) AS DECIMAL(12, 6))"},
		{3, window, "[sum|avg]({decimal})" + anyFrame},
		{1, window, "CAST([percent_rank|cume_dist]()" + peers + " AS DECIMAL(5, 4))"},
	},
	double: {
		{1, literal, "[0.0D|-0.0D|1.0D|1.5D|CAST('NaN' AS DOUBLE)|CAST(NULL AS DOUBLE)]"},
		{4, function, "({double} [+|-|*] {double})"},
		{2, function, "[({whole} / 2)|CAST({whole} AS DOUBLE)|CAST({double} AS FLOAT)]"},
		{2, function, "[abs|sign|round|- ]({double})"},
		{4, aggregate, "sum(" + distinct + "{double})" + filtered},
		{2, window, "sum({double})" + anyFrame},
	},
	text: {
		{1, literal, "[''|'a'|'a'|'A'|'ab'|'1'|CAST(NULL AS STRING)]"},
		{3, function, "[upper|lower|trim|ltrim]({text})"},
		{3, function, "[concat(|concat_ws('-', ]{text}, {text})"},
		{1, function, "({text} || {text})"},
		{2, function, "[substr({text}, [1|2|-1], 1)|[left|right]({text}, 1)|lpad({text}, 2, 'a')|replace({text}, 'a', {text})]"},
		{2, function, "CAST([{whole}|{decimal}|{boolean}|{date}] AS STRING)"},
	},
	date: {
		{1, literal, "[DATE '2020-02-29'|DATE '2021-01-01'|CAST(NULL AS DATE)]"},
		{3, function, "[date_add|date_sub|add_months]({date}, [1|CAST({whole} % 40 AS INT)])"},
		{2, function, "[last_day({date})|trunc({date}, 'MM')|({date} + INTERVAL '1' MONTH)]"},
		{2, function, "CAST({timestamp} AS DATE)"},
	},
	timestamp: {
		{1, literal, "[TIMESTAMP '2020-02-29 00:00:00'|TIMESTAMP '2020-02-29 12:30:00'|CAST(NULL AS TIMESTAMP)]"},
		{2, function, "CAST({date} AS TIMESTAMP)"},
		{2, function, "[date_trunc('DAY', {timestamp})|({timestamp} [+|-] INTERVAL '12' HOUR)]"},
	},
	boolean: {
		{1, literal, "[true|true|false|CAST(NULL AS BOOLEAN)]"},
		{14, function, "({whole}" + compare + "[{whole}|0|1|2])"},
		{8, function, "({any}" + compare + "{any})"},
		{2, function, "({whole}" + compare + "[{decimal}|{double}])"},
		{2, function, "({small}" + compare + "[{whole}|1|1.5|1.5D|32767|32768|-32768|-40000L])"},
		{1, function, "({date}" + compare + "[{timestamp}|'2020-02-29'])"},
		{10, function, "({boolean} [AND|OR] {boolean})"},
		{5, function, "(NOT {boolean})"},
		{6, function, "({any} IS [|NOT ]NULL)"},
		{1, function, "({boolean} IS [|NOT ][TRUE|FALSE])"},
		{1, function, "({any} IS DISTINCT FROM {any})"},
		{2, function, "({any} [|NOT ]BETWEEN {any} AND {any})"},
		{2, function, "({any} [|NOT ]IN ({any}[|, {any}|, {any}, NULL]))"},
		{2, function, "([{whole}|{small}] [|NOT ]IN ([1|1, 2, 1|0, 40000|2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12][||, NULL]))"},
		{3, function, "({text} [LIKE|LIKE|NOT LIKE|ILIKE] ['a'|'a%'|'%b'|'%a%'|'a%b'|'a%a'|'_'|'%'|'%!%' ESCAPE '!'])"},
		{1, function, "[[startswith|endswith|contains]({text}, {text})|({text} RLIKE '^a.?')]"},
		{4, aggregate, "[bool_and|bool_or]({boolean})"},
		{2, subquery, "([|NOT ]EXISTS ({rows:i}))"},
	},
	filter: {
		{14, function, "{boolean}"},
		{4, function, "({filter} [AND|AND|OR] {filter})"},
		{2, subquery, "[|NOT ]EXISTS ({rows:i})"},
		{3, subquery, "({whole} [|NOT ]IN ({rows:i}))"},
		{1, subquery, "[({text} [|NOT ]IN ({rows:s}))|({double} [|NOT ]IN ({rows:f}))|({decimal} [|NOT ]IN ({rows:d}))]"},
		{1, subquery, "(({whole}, {whole}) [|NOT ]IN ({rows:i j}))"},
	},
}
