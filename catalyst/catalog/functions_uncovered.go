package catalog

// uncoveredFunctions names the functions of Spark 4.1.2 that are not built in here, so that a call of one
// is reported as unsupported and not as a misspelling. The operators among them work as operators.
const uncoveredFunctions = `
! & * + - / < <= <=> = == > >= ^ aes_decrypt aes_encrypt and approx_top_k approx_top_k_accumulate approx_top_k_combine
approx_top_k_estimate cast collate collation count_min_sketch current_catalog current_database current_schema
current_user from_avro from_protobuf from_xml hll_sketch_agg hll_sketch_estimate hll_union hll_union_agg in
input_file_block_length input_file_block_start input_file_name is_variant_null java_method kll_merge_agg_bigint
kll_merge_agg_double kll_merge_agg_float kll_sketch_agg_bigint kll_sketch_agg_double kll_sketch_agg_float
kll_sketch_get_n_bigint kll_sketch_get_n_double kll_sketch_get_n_float kll_sketch_get_quantile_bigint
kll_sketch_get_quantile_double kll_sketch_get_quantile_float kll_sketch_get_rank_bigint kll_sketch_get_rank_double
kll_sketch_get_rank_float kll_sketch_merge_bigint kll_sketch_merge_double kll_sketch_merge_float
kll_sketch_to_string_bigint kll_sketch_to_string_double kll_sketch_to_string_float not or parse_json reflect
schema_of_avro schema_of_variant schema_of_variant_agg schema_of_xml session_user session_window st_asbinary
st_geogfromwkb st_geomfromwkb st_setsrid st_srid theta_difference theta_intersection theta_intersection_agg
theta_sketch_agg theta_sketch_estimate theta_union theta_union_agg to_avro to_protobuf to_variant_object to_xml
try_aes_decrypt try_parse_json try_reflect try_variant_get user variant_get version when window window_time xpath
xpath_boolean xpath_double xpath_float xpath_int xpath_long xpath_number xpath_short xpath_string |
`

// timeFunctions are those of the type TIME, which Spark has but refuses too.
const timeFunctions = "current_time make_time time time_diff time_trunc to_time try_to_time"
