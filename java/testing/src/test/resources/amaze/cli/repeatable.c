/*
 * Each session of the tests' servers loads this. It takes chance out of the statistics that amaze reads:
 *
 * - pg_stat_statements gets a query's CPU time. Its elapsed time varies a hundredfold on a busy machine.
 * - ANALYZE draws the same sample from the same table.
 * - On request, a session reports its scans and writes after each transaction, and not once a second.
 */
#include "postgres.h"

#include <time.h>

#include "executor/executor.h"
#include "pgstat.h"
#include "tcop/utility.h"
#include "utils/guc.h"

#if PG_VERSION_NUM >= 150000
#include "common/pg_prng.h"
#define seed_samples() pg_prng_seed(&pg_global_prng_state, 1)
#else
#define seed_samples() srandom(1)
#define pgstat_force_next_flush() ((void) 0)
#endif

/* The timer of a whole query has no use for this field. */
#define CPU_AT_START(query) ((query)->totaltime->nfiltered1)

PG_MODULE_MAGIC;

void		_PG_init(void);

static bool cpu_time = true;
static bool flush_counters;
static ExecutorStart_hook_type next_start;
static ExecutorEnd_hook_type next_end;
static ProcessUtility_hook_type next_utility;

static double
cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static void
on_start(QueryDesc *query, int flags)
{
	(next_start ? next_start : standard_ExecutorStart) (query, flags);
	if (query->totaltime)
		CPU_AT_START(query) = cpu_seconds();
}

/* This library is loaded after pg_stat_statements, so its hook runs first. */
static void
on_end(QueryDesc *query)
{
	if (cpu_time && query->totaltime)
	{
		InstrEndLoop(query->totaltime);
		query->totaltime->total = Min(query->totaltime->total, cpu_seconds() - CPU_AT_START(query));
	}
	if (flush_counters)
		pgstat_force_next_flush();
	(next_end ? next_end : standard_ExecutorEnd) (query);
}

static void
on_utility(PlannedStmt *statement, const char *text, bool read_only, ProcessUtilityContext context,
		   ParamListInfo parameters, QueryEnvironment *environment, DestReceiver *receiver, QueryCompletion *completion)
{
	if (IsA(statement->utilityStmt, VacuumStmt))
		seed_samples();
	if (flush_counters)
		pgstat_force_next_flush();
	(next_utility ? next_utility : standard_ProcessUtility) (statement, text, read_only, context, parameters,
															 environment, receiver, completion);
}

void
_PG_init(void)
{
	DefineCustomBoolVariable("repeatable.cpu_time", "Records a query's CPU time as its duration.", NULL,
							 &cpu_time, true, PGC_USERSET, 0, NULL, NULL, NULL);
	DefineCustomBoolVariable("repeatable.flush_counters", "Reports the counters after each transaction.", NULL,
							 &flush_counters, false, PGC_USERSET, 0, NULL, NULL, NULL);
	next_start = ExecutorStart_hook;
	ExecutorStart_hook = on_start;
	next_end = ExecutorEnd_hook;
	ExecutorEnd_hook = on_end;
	next_utility = ProcessUtility_hook;
	ProcessUtility_hook = on_utility;
}
