/*
 * While amaze plans, no function runs with more rights than its owner has. The engine picks a role
 * for which that holds, from the catalog (see the class ExecutionRolePolicy). This stops what the catalog
 * cannot show: a call in a function's body, and a function that was created a moment ago.
 *
 * Nor may a function that the planner evaluates take a session's advisory lock, which no rollback would release.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "amaze.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "miscadmin.h"
#include "optimizer/planner.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

static bool guarding = false;
static bool planning = false;
static planner_hook_type next_planner;
static object_access_hook_type next_access;
static needs_fmgr_hook_type next_needs_hook;
static fmgr_hook_type next_hook;

/* The function's owner, if it would gain rights from running now. Else InvalidOid. */
static Oid
gaining_owner(Oid function)
{
	HeapTuple	tuple = guarding ? SearchSysCache1(PROCOID, ObjectIdGetDatum(function)) : NULL;
	Form_pg_proc form;
	Oid			owner;
	bool		is_own_code;

	if (!HeapTupleIsValid(tuple))
		return InvalidOid;
	form = (Form_pg_proc) GETSTRUCT(tuple);
	owner = form->proowner;
	is_own_code = form->prolang != ClanguageId && form->prolang != INTERNALlanguageId &&
		!form->prosecdef;
	ReleaseSysCache(tuple);
	return is_own_code && owner != GetUserId() && !superuser_arg(owner) &&
		has_privs_of_role(GetUserId(), owner) ? owner : InvalidOid;
}

/* The planner does not inline such a function either. */
static bool
needs_check(Oid function)
{
	return OidIsValid(gaining_owner(function)) || (next_needs_hook && next_needs_hook(function));
}

static void
check(FmgrHookEventType event, FmgrInfo *call, Datum *state)
{
	Oid			owner = event == FHET_START ? gaining_owner(call->fn_oid) : InvalidOid;

	if (OidIsValid(owner))
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("it would run the function \"%s\" of \"%s\" with the rights of \"%s\"",
						get_func_name(call->fn_oid), GetUserNameFromId(owner, false),
						GetUserNameFromId(GetUserId(), false))));
	if (next_hook)
		next_hook(event, call, state);
}

static PlannedStmt *
plan(Query *query, const char *text, int options, ParamListInfo parameters)
{
	planner_hook_type make_plan = next_planner ? next_planner : standard_planner;
	PlannedStmt *volatile result = NULL;

	if (!guarding || planning)
		return make_plan(query, text, options, parameters);
	planning = true;
	PG_TRY();
	{
		result = make_plan(query, text, options, parameters);
	}
	PG_FINALLY();
	{
		planning = false;
	}
	PG_END_TRY();
	return result;
}

/* The planner starts no volatile function itself, so a statement that calls one of these directly is planned. */
static void
check_lock(ObjectAccessType access, Oid catalog, Oid object, int column, void *argument)
{
	char	   *name;

	if (next_access)
		next_access(access, catalog, object, column, argument);
	if (!planning || access != OAT_FUNCTION_EXECUTE || object >= FirstNormalObjectId)
		return;
	name = get_func_name(object);
	if (name != NULL && strstr(name, "_advisory_") != NULL && strstr(name, "_xact_") == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("it calls the volatile function \"%s\"", name)));
}

void
amaze_install_guard(void)
{
	DefineCustomBoolVariable(AMAZE_GUARD, "On while amaze plans a user's SQL.", NULL, &guarding, false,
							 PGC_SUSET, GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE,
							 NULL, NULL, NULL);
	next_needs_hook = needs_fmgr_hook;
	next_hook = fmgr_hook;
	needs_fmgr_hook = needs_check;
	fmgr_hook = check;
	next_planner = planner_hook;
	planner_hook = plan;
	next_access = object_access_hook;
	object_access_hook = check_lock;
}
