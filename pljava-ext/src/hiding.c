/*
 * Takes hidden indexes out of the list that the planner gets for a table.
 *
 * A rule names a table, and knows its index by marks that only that build has: the start of its name while it
 * is built, and afterwards its comment. So a rule can be there before its index, follows it through a rename, a
 * REINDEX and a restore, and never fits a later index of the same name or OID. The marks are looked up only for
 * a table that has a rule for the statement.
 *
 * A rule knows its statement by the query identifier or by the fingerprint, so it holds until both have changed.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/transam.h"
#include "amaze.h"
#include "catalog/partition.h"
#include "catalog/pg_class.h"
#include "catalog/pg_index.h"
#include "commands/comment.h"
#include "compat.h"
#include "hiding.h"
#include "miscadmin.h"
#include "optimizer/plancat.h"
#include "optimizer/planner.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"
#include "utils/syscache.h"

/* How the name and the comment of each of amaze's builds start: see the engine's class BuildStore. */
#define WORK_NAME_START "amaze_building_"
#define COMMENT_START "Built by amaze for run "

static char *shown_here;
static char *hidden_here;
static char *assumed_query_id;
static char *explained_setting;

/* Those of the statement that is being planned, and of the last EXPLAIN under amaze.plan_as_query_id. */
static uint64 fingerprint = 0;
static uint64 explained_fingerprint = 0;

static planner_hook_type next_planner;
static get_relation_info_hook_type next_relation_info;

/* The table or index itself, and the partitioned ones that it is a part of. */
static List *
with_ancestors(Oid relation, bool is_partition)
{
	return lcons_oid(relation, is_partition ? get_partition_ancestors(relation) : NIL);
}

static bool
lists_any(const char *setting, List *indexes)
{
	for (const char *next = setting; *next != '\0'; next += strspn(next, ", "))
	{
		if (list_member_oid(indexes, atooid(next)))
			return true;
		next += strcspn(next, ", ");
	}
	return false;
}

static bool
starts(const char *text, const char *start)
{
	return text != NULL && strncmp(text, start, strlen(start)) == 0;
}

static bool
holds_for(HidingRule *rule, uint64 query_id, uint64 assumed)
{
	return rule->from_everybody || (rule->fingerprint != 0 && rule->fingerprint == fingerprint) ||
		(rule->query_id != 0 && (rule->query_id == query_id || rule->query_id == assumed));
}

static List *
rules_for(HidingRules all, PlannerInfo *root, Oid table)
{
	List	   *tables = NIL;
	List	   *found = NIL;
	uint64		assumed;

	if (all.count == 0)
		return NIL;
	while (root->parent_root != NULL)
		root = root->parent_root;
	assumed = (uint64) strtoll(assumed_query_id, NULL, 10);
	for (HidingRule *rule = all.rules; rule < all.rules + all.count; rule++)
	{
		if (!holds_for(rule, (uint64) root->parse->queryId, assumed))
			continue;
		if (rule->partitioned && tables == NIL)
			tables = with_ancestors(table, get_rel_relispartition(table));
		if (rule->table == table || rule->named_table == table ||
			list_member_oid(tables, rule->table) || list_member_oid(tables, rule->named_table))
			found = lappend(found, rule);
	}
	return found;
}

/* A build changes the name and adds the comment in one transaction. Read in this order, one of them fits. */
static bool
fits_any(List *rules, List *index_and_ancestors)
{
	char	   *name = get_rel_name(linitial_oid(index_and_ancestors));
	ListCell   *index, *cell;

	foreach(cell, rules)
	{
		const char *start = NameStr(((HidingRule *) lfirst(cell))->work_name);

		if (*start != '\0' && starts(name, start))
			return true;
	}
	foreach(index, index_and_ancestors)
	{
		char	   *comment = GetComment(lfirst_oid(index), RelationRelationId, 0);

		foreach(cell, rules)
			if (comment != NULL &&
				((HidingRule *) lfirst(cell))->comment_hash == amaze_comment_hash(comment, strlen(comment)))
				return true;
	}
	return false;
}

static bool
is_built_by_amaze(List *index_and_ancestors)
{
	ListCell   *index;

	if (starts(get_rel_name(linitial_oid(index_and_ancestors)), WORK_NAME_START))
		return true;
	foreach(index, index_and_ancestors)
		if (starts(GetComment(lfirst_oid(index), RelationRelationId, 0), COMMENT_START))
			return true;
	return false;
}

/* A replica identity and an arbiter of ON CONFLICT are unique, or else enforce an exclusion. */
static bool
may_be_hidden(IndexOptInfo *index)
{
	HeapTuple	tuple;
	bool		excludes;

	if (index->hypothetical || index->unique)
		return false;
	tuple = SearchSysCache1(INDEXRELID, ObjectIdGetDatum(index->indexoid));
	if (!HeapTupleIsValid(tuple))
		return false;
	excludes = ((Form_pg_index) GETSTRUCT(tuple))->indisexclusion;
	ReleaseSysCache(tuple);
	return !excludes;
}

/* Rows of pg_index. They come from the catalog itself, since a cache may be behind the comments just read. */
static List *
valid_indexes(Oid table)
{
	Relation	catalog = table_open(IndexRelationId, AccessShareLock);
	List	   *valid = NIL;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple	tuple;

	ScanKeyInit(&key, Anum_pg_index_indrelid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table));
	scan = systable_beginscan(catalog, IndexIndrelidIndexId, true, NULL, 1, &key);
	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
		if (((Form_pg_index) GETSTRUCT(tuple))->indisvalid)
			valid = lappend(valid, GETSTRUCT(heap_copytuple(tuple)));
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return valid;
}

static bool
has_same_columns(IndexOptInfo *index, Form_pg_index other)
{
	if (index->ncolumns != other->indnatts)
		return false;
	for (int i = 0; i < index->ncolumns; i++)
		if (index->indexkeys[i] != other->indkey.values[i])
			return false;
	return true;
}

/*
 * REINDEX CONCURRENTLY moves the comment to a new index, and makes the old one invalid. A backend that has not
 * heard of that yet still lists the old one.
 */
static bool
has_hidden_successor(IndexOptInfo *index, List *valid, List *rules, bool is_partition)
{
	ListCell   *cell;

	foreach(cell, valid)
		if (((Form_pg_index) lfirst(cell))->indexrelid == index->indexoid)
			return false;
	foreach(cell, valid)
	{
		Form_pg_index other = lfirst(cell);

		if (has_same_columns(index, other) && fits_any(rules, with_ancestors(other->indexrelid, is_partition)))
			return true;
	}
	return false;
}

static void
describe_relation(PlannerInfo *root, Oid table, bool is_parent, RelOptInfo *rel)
{
	HidingRules all;
	List	   *rules;
	List	   *hidden = NIL;
	List	   *unmarked = NIL;
	List	   *valid;
	bool		is_partition;
	ListCell   *cell;

	if (next_relation_info)
		next_relation_info(root, table, is_parent, rel);
	if (rel->indexlist == NIL || table < FirstNormalObjectId)
		return;
	all = amaze_hiding_rules();
	if (all.has_probation)
		amaze_ensure_watcher();
	rules = rules_for(all, root, table);
	/* Any of amaze's indexes may have a rule that could not be read. Such a plan is made again later. */
	if (all.outdated)
		root->glob->transientPlan = true;
	else if (rules == NIL && *hidden_here == '\0')
		return;

	is_partition = get_rel_relispartition(table);
	foreach(cell, rel->indexlist)
	{
		IndexOptInfo *index = lfirst_node(IndexOptInfo, cell);
		List	   *indexes;

		if (!may_be_hidden(index))
			continue;
		indexes = with_ancestors(index->indexoid, is_partition);
		if (lists_any(hidden_here, indexes))
			hidden = lappend(hidden, index);
		else if ((rules != NIL || all.outdated) && !lists_any(shown_here, indexes))
		{
			if (fits_any(rules, indexes) || (all.outdated && is_built_by_amaze(indexes)))
				hidden = lappend(hidden, index);
			else
				unmarked = lappend(unmarked, index);
		}
	}
	valid = unmarked != NIL ? valid_indexes(table) : NIL;
	foreach(cell, unmarked)
		if (has_hidden_successor(lfirst(cell), valid, rules, is_partition))
			hidden = lappend(hidden, lfirst(cell));
	rel->indexlist = list_difference_ptr(rel->indexlist, hidden);
}

/*
 * The planner rewrites its query in place, so the fingerprint is taken before it starts. Any rule calls for that,
 * since a trial may end meanwhile, and replace a rule for everybody by one for this statement.
 */
static PlannedStmt *
plan(Query *query, const char *text, int options, ParamListInfo parameters)
{
	planner_hook_type make_plan = next_planner ? next_planner : standard_planner;
	bool		is_asked_for = *assumed_query_id != '\0' && starts(text, "EXPLAIN");
	uint64		outer = fingerprint;
	uint64		own = 0;
	PlannedStmt *volatile result = NULL;

	if ((query->rtable != NIL || query->hasSubLinks) && (is_asked_for || amaze_hiding_rules().count > 0))
		own = amaze_fingerprint(query);
	if (is_asked_for)
		explained_fingerprint = own;
	fingerprint = own;
	PG_TRY();
	{
		result = make_plan(query, text, options, parameters);
	}
	PG_FINALLY();
	{
		fingerprint = outer;
	}
	PG_END_TRY();
	return result;
}

static const char *
show_explained_fingerprint(void)
{
	static char digits[32];

	snprintf(digits, sizeof digits, INT64_FORMAT, (int64) explained_fingerprint);
	return digits;
}

static bool
check_oids(char **value, void **extra, GucSource source)
{
	GUC_check_errdetail("It must be a list of the OIDs of indexes.");
	return strspn(*value, "0123456789, ") == strlen(*value);
}

static bool
check_query_id(char **value, void **extra, GucSource source)
{
	char	   *end;

	errno = 0;
	(void) strtoll(*value, &end, 10);
	return errno != ERANGE && *end == '\0';
}

static void
discard_plans(const char *value, void *extra)
{
	ResetPlanCache();
}

static void
define_setting(const char *name, const char *description, char **variable, GucContext context,
			   GucStringCheckHook check)
{
	DefineCustomStringVariable(name, description, NULL, variable, "", context,
							   GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE, check, discard_plans, NULL);
}

void
amaze_install_hiding(void)
{
	define_setting("amaze.show_indexes", "Hidden indexes that this session plans with.",
				   &shown_here, PGC_SUSET, check_oids);
	define_setting("amaze.hide_indexes", "Indexes that this session plans without.",
				   &hidden_here, PGC_SUSET, check_oids);
	/* Like enable_indexscan, it can only take indexes away from the session that sets it. */
	define_setting("amaze.plan_as_query_id", "Also hides the indexes that are hidden from this statement.",
				   &assumed_query_id, PGC_USERSET, check_query_id);
	DefineCustomStringVariable("amaze.explained_fingerprint", "That of the last EXPLAIN under amaze.plan_as_query_id.",
							   NULL, &explained_setting, "", PGC_INTERNAL,
							   GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE, NULL, NULL,
							   show_explained_fingerprint);
	if (process_shared_preload_libraries_in_progress)
	{
		EnableQueryId();
		amaze_watch_hiding_rules();
		amaze_install_watcher();
		next_planner = planner_hook;
		planner_hook = plan;
	}
	next_relation_info = get_relation_info_hook;
	get_relation_info_hook = describe_relation;
}
