/*
 * The current database's samples as JSON, for the engine's class Sampler. Only a superuser may call these
 * functions. Each gives one value and not a set of rows, which could spill to a temporary file.
 */
#include "postgres.h"

#include <math.h>

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_index.h"
#include "catalog/pg_type.h"
#include "compat.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "sampler.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"

static void
separate(StringInfo json)
{
	if (json->data[json->len - 1] != '[')
		appendStringInfoChar(json, ',');
}

static void
append_totals(StringInfo json, const char *name, CallTotals *totals)
{
	appendStringInfo(json, ",\"%s\":{\"calls\":" UINT64_FORMAT ",\"total_ms\":%.6f,\"rows\":" UINT64_FORMAT
					 ",\"blocks\":" UINT64_FORMAT "}", name, pg_atomic_read_u64(&totals->calls),
					 (double) pg_atomic_read_u64(&totals->nanoseconds) / 1e6, pg_atomic_read_u64(&totals->rows),
					 pg_atomic_read_u64(&totals->blocks));
}

static void
append_path(StringInfo json, Call *call)
{
	escape_json(json, pnstrdup(CALL_PATH(call), call->path_length));
}

static bool
is_first_with_path(Call *call, Reservoir *reservoir)
{
	foreach_call(other, reservoir)
		if (other->path_length == call->path_length && memcmp(CALL_PATH(other), CALL_PATH(call), call->path_length) == 0)
			return other == call;
	return false;
}

static void
append_statement(StringInfo json, Reservoir *reservoir)
{
	char	   *role = GetUserNameFromId(reservoir->key.role, true);

	if (role == NULL)
		return;
	separate(json);
	appendStringInfo(json, "{\"userid\":%u,\"queryid\":" INT64_FORMAT ",\"since\":" INT64_FORMAT ",\"samples\":%u,\"role\":",
					 reservoir->key.role, (int64) reservoir->key.query_id, reservoir->since, reservoir->call_count);
	escape_json(json, role);
	append_totals(json, "nested", &reservoir->nested);
	append_totals(json, "canceled", &reservoir->canceled);
	appendStringInfoString(json, ",\"search_paths\":[");
	foreach_call(call, reservoir)
		if (is_first_with_path(call, reservoir))
		{
			separate(json);
			append_path(json, call);
		}
	appendStringInfoString(json, "],\"parents\":[");
	foreach_call(call, reservoir)
		if (call->parent != 0)
		{
			separate(json);
			appendStringInfo(json, INT64_FORMAT, (int64) call->parent);
		}
	appendStringInfoString(json, "]}");
}

/* Whether the type still exists, and its stored bytes mean the same without any table's definition. */
static bool
is_readable(Oid type)
{
	switch (get_typtype(type))
	{
		case TYPTYPE_BASE:
			return !OidIsValid(get_element_type(type)) || is_readable(get_element_type(type));
		case TYPTYPE_DOMAIN:
			return is_readable(getBaseType(type));
		case TYPTYPE_RANGE:
			return is_readable(get_range_subtype(type));
		case TYPTYPE_MULTIRANGE:
			return is_readable(get_multirange_range(type));
		case TYPTYPE_ENUM:
			return true;
		default:
			return false;
	}
}

static void
append_value(StringInfo json, BoundValue *value)
{
	Oid			output;
	bool		varies;

	appendStringInfo(json, "{\"number\":%d,\"type\":", value->number);
	escape_json(json, format_type_with_typemod(value->type, -1));
	if (value->length >= 0)
	{
		getTypeOutputInfo(value->type, &output, &varies);
		appendStringInfoString(json, ",\"text\":");
		escape_json(json, OidOutputFunctionCall(output, get_typbyval(value->type)
												? *(Datum *) (value + 1) : PointerGetDatum(value + 1)));
	}
	appendStringInfoChar(json, '}');
}

static void
append_text_and_values(StringInfo json, Call *call, Reservoir *reservoir)
{
	char	   *text = psprintf("%s%s", pnstrdup(FIRST_TEXT(reservoir), call->shared_length),
								pnstrdup(CALL_TEXT(call), call->text_length));
	BoundValue *value;

	appendStringInfoString(json, ",\"text\":");
	escape_json(json, text);
	appendStringInfoString(json, ",\"values\":[");
	for (int at = 0; at < call->value_bytes; at += VALUE_BYTES(value))
	{
		value = (BoundValue *) (CALL_VALUES(call) + at);
		if (is_readable(value->type))
		{
			separate(json);
			append_value(json, value);
		}
	}
	appendStringInfoString(json, "],\"variables\":[");
	for (int i = 0; i < call->variable_count; i++)
	{
		separate(json);
		appendStringInfo(json, "{\"number\":%d,\"offset\":%d}", CALL_VARIABLES(call)[i].number,
						 pg_mbstrlen_with_len(text, CALL_VARIABLES(call)[i].offset));
	}
	appendStringInfoChar(json, ']');
}

static bool
has_index_since(Oid table, TransactionId horizon)
{
	Relation	catalog = table_open(IndexRelationId, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple	index;
	bool		found = false;

	ScanKeyInit(&key, Anum_pg_index_indrelid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, IndexIndrelidIndexId, true, NULL, 1, &key);
	while (HeapTupleIsValid(index = systable_getnext(scan)))
		found |= TransactionIdFollowsOrEquals(HeapTupleHeaderGetXmin(index->t_data), horizon);
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

static bool
is_outdated(Call *call)
{
	for (int i = 0; i < MOST_RELATIONS; i++)
		if (OidIsValid(call->relations[i]) && has_index_since(call->relations[i], call->horizon))
			return true;
	return false;
}

static void
append_calls(StringInfo json, Reservoir *reservoir)
{
	TimestampTz now = GetCurrentTimestamp();

	foreach_call(call, reservoir)
	{
		separate(json);
		appendStringInfo(json, "{\"weight\":%g,\"fading\":%g,\"milliseconds\":%.6f,\"rows\":" UINT64_FORMAT
						 ",\"blocks\":" UINT64_FORMAT ",\"nested\":%s,\"generic\":%s,\"canceled\":%s,\"outdated\":%s"
						 ",\"search_path\":",
						 exp(Max(0, amaze_threshold(reservoir) - call->log_weight)),
						 exp2((double) (call->started - now) / HALF_LIFE), call->milliseconds, call->rows, call->blocks,
						 call->parent != 0 ? "true" : "false", call->generic ? "true" : "false",
						 call->canceled ? "true" : "false", is_outdated(call) ? "true" : "false");
		append_path(json, call);
		append_text_and_values(json, call, reservoir);
		appendStringInfoChar(json, '}');
	}
}

/* NULL unless the library is preloaded. */
static Datum
as_json(FunctionCallInfo fcinfo, Oid role, uint64 query_id, void (*append) (StringInfo, Reservoir *))
{
	StatementKey pattern = {.database = MyDatabaseId, .role = role, .query_id = query_id};
	Reservoir  *copy = palloc(RESERVOIR_BYTES);
	StringInfo	json = makeStringInfo();

	if (!superuser())
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("must be superuser to read sampled calls"),
				 errhint("amaze_samples() shows what has been sampled, without the values.")));
	if (amaze_reservoir_count() == 0)
		PG_RETURN_NULL();
	appendStringInfoChar(json, '[');
	for (int number = 0; number < amaze_reservoir_count(); number++)
	{
		CHECK_FOR_INTERRUPTS();
		if (amaze_copy_reservoir(number, &pattern, copy))
			append(json, copy);
	}
	appendStringInfoChar(json, ']');
	PG_RETURN_TEXT_P(cstring_to_text_with_len(json->data, json->len));
}

PG_FUNCTION_INFO_V1(amaze_sampled_statements);
PG_FUNCTION_INFO_V1(amaze_sampled_calls);

Datum
amaze_sampled_statements(PG_FUNCTION_ARGS)
{
	return as_json(fcinfo, InvalidOid, 0, append_statement);
}

Datum
amaze_sampled_calls(PG_FUNCTION_ARGS)
{
	return as_json(fcinfo, PG_GETARG_OID(0), PG_GETARG_INT64(1), append_calls);
}
