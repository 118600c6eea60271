/*
 * Copies a call's text, values and search_path into one record, in a buffer that lasts until the next call.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "compat.h"
#include "miscadmin.h"
#include "sampler.h"
#include "utils/expandeddatum.h"
#include "utils/snapshot.h"
#include "utils/syscache.h"

static union
{
	Call		call;
	char		bytes[MOST_CALL_BYTES];
}			buffer;

/* One statement of a source that may hold several. It fails for one that is too long. */
bool
amaze_statement_text(const char *source, int location, int length, const char **text, int *text_length)
{
	if (source == NULL || location < 0 || length > MOST_TEXT || strnlen(source, location) < (Size) location)
		return false;
	*text = source + location;
	*text_length = strnlen(*text, length > 0 ? length : MOST_TEXT + 1);
	return *text_length > 0 && *text_length <= MOST_TEXT;
}

/* The bytes of a value of varying length, or -1 for one that lies in a TOAST table or does not fit. */
static int
copy_varying(Datum value, char *target, Size room)
{
	char	   *bytes = DatumGetPointer(value);
	bool		expanded = VARATT_IS_EXTERNAL_EXPANDED(bytes);
	Size		length = expanded ? EOH_get_flat_size(DatumGetEOHP(value)) : VARSIZE_ANY(bytes);

	if (length > room || (VARATT_IS_EXTERNAL(bytes) && !expanded))
		return -1;
	if (expanded)
		EOH_flatten_into(DatumGetEOHP(value), target, length);
	else
		memcpy(target, bytes, length);
	return length;
}

/* The same for any type but a row. The call has just used the type, so it is in the cache. */
static int
copy_value(ParamExternData *parameter, char *target, Size room)
{
	HeapTuple	tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(parameter->ptype));
	Form_pg_type type;
	int			length = -1;

	if (!HeapTupleIsValid(tuple))
		return -1;
	type = (Form_pg_type) GETSTRUCT(tuple);
	if (type->typtype != TYPTYPE_PSEUDO && type->typcategory != TYPCATEGORY_COMPOSITE)
	{
		Size		fixed = type->typbyval ? sizeof(Datum) : type->typlen;

		if (type->typlen == -1)
			length = copy_varying(parameter->value, target, room);
		else if (fixed <= room)
		{
			memcpy(target, type->typbyval ? (char *) &parameter->value : DatumGetPointer(parameter->value), fixed);
			length = fixed;
		}
	}
	ReleaseSysCache(tuple);
	return length;
}

static void
add_values(Call *call, ParamListInfo parameters)
{
	for (int number = 1; number <= Min(parameters->numParams, PG_UINT16_MAX); number++)
	{
		BoundValue *value = (BoundValue *) (CALL_VALUES(call) + call->value_bytes);
		ParamExternData workspace;
		ParamExternData *parameter;

		if (call->value_bytes + sizeof(BoundValue) > MOST_VALUES)
			return;
		/* A speculative fetch raises no error, and gives no type for a variable that the statement lacks. */
		parameter = parameters->paramFetch != NULL
			? parameters->paramFetch(parameters, number, true, &workspace) : &parameters->params[number - 1];
		if (!OidIsValid(parameter->ptype))
			continue;
		value->type = parameter->ptype;
		value->number = number;
		value->length = parameter->isnull ? -1
			: copy_value(parameter, (char *) (value + 1),
						 Min(MOST_VALUE, MOST_VALUES - call->value_bytes - sizeof(BoundValue)));
		if (parameter->isnull || value->length >= 0)
			call->value_bytes += VALUE_BYTES(value);
	}
}

/* NULL if the call is too long to be kept. */
Call *
amaze_record_call(QueryDesc *query, const Call *figures)
{
	PlannedStmt *plan = query->plannedstmt;
	Call	   *call = &buffer.call;
	Size		path_length = strnlen(namespace_search_path, MOST_PATH + 1);
	const char *text;
	int			length;
	int			relations = 0;
	ListCell   *cell;

	if (path_length > MOST_PATH ||
		!amaze_statement_text(query->sourceText, plan->stmt_location, plan->stmt_len, &text, &length))
		return NULL;
	*call = *figures;
	call->horizon = query->snapshot != NULL ? query->snapshot->xmax : InvalidTransactionId;
	foreach(cell, plan->relationOids)
		if (relations < MOST_RELATIONS && lfirst_oid(cell) >= FirstNormalObjectId)
			call->relations[relations++] = lfirst_oid(cell);
	if (query->params != NULL)
	{
		HOLD_INTERRUPTS();
		add_values(call, query->params);
		RESUME_INTERRUPTS();
		call->variable_count = amaze_copy_variables(plan->queryId, text, length, CALL_VARIABLES(call));
	}
	call->path_length = path_length;
	memcpy(CALL_PATH(call), namespace_search_path, path_length);
	call->text_length = length;
	memcpy(CALL_TEXT(call), text, length);
	return call;
}
