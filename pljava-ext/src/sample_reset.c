/*
 * pg_stat_statements_reset() also discards the samples of the statements that it resets, so both always describe
 * the same calls. A reset of one database, role or statement leaves no mark that the engine could read later.
 * So the function manager's hooks put a wrapper around that function, which sees its arguments.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "fmgr.h"
#include "sampler.h"
#include "utils/syscache.h"

static Oid	reset_function = InvalidOid;
static PGFunction real_reset;

static needs_fmgr_hook_type next_needs_hook;
static fmgr_hook_type next_hook;

/* Its arguments are userid, dbid, queryid and, from PostgreSQL 17 on, minmax_only. */
static Datum
reset_and_discard(PG_FUNCTION_ARGS)
{
	Datum		result = real_reset(fcinfo);

	if (PG_NARGS() == 3 || (PG_NARGS() == 4 && !PG_GETARG_BOOL(3)))
	{
		StatementKey pattern = {.role = PG_GETARG_OID(0), .database = PG_GETARG_OID(1), .query_id = PG_GETARG_INT64(2)};

		amaze_discard_reservoirs(&pattern);
	}
	return result;
}

static bool
is_reset(Oid function)
{
	HeapTuple	tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
	Form_pg_proc form;
	bool		found;

	if (!HeapTupleIsValid(tuple))
		return false;
	form = (Form_pg_proc) GETSTRUCT(tuple);
	found = form->prolang == ClanguageId && strcmp(NameStr(form->proname), "pg_stat_statements_reset") == 0;
	ReleaseSysCache(tuple);
	if (found)
		reset_function = function;
	return found;
}

static bool
needs_wrapper(Oid function)
{
	return is_reset(function) || (next_needs_hook && next_needs_hook(function));
}

static void
wrap(FmgrHookEventType event, FmgrInfo *call, Datum *state)
{
	if (event == FHET_START && call->fn_oid == reset_function && call->fn_addr != reset_and_discard)
	{
		real_reset = call->fn_addr;
		call->fn_addr = reset_and_discard;
	}
	if (next_hook)
		next_hook(event, call, state);
}

void
amaze_watch_resets(void)
{
	next_needs_hook = needs_fmgr_hook;
	next_hook = fmgr_hook;
	needs_fmgr_hook = needs_wrapper;
	fmgr_hook = wrap;
}
