/*
 * The hooks that show hypothetical indexes to the planner, and hide built ones.
 *
 * They act on one planner call only: that for the statement of an EXPLAIN without ANALYZE. A function that
 * the planner evaluates plans its own queries with the real indexes, so no plan that can run holds a
 * hypothetical one.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "amaze.h"
#include "catalog/partition.h"
#include "catalog/pg_class.h"
#include "commands/explain.h"
#include "miscadmin.h"
#include "optimizer/plancat.h"
#include "optimizer/planner.h"
#include "parser/parsetree.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"
#include "utils/syscache.h"
#include "what_if.h"

static char *setting;

/* For the length of the EXPLAIN. The address of its text tells its planner call from all others. */
static const char *explained = NULL;
static List *indexes = NIL;
static List *hidden = NIL;
static bool planning_explained = false;

static ProcessUtility_hook_type next_utility;
static planner_hook_type next_planner;
static get_relation_info_hook_type next_relation_info;
static get_index_stats_hook_type next_index_statistics;
static explain_get_index_name_hook_type next_index_name;

static bool
only_plans(Node *statement)
{
	ListCell   *cell;

	if (!IsA(statement, ExplainStmt))
		return false;
	foreach(cell, ((ExplainStmt *) statement)->options)
		if (strcmp(lfirst_node(DefElem, cell)->defname, "analyze") == 0)
			return false;
	return true;
}

static void
read_setting(void)
{
	Jsonb	   *what_if = amaze_parse_json(setting);
	char	   *run = amaze_required_member(what_if, "run");
	Oid			unused = OID_MAX;
	ListCell   *cell;

	foreach(cell, amaze_strings(what_if, "hidden"))
		if (lfirst(cell) != NULL)
			hidden = lappend_oid(hidden, atooid((char *) lfirst(cell)));
	foreach(cell, amaze_objects(what_if, "indexes"))
	{
		HypotheticalIndex *index = amaze_define_index(lfirst(cell), run);

		while (SearchSysCacheExists1(RELOID, ObjectIdGetDatum(unused)))
			unused--;
		index->pattern->indexoid = unused--;
		indexes = lappend(indexes, index);
	}
}

static void
process_utility(PlannedStmt *statement, const char *text, bool read_only_tree, ProcessUtilityContext context,
				ParamListInfo parameters, QueryEnvironment *environment, DestReceiver *destination,
				QueryCompletion *completion)
{
	ProcessUtility_hook_type process = next_utility ? next_utility : standard_ProcessUtility;

	if (*setting == '\0' || explained != NULL || !only_plans(statement->utilityStmt))
	{
		process(statement, text, read_only_tree, context, parameters, environment, destination, completion);
		return;
	}
	explained = text;
	PG_TRY();
	{
		read_setting();
		process(statement, text, read_only_tree, context, parameters, environment, destination, completion);
	}
	PG_FINALLY();
	{
		explained = NULL;
		indexes = hidden = NIL;
	}
	PG_END_TRY();
}

static PlannedStmt *
plan(Query *query, const char *text, int options, ParamListInfo parameters)
{
	planner_hook_type make_plan = next_planner ? next_planner : standard_planner;
	bool		outer = planning_explained;
	PlannedStmt *volatile result = NULL;

	if (explained == NULL)
		return make_plan(query, text, options, parameters);
	planning_explained = text == explained;
	PG_TRY();
	{
		result = make_plan(query, text, options, parameters);
	}
	PG_FINALLY();
	{
		planning_explained = outer;
	}
	PG_END_TRY();
	return result;
}

static void
describe_relation(PlannerInfo *root, Oid relation, bool is_parent, RelOptInfo *rel)
{
	List	   *tables;
	ListCell   *cell;

	if (next_relation_info)
		next_relation_info(root, relation, is_parent, rel);
	if (!planning_explained)
		return;
	foreach(cell, rel->indexlist)
		if (list_member_oid(hidden, lfirst_node(IndexOptInfo, cell)->indexoid))
			rel->indexlist = foreach_delete_current(rel->indexlist, cell);
	if (is_parent || !RELKIND_HAS_STORAGE(get_rel_relkind(relation)))
		return;
	tables = lappend_oid(get_rel_relispartition(relation) ? get_partition_ancestors(relation) : NIL, relation);
	/* As in get_relation_info(), the newest index comes first. */
	foreach(cell, indexes)
		if (list_member_oid(tables, ((HypotheticalIndex *) lfirst(cell))->table) ||
			list_member_oid(((HypotheticalIndex *) lfirst(cell))->chunks, relation))
			rel->indexlist = lcons(amaze_index_for(lfirst(cell), relation, rel), rel->indexlist);
}

static HypotheticalIndex *
find_index(Oid oid)
{
	ListCell   *cell;

	foreach(cell, indexes)
		if (((HypotheticalIndex *) lfirst(cell))->pattern->indexoid == oid)
			return lfirst(cell);
	return NULL;
}

/* As for a built index, an operator that could leak them sees them only if the user may read every row. */
static bool
may_read_whole(PlannerInfo *root, RelOptInfo *rel, Oid table)
{
	Oid			user = rel != NULL && OidIsValid(rel->userid) ? rel->userid : GetUserId();
	ListCell   *cell;

	foreach(cell, root->parse->rtable)
	{
		RangeTblEntry *entry = lfirst_node(RangeTblEntry, cell);

		if (entry->relid == table && entry->securityQuals != NIL)
			return false;
	}
	return pg_class_aclcheck(table, user, ACL_SELECT) == ACLCHECK_OK;
}

static bool
index_statistics(PlannerInfo *root, Oid oid, AttrNumber column, VariableStatData *variable)
{
	HypotheticalIndex *index = find_index(oid);

	if (index == NULL || index->statistics[column - 1] == NULL)
		return next_index_statistics && next_index_statistics(root, oid, column, variable);
	variable->statsTuple = heap_copytuple(index->statistics[column - 1]);
	variable->freefunc = heap_freetuple;
	variable->acl_ok = may_read_whole(root, variable->rel, index->table);
	return true;
}

static const char *
index_name(Oid oid)
{
	HypotheticalIndex *index = find_index(oid);

	return index != NULL ? index->name : next_index_name ? next_index_name(oid) : NULL;
}

void
amaze_install_what_if(void)
{
	DefineCustomStringVariable(AMAZE_WHAT_IF, "The indexes that amaze shows to the planner.", NULL, &setting, "",
							   PGC_SUSET,
							   GUC_SUPERUSER_ONLY | GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE,
							   NULL, NULL, NULL);
	next_utility = ProcessUtility_hook;
	ProcessUtility_hook = process_utility;
	next_planner = planner_hook;
	planner_hook = plan;
	next_relation_info = get_relation_info_hook;
	get_relation_info_hook = describe_relation;
	next_index_statistics = get_index_stats_hook;
	get_index_stats_hook = index_statistics;
	next_index_name = explain_get_index_name_hook;
	explain_get_index_name_hook = index_name;
}
