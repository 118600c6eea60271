/*
 * The SQL functions and procedures. Each sends its arguments, by name, to the engine's command of the same name,
 * and returns the engine's rows, matched to its result columns by name.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xlog.h"
#include "amaze.h"
#include "catalog/namespace.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "nodes/parsenodes.h"
#include "tcop/utility.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/tuplestore.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	amaze_install_guard();
	amaze_install_trial();
	amaze_install_hiding();
	amaze_install_what_if();
	amaze_install_sampler();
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

/* Only the sidecar can connect to them. */
static bool
has_replicas(void)
{
	Oid			oid = get_relname_relid("replicas", get_namespace_oid("amaze", true));
	Relation	table;
	TableScanDesc scan;
	TupleTableSlot *slot;
	bool		found;

	if (!OidIsValid(oid) || get_rel_relkind(oid) != RELKIND_RELATION || RecoveryInProgress())
		return false;
	table = table_open(oid, AccessShareLock);
	slot = table_slot_create(table, NULL);
	scan = table_beginscan(table, GetActiveSnapshot(), 0, NULL);
	found = table_scan_getnextslot(scan, ForwardScanDirection, slot);
	table_endscan(scan);
	ExecDropSingleTupleTableSlot(slot);
	table_close(table, AccessShareLock);
	return found;
}

static void
call_engine(const char *command, FunctionCallInfo fcinfo, AmazeEvents *events, bool needs_sidecar)
{
	char	   *request = amaze_build_request(command, fcinfo);

	initStringInfo(&events->page);
	initStringInfo(&events->partial_line);
	initStringInfo(&events->diagnostics);
	if (needs_sidecar || amaze_host == AMAZE_HOST_SIDECAR || has_replicas() || !amaze_try_pljava(request, events))
		amaze_run_sidecar(request, events);
}

static Datum
rows(const char *command, FunctionCallInfo fcinfo)
{
	AmazeEvents events = {0};

	prepare_result(fcinfo, &events);
	call_engine(command, fcinfo, &events, false);
	return (Datum) 0;
}

static void
require_writable(const char *command)
{
	if (RecoveryInProgress())
		ereport(ERROR,
				(errcode(ERRCODE_READ_ONLY_SQL_TRANSACTION),
				 errmsg("cannot execute amaze_%s() on a standby, which is read-only", command),
				 errhint("Call it on the primary. With amaze_replica_add() there, this server's statements count too.")));
	PreventCommandIfReadOnly(psprintf("amaze_%s()", command));
}

/* Only the sidecar can log in to pg_cron's database, or run Tribuo, which PL/Java's policy forbids. */
static Datum
rows_from_sidecar(const char *command, FunctionCallInfo fcinfo)
{
	AmazeEvents events = {0};

	require_writable(command);
	prepare_result(fcinfo, &events);
	call_engine(command, fcinfo, &events, true);
	return (Datum) 0;
}

static void
hide_statement(void *unused)
{
	errhidestmt(true);
	errhidecontext(true);
}

/* A conninfo is refused if it holds a password, and that error must not take it to the server's log. */
static Datum
rows_unlogged(const char *command, FunctionCallInfo fcinfo)
{
	ErrorContextCallback hiding = {.previous = error_context_stack, .callback = hide_statement};

	error_context_stack = &hiding;
	rows_from_sidecar(command, fcinfo);
	error_context_stack = hiding.previous;
	return (Datum) 0;
}

static Datum
page(const char *command, FunctionCallInfo fcinfo)
{
	AmazeEvents events = {0};

	call_engine(command, fcinfo, &events, false);
	PG_RETURN_TEXT_P(cstring_to_text_with_len(events.page.data, events.page.len));
}

static Datum
procedure(const char *command, FunctionCallInfo fcinfo)
{
	AmazeEvents events = {.builds = true};

	if (fcinfo->context == NULL || !IsA(fcinfo->context, CallContext) ||
		((CallContext *) fcinfo->context)->atomic)
		ereport(ERROR,
				(errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
				 errmsg("amaze_%s cannot run inside a transaction block or a function", command),
				 errhint("COMMIT first, and send the CALL by itself, with autocommit on. "
						 "A concurrent build would wait for your transaction for ever.")));
	require_writable(command);
	if (SPI_connect_ext(SPI_OPT_NONATOMIC) != SPI_OK_CONNECT)
		elog(ERROR, "could not connect to SPI");
	call_engine(command, fcinfo, &events, true);
	SPI_finish();
	PG_RETURN_VOID();
}

#define AMAZE_COMMAND(name, kind) \
	PG_FUNCTION_INFO_V1(amaze_##name); \
	Datum amaze_##name(PG_FUNCTION_ARGS) { return kind(#name, fcinfo); } \
	extern int no_such_variable

AMAZE_COMMAND(recommend, rows);
AMAZE_COMMAND(redesign, rows);
AMAZE_COMMAND(candidates, rows);
AMAZE_COMMAND(diagnose, rows);
AMAZE_COMMAND(evaluate, rows);
AMAZE_COMMAND(assess, rows);
AMAZE_COMMAND(explain, rows);
AMAZE_COMMAND(steps, rows);
AMAZE_COMMAND(prompts, rows);
AMAZE_COMMAND(check, rows);
AMAZE_COMMAND(samples, rows);
AMAZE_COMMAND(unused, rows);
AMAZE_COMMAND(workload_save, rows);
AMAZE_COMMAND(workload_add, rows);
AMAZE_COMMAND(workload_drop, rows);
AMAZE_COMMAND(workload_list, rows);
AMAZE_COMMAND(replica_add, rows_unlogged);
AMAZE_COMMAND(replica_drop, rows_from_sidecar);
AMAZE_COMMAND(replica_list, rows);
AMAZE_COMMAND(report, page);
AMAZE_COMMAND(schedule, rows_from_sidecar);
AMAZE_COMMAND(unschedule, rows_from_sidecar);
AMAZE_COMMAND(train, rows_from_sidecar);
AMAZE_COMMAND(apply, procedure);
AMAZE_COMMAND(revert, procedure);
AMAZE_COMMAND(verify, procedure);
AMAZE_COMMAND(tune, procedure);
