/*
 * Times each call of a statement on a user's table, and offers it to that statement's reservoir. A call that is
 * not sampled costs two readings of the clock and a look at the reservoir's threshold.
 *
 * It watches ExecutorRun alone, because ExecutorEnd is never reached by a call that is canceled. So each FETCH
 * counts as a call, and the time of AFTER triggers is left to their own statements.
 */
#include "postgres.h"

#include <math.h>

#include "access/parallel.h"
#include "access/transam.h"
#include "access/xact.h"
#include "amaze.h"
#include "catalog/namespace.h"
#include "commands/extension.h"
#include "common/hashfn.h"
#include "compat.h"
#include "executor/executor.h"
#include "executor/instrument.h"
#include "miscadmin.h"
#include "optimizer/planner.h"
#include "sampler.h"
#include "utils/backend_status.h"
#include "utils/guc.h"
#include "utils/timestamp.h"

static bool sampling = true;

/* A custom plan is made just before it runs. Any other plan with parameters is a generic one. */
static uint64 custom_plan_id = 0;
static bool last_was_generic = false;

static planner_hook_type next_planner;
static ExecutorRun_hook_type next_run;

/* Between 0 and 1, by SplitMix64. The server's own generators belong to the user's setseed(). */
static double
random_share(void)
{
	static uint64 state = 0;
	uint64		bits;

	if (state == 0)
		state = hash_combine64((uint64) MyStartTimestamp, MyProcPid);
	bits = state += UINT64CONST(0x9e3779b97f4a7c15);
	bits = (bits ^ (bits >> 30)) * UINT64CONST(0xbf58476d1ce4e5b9);
	bits = (bits ^ (bits >> 27)) * UINT64CONST(0x94d049bb133111eb);
	return (double) ((bits >> 11) + 1) / (double) (UINT64CONST(1) << 53);
}

static uint64
blocks_so_far(void)
{
	return pgBufferUsage.shared_blks_hit + pgBufferUsage.shared_blks_read;
}

static bool
is_on_users_table(PlannedStmt *plan)
{
	ListCell   *cell;

	foreach(cell, plan->relationOids)
		if (lfirst_oid(cell) >= FirstNormalObjectId)
			return true;
	/* Citus lists none there. */
	if (plan->relationOids == NIL)
		foreach(cell, plan->rtable)
			if (lfirst_node(RangeTblEntry, cell)->relid >= FirstNormalObjectId)
				return true;
	return false;
}

static void
count_call(CallTotals *totals, const Call *call)
{
	pg_atomic_fetch_add_u64(&totals->calls, 1);
	pg_atomic_fetch_add_u64(&totals->nanoseconds, (int64) (call->milliseconds * 1e6));
	pg_atomic_fetch_add_u64(&totals->rows, call->rows);
	pg_atomic_fetch_add_u64(&totals->blocks, call->blocks);
}

static void
offer(QueryDesc *query, const StatementKey *key, Call *figures, instr_time start)
{
	Reservoir  *reservoir = amaze_find_reservoir(key);
	double		share = random_share();
	instr_time	time;

	INSTR_TIME_SET_CURRENT(time);
	INSTR_TIME_SUBTRACT(time, start);
	figures->milliseconds = INSTR_TIME_GET_MILLISEC(time);
	figures->rows = query->estate->es_processed;
	figures->blocks = blocks_so_far() - figures->blocks;
	figures->started = GetCurrentStatementStartTimestamp();
	/* It may have spent its time on planning or compiling. */
	if (figures->canceled && figures->parent == 0)
		figures->milliseconds = Max(figures->milliseconds, (double) (GetCurrentTimestamp() - figures->started) / 1000);
	if (reservoir == NULL || amaze_may_keep(reservoir, figures, share))
	{
		Call	   *call;
		Reservoir  *written;

		figures->log_weight = amaze_log_weight(figures->milliseconds, figures->started);
		figures->priority = figures->log_weight - log(share);
		call = amaze_record_call(query, figures);
		written = call != NULL ? amaze_add_call(key, call) : NULL;
		reservoir = written != NULL ? written : reservoir;
	}
	if (reservoir != NULL && (figures->canceled || figures->parent != 0))
		count_call(figures->canceled ? &reservoir->canceled : &reservoir->nested, figures);
}

static void
run_and_sample(ExecutorRun_hook_type run, uint64 parent, EXECUTOR_RUN_PARAMETERS)
{
	StatementKey key = {.query_id = query->plannedstmt->queryId, .database = MyDatabaseId, .role = GetUserId()};
	Call		figures = {.parent = parent, .blocks = blocks_so_far()};
	instr_time	start;

	if (SCHEMAS_SHARE_QUERY_IDS)
		key.path_hash = hash_bytes((const unsigned char *) namespace_search_path, strlen(namespace_search_path));
	if (!query->already_executed)
		last_was_generic = query->params != NULL && custom_plan_id != key.query_id;
	figures.generic = last_was_generic;
	custom_plan_id = 0;

	INSTR_TIME_SET_CURRENT(start);
	PG_TRY();
	{
		run(EXECUTOR_RUN_ARGUMENTS);
	}
	PG_CATCH();
	{
		/* The server raises a cancel only where it holds no lightweight lock, so the caches can be read. */
		if (geterrcode() == ERRCODE_QUERY_CANCELED)
		{
			figures.canceled = true;
			offer(query, &key, &figures, start);
		}
		PG_RE_THROW();
	}
	PG_END_TRY();
	offer(query, &key, &figures, start);
}

static void
executor_run(EXECUTOR_RUN_PARAMETERS)
{
	ExecutorRun_hook_type run = next_run ? next_run : standard_ExecutorRun;
	PlannedStmt *plan = query->plannedstmt;

	if (sampling && plan->queryId != 0 && !IsParallelWorker() && !creating_extension && is_on_users_table(plan))
	{
		uint64		outermost = pgstat_get_my_query_id();
		uint64		parent = outermost == (uint64) plan->queryId ? 0 : outermost;

		/* The values of a plain INSERT choose no plan, and pg_stat_statements has its time. */
		if (parent != 0 || plan->commandType != CMD_INSERT || list_length(plan->relationOids) > 1)
		{
			run_and_sample(run, parent, EXECUTOR_RUN_ARGUMENTS);
			return;
		}
	}
	run(EXECUTOR_RUN_ARGUMENTS);
}

static PlannedStmt *
plan(Query *query, const char *text, int options, ParamListInfo parameters)
{
	PlannedStmt *result = (next_planner ? next_planner : standard_planner) (query, text, options, parameters);

	custom_plan_id = parameters != NULL ? result->queryId : 0;
	return result;
}

void
amaze_install_sampler(void)
{
	DefineCustomBoolVariable("amaze.sample_calls", "Samples calls with their values, if amaze is preloaded.", NULL,
							 &sampling, true, PGC_SUSET, 0, NULL, NULL, NULL);
	if (!process_shared_preload_libraries_in_progress)
		return;
	amaze_request_reservoirs();
	amaze_watch_variables();
	amaze_watch_resets();
	next_planner = planner_hook;
	planner_hook = plan;
	next_run = ExecutorRun_hook;
	ExecutorRun_hook = executor_run;
}
