/*
 * What amaze's own session needs to time a user's statement.
 *
 * A read-only transaction does not stop a volatile function from taking an advisory lock, sleeping, or writing
 * through another connection. So while amaze.reads_only is on, EXPLAIN refuses to start one. The executor reports
 * each function before its first call, also behind a view, a policy or an operator, and inside another function.
 *
 * An EXPLAIN without ANALYZE calls none of the statement's own volatile functions. But it does call stable ones,
 * and these can call anything.
 */
#include "postgres.h"

#include <sys/resource.h>

#include "access/parallel.h"
#include "amaze.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_proc.h"
#include "tcop/utility.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"

static bool reads_only = false;
static bool explaining = false;
static bool executing = false;
static ErrorContextCallback *statement_context;
static char *cpu_time;

static ProcessUtility_hook_type next_utility;
static object_access_hook_type next_access;

/* A running function adds a line to the context of errors, in every language. */
static bool
is_restricted(void)
{
	return executing || (explaining && error_context_stack != statement_context);
}

static bool
has_analyze(ExplainStmt *statement)
{
	ListCell   *cell;

	foreach(cell, statement->options)
		if (strcmp(lfirst_node(DefElem, cell)->defname, "analyze") == 0)
			return true;
	return false;
}

/* A parallel worker has no EXPLAIN. It stays restricted, whatever a function's SET clause says. */
static void
restrict_worker(bool value, void *extra)
{
	executing |= value && IsParallelWorker();
}

static void
process_utility(PlannedStmt *statement, const char *text, bool read_only_tree, ProcessUtilityContext context,
				ParamListInfo parameters, QueryEnvironment *environment, DestReceiver *destination,
				QueryCompletion *completion)
{
	ProcessUtility_hook_type process = next_utility ? next_utility : standard_ProcessUtility;

	if (!reads_only || explaining || !IsA(statement->utilityStmt, ExplainStmt))
	{
		process(statement, text, read_only_tree, context, parameters, environment, destination, completion);
		return;
	}
	explaining = true;
	executing = has_analyze((ExplainStmt *) statement->utilityStmt);
	statement_context = error_context_stack;
	PG_TRY();
	{
		process(statement, text, read_only_tree, context, parameters, environment, destination, completion);
	}
	PG_FINALLY();
	{
		explaining = executing = false;
	}
	PG_END_TRY();
}

static void
check_function(ObjectAccessType access, Oid catalog, Oid object, int column, void *argument)
{
	if (next_access)
		next_access(access, catalog, object, column, argument);
	if (access == OAT_FUNCTION_EXECUTE && is_restricted() && func_volatile(object) == PROVOLATILE_VOLATILE)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("it calls the volatile function \"%s\"", get_func_name(object))));
}

static const char *
show_cpu_time(void)
{
	static char milliseconds[32];
	struct rusage used;

	getrusage(RUSAGE_SELF, &used);
	snprintf(milliseconds, sizeof milliseconds, "%.3f",
			 (double) (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 +
			 (double) (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3);
	return milliseconds;
}

void
amaze_install_trial(void)
{
	int			unlisted = GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE;

	DefineCustomBoolVariable("amaze.reads_only", "On while amaze times a user's statement.", NULL, &reads_only, false,
							 PGC_USERSET, unlisted, NULL, restrict_worker, NULL);
	DefineCustomStringVariable("amaze.cpu_time", "The milliseconds of CPU time that this backend has used.", NULL,
							   &cpu_time, "", PGC_INTERNAL, unlisted, NULL, NULL, show_cpu_time);
	next_utility = ProcessUtility_hook;
	ProcessUtility_hook = process_utility;
	next_access = object_access_hook;
	object_access_hook = check_function;
}
