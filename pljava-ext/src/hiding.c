/*
 * Takes hidden indexes out of the list that the planner gets for a table.
 *
 * A rule names a table, and knows its index by marks that only that build has: the start of its name while it
 * is built, and afterwards its comment. So a rule can be there before its index, follows it through a rename, a
 * REINDEX and a restore, and never fits a later index of the same name or OID. The marks are looked up only for
 * a table that has a rule for the statement.
 */
#include "postgres.h"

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
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"
#include "utils/relcache.h"
#include "utils/syscache.h"

static char *shown_here;
static char *hidden_here;
static char *assumed_query_id;

static get_relation_info_hook_type next_relation_info;

/* The table or index itself, and the partitioned ones that it is a part of. */
static List *
with_ancestors(Oid relation)
{
	return lcons_oid(relation, get_rel_relispartition(relation) ? get_partition_ancestors(relation) : NIL);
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

static List *
rules_for(PlannerInfo *root, Oid table)
{
	HidingRules all = amaze_hiding_rules();
	List	   *tables = NIL;
	List	   *found = NIL;
	uint64		assumed;

	/* Such a plan is made again in a later transaction. */
	if (all.outdated)
		root->glob->transientPlan = true;
	if (all.count == 0)
		return NIL;
	while (root->parent_root != NULL)
		root = root->parent_root;
	assumed = (uint64) strtoll(assumed_query_id, NULL, 10);
	for (HidingRule *rule = all.rules; rule < all.rules + all.count; rule++)
	{
		if (!rule->from_everybody &&
			(rule->query_id == 0 || (rule->query_id != (uint64) root->parse->queryId && rule->query_id != assumed)))
			continue;
		if (rule->partitioned && tables == NIL)
			tables = with_ancestors(table);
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

		if (name != NULL && *start != '\0' && strncmp(name, start, strlen(start)) == 0)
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

/* Unlike get_index_isvalid(), it raises no error for an index that is gone. */
static bool
is_valid(Oid index)
{
	HeapTuple	tuple = SearchSysCache1(INDEXRELID, ObjectIdGetDatum(index));
	bool		valid = HeapTupleIsValid(tuple) && ((Form_pg_index) GETSTRUCT(tuple))->indisvalid;

	if (HeapTupleIsValid(tuple))
		ReleaseSysCache(tuple);
	return valid;
}

/*
 * REINDEX CONCURRENTLY moves the comment to a new index. A transaction that has not heard of that yet still
 * lists the old one, and not its successor.
 */
static bool
has_hidden_successor(List *rules, Oid table, List *listed)
{
	Relation	relation = table_open(table, NoLock);
	List	   *others = list_difference_oid(RelationGetIndexList(relation), listed);
	ListCell   *cell;

	table_close(relation, NoLock);
	foreach(cell, others)
		if (is_valid(lfirst_oid(cell)) && fits_any(rules, with_ancestors(lfirst_oid(cell))))
			return true;
	return false;
}

static bool
is_hidden(IndexOptInfo *index, List *rules, Oid table, List *listed)
{
	List	   *indexes;

	if (!may_be_hidden(index))
		return false;
	indexes = with_ancestors(index->indexoid);
	if (lists_any(hidden_here, indexes))
		return true;
	if (rules == NIL || lists_any(shown_here, indexes))
		return false;
	return fits_any(rules, indexes) || (!is_valid(index->indexoid) && has_hidden_successor(rules, table, listed));
}

static void
describe_relation(PlannerInfo *root, Oid table, bool is_parent, RelOptInfo *rel)
{
	List	   *rules;
	List	   *listed = NIL;
	ListCell   *cell;

	if (next_relation_info)
		next_relation_info(root, table, is_parent, rel);
	if (rel->indexlist == NIL || table < FirstNormalObjectId)
		return;
	rules = rules_for(root, table);
	if (rules == NIL && *hidden_here == '\0')
		return;
	foreach(cell, rel->indexlist)
		listed = lappend_oid(listed, lfirst_node(IndexOptInfo, cell)->indexoid);
	foreach(cell, rel->indexlist)
		if (is_hidden(lfirst_node(IndexOptInfo, cell), rules, table, listed))
			rel->indexlist = foreach_delete_current(rel->indexlist, cell);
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
	if (process_shared_preload_libraries_in_progress)
	{
		EnableQueryId();
		amaze_watch_hiding_rules();
	}
	next_relation_info = get_relation_info_hook;
	get_relation_info_hook = describe_relation;
}
