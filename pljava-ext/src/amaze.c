/*
 * The SQL functions. Each sends its arguments, by name, to the engine's command of the same name,
 * and returns the engine's rows, matched to its result columns by name.
 */
#include "postgres.h"

#include "amaze.h"
#include "miscadmin.h"
#include "utils/tuplestore.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	amaze_define_settings();
}

static void
prepare_result(FunctionCallInfo fcinfo, AmazeEvents *events)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	MemoryContext previous;
	TupleDesc	columns;

	if (result == NULL || !IsA(result, ReturnSetInfo) ||
		(result->allowedModes & SFRM_Materialize) == 0 ||
		get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("amaze's functions return sets of rows, which this context cannot accept")));

	events->columns = TupleDescGetAttInMetadata(columns);

	previous = MemoryContextSwitchTo(result->econtext->ecxt_per_query_memory);
	events->rows = tuplestore_begin_heap((result->allowedModes & SFRM_Materialize_Random) != 0,
										 false, work_mem);
	result->returnMode = SFRM_Materialize;
	result->setResult = events->rows;
	result->setDesc = CreateTupleDescCopy(columns);
	MemoryContextSwitchTo(previous);
}

static Datum
call_engine(const char *command, FunctionCallInfo fcinfo)
{
	AmazeEvents events = {0};
	char	   *request = amaze_build_request(command, fcinfo);

	prepare_result(fcinfo, &events);
	initStringInfo(&events.partial_line);
	initStringInfo(&events.diagnostics);
	if (amaze_host == AMAZE_HOST_SIDECAR || !amaze_try_pljava(request, &events))
		amaze_run_sidecar(request, &events);
	return (Datum) 0;
}

#define AMAZE_COMMAND(name) \
	PG_FUNCTION_INFO_V1(amaze_##name); \
	Datum amaze_##name(PG_FUNCTION_ARGS) { return call_engine(#name, fcinfo); } \
	extern int no_such_variable

AMAZE_COMMAND(recommend);
AMAZE_COMMAND(candidates);
AMAZE_COMMAND(evaluate);
AMAZE_COMMAND(explain);
AMAZE_COMMAND(steps);
AMAZE_COMMAND(check);
AMAZE_COMMAND(unused);
AMAZE_COMMAND(workload_save);
AMAZE_COMMAND(workload_add);
AMAZE_COMMAND(workload_drop);
AMAZE_COMMAND(workload_list);
