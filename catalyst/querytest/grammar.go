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
	array     kind = "array"  // of whole numbers
	record    kind = "record" // a struct of a whole number p and a text q

	// No column has one of the remaining kinds. Their first production needs no other.

	// mapping is a map from whole numbers to whole numbers. Maps cannot be compared.
	mapping kind = "mapping"
	// reshaped is a query that has the columns of its {input}, and a whole number u.
	reshaped kind = "reshaped"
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
	// sealed is a function in whose arguments no subquery may stand: a generator, or one with a lambda.
	sealed
	aggregate
	window
	// positional is a window function that tells rows apart which tie in its order. It is sorted by
	// all columns in use. A SELECT has one at most, since two could pair equal rows in either way.
	positional
	subquery
)

// A production is a way to make a term. In its text, [a|b] is a choice, «i» is a subscript, and these are holes:
//
//	{whole}, {text}, ...  a term of that kind
//	{same}                a term of the production's own kind
//	{any}                 a term of some kind, the same in each such hole
//	{key}                 a key of the grouping sets
//	{ties}                the columns in use
//	{rows:i j}            a subquery with those columns
//	{one}                 a subquery with one value of the production's kind
//	{input}               the relation that is reshaped
//
// None can fail at run time: divisors are not zero, factors are small, narrowing casts are tried,
// subscripts are in range, and the keys of a map differ and are not NULL.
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
		{1, function, "[({whole} [&|^] {whole})|(~ {whole})|({whole} [<<|>>] 1)|bit_count({whole})]"},
		{1, function, "({whole} | {whole})"},
		{1, function, "[try_add|try_subtract|try_mod]({whole}, {whole})"},
		{1, function, "[([hash|xxhash64]({whole}, [{text}|{array}|{record}]) % 5)|levenshtein({text}, {text})|regexp_count({text}, 'a')|weekofyear({date})]"},
		{3, function, "{record}.p"},
		{2, function, "[[size|array_max|array_min]({array})|[get|array_position]({array}, 1)|try_element_at({array}, -1)|array({whole}, {whole})«[0|1]»]"},
		{1, function, "[{mapping}«[1|{whole}]»|size({mapping})|array({record}, {record}).p«1»]"},
		{1, sealed, "aggregate({array}, 0L, (total, x) -> total + coalesce(x, {whole}))"},
		{2, aggregate, "[bit_and|bit_or|bit_xor|try_sum|approx_count_distinct]({whole})" + filtered},
		{1, aggregate, "[mode() WITHIN GROUP (ORDER BY {whole})|regr_count({whole}, {whole})]"},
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
		{1, aggregate, "[median({whole})|percentile({whole}, 0.25)|percentile_[cont|disc](0.5) WITHIN GROUP (ORDER BY {whole}[| DESC])]"},
		{2, window, "sum({double})" + anyFrame},
	},
	text: {
		{1, literal, "[''|'a'|'a'|'A'|'ab'|'1'|CAST(NULL AS STRING)]"},
		{3, function, "[upper|lower|trim|ltrim]({text})"},
		{3, function, "[concat(|concat_ws('-', ]{text}, {text})"},
		{1, function, "({text} || {text})"},
		{2, function, "[substr({text}, [1|2|-1], 1)|[left|right]({text}, 1)|lpad({text}, 2, 'a')|replace({text}, 'a', {text})]"},
		{2, function, "CAST([{whole}|{decimal}|{boolean}|{date}|{array}|{record}] AS STRING)"},
		{2, function, "{record}.q"},
		{1, function, "[[initcap|reverse]({text})|translate({text}, 'ab', 'b')|split_part({text}, 'a', 1)|regexp_replace({text}, 'a+', 'b')]"},
		{1, function, "[[hex|base64](CAST({text} AS BINARY))|array_join({array}, '-')|to_json([{record}|{array}])|date_format({date}, 'MM')]"},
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
		{1, function, "[CAST(CAST([{date}|{timestamp}] AS TIMESTAMP_NTZ) AS TIMESTAMP)|timestampadd(HOUR, {whole} % 40, {timestamp})]"},
	},
	array: {
		{1, literal, "[array(1)|array(1, 2)|array(2, NULL)|CAST([array()|NULL] AS ARRAY<INT>)]"},
		{4, function, "array({whole}[|, {whole}])"},
		{2, function, "[concat|array_union|array_intersect|array_except]({array}, {array})"},
		{2, function, "[[sort_array|array_distinct|array_compact|reverse]({array})|slice({array}, 1, 2)|flatten(array({array}, {array}))]"},
		{2, function, "[[array_append|array_prepend|array_remove]({array}, {whole})|array_repeat({whole}, 2)|sequence(1, {whole} % 3)]"},
		{1, function, "[map_keys|map_values]({mapping})"},
		{3, sealed, "[transform({array}, [x|(x, n)] -> x + {whole})|filter({array}, x -> x" + compare + "{whole})]"},
		{1, sealed, "[zip_with({array}, {array}, (x, y) -> coalesce(x, y, {whole}))|array_sort({array})]"},
		{6, aggregate, "sort_array([collect_list|collect_set](" + distinct + "{whole})" + filtered + ")"},
		{2, positional, "collect_list({whole})" + inOrder + rowFrame},
	},
	record: {
		{1, literal, "[named_struct('p', 1, 'q', 'a')|CAST(NULL AS STRUCT<p: INT, q: STRING>)]"},
		{6, function, "named_struct('p', {whole}, 'q', {text})"},
		{1, function, "[get(array({record}, {record}), 1)|named_struct('r', {record}, 'n', {whole}).r]"},
		{1, function, "from_json(to_json({record}), 'p BIGINT, q STRING')"},
	},
	mapping: {
		{3, function, "[map(1, {whole}, 2, {whole})|map(coalesce({whole}, 0), {whole})]"},
		{1, function, "[if({boolean}, {mapping}, {mapping})|map_from_entries(map_entries({mapping}))]"},
		{2, sealed, "[transform_values({mapping}, (x, y) -> x + y)|map_filter({mapping}, (x, y) -> y" + compare + "{whole})]"},
		{1, sealed, "map_zip_with({mapping}, {mapping}, (x, y, z) -> coalesce(y, z))"},
	},
	reshaped: {
		{6, sealed, "SELECT * FROM {input} LATERAL VIEW [|OUTER ]" +
			"[explode({array}) v AS u|explode({array}) v AS u|posexplode({array}) v AS [u, w|w, u]|explode({mapping}) v AS w, u|inline(array({record}, {record})) v AS u, w]"},
		{2, sealed, "SELECT *, [explode({array})|explode_outer({array})|stack(2, {whole} + 0L, {whole} + 0L)] AS u FROM {input}"},
		{1, sealed, "SELECT * FROM {input}, LATERAL [explode({array})|(SELECT {whole})] v(u)"},
		{6, subquery, "SELECT * FROM {input} [JOIN|LEFT JOIN] LATERAL [({rows:i}) v(u)|({rows:i s}) v(u, w)][|| ON u" + compare + "{whole}]"},
		{2, function, "SELECT * FROM (SELECT *, {whole} AS x, {whole} AS y FROM {input}) UNPIVOT [|INCLUDE NULLS ](u FOR w IN (x, y))"},
		{1, function, "SELECT * FROM (SELECT *, {whole} AS x, {whole} AS y FROM {input}) PIVOT ([sum|max|count](x) FOR y IN (1 AS u, 2 AS w))"},
		{1, function, "WITH RECURSIVE steps AS (SELECT *, {whole} % 3 AS u FROM {input} UNION ALL " +
			"SELECT * EXCEPT (u), u + 1 FROM steps WHERE u < 2) SELECT * FROM steps"},
		{2, function, "FROM {input} |> WHERE {filter} |> EXTEND {whole} AS u"},
		{1, function, "FROM {input} |> EXTEND {whole} AS x, {whole} AS u |> SET u = u + x |> DROP x"},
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
		{1, function, "({text} [|NOT ]LIKE [ANY|ALL] ('a%', ['%b'|'_'|'%a%', NULL]))"},
		{2, function, "[array_contains({array}, {whole})|arrays_overlap({array}, {array})|map_contains_key({mapping}, {whole})]"},
		{1, sealed, "[exists|forall]({array}, x -> x" + compare + "{whole})"},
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
