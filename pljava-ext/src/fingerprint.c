/*
 * A statement's fingerprint: a hash of its clauses, and of the names of the tables, columns, operators and functions
 * in them. It leaves out what makes a query identifier change while the statement stays the same:
 *
 *   values            a = 7, a = $1 and a = now() are alike, since an expression without a column counts as nothing
 *   repetitions       so are a = 1, a IN (1, 2) and a = 1 OR a = 2, since a part that equals the one before is skipped
 *   OIDs, node tags   so it holds through a restore and a major upgrade
 *   output columns    the plain ones of the outermost SELECT, and those of any *, so it holds through ADD COLUMN
 *
 * Fingerprints are stored in amaze.hidings, so a change to this hash shows indexes to the statements that they trap.
 * This runs inside the application's statements. It takes no lock and raises no error.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "compat.h"
#include "hiding.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

/* What is nested more deeply counts as nothing, which keeps the stack small. */
#define MAX_DEPTH 100

/* A query, and those that it is nested in. */
typedef struct Scope
{
	Query	   *query;
	struct Scope *outer;
} Scope;

/* The parts of one node. */
typedef struct Parts
{
	Scope	   *scope;
	int			depth;
	int			count;
	uint64		last;
	uint64		sum;
} Parts;

static uint64 hash_node(Node *node, Scope *scope, int depth);

static uint64
named(const char *name, uint64 hash)
{
	return name == NULL ? hash : hash_bytes_extended((const unsigned char *) name, strlen(name), hash);
}

static uint64
named_unless_empty(const char *name, uint64 hash)
{
	return hash == 0 ? 0 : named(name, hash);
}

static bool
add_part(Node *node, Parts *parts)
{
	uint64		hash;

	if (node != NULL && IsA(node, List))
		return expression_tree_walker(node, add_part, parts);
	hash = hash_node(node, parts->scope, parts->depth + 1);
	if (hash != 0 && hash != parts->last)
	{
		parts->count++;
		parts->last = hash;
		parts->sum += hash;
	}
	return false;
}

static RangeTblEntry *
find_entry(Scope *scope, int number)
{
	return scope != NULL && number >= 1 && number <= list_length(scope->query->rtable)
		? rt_fetch(number, scope->query->rtable) : NULL;
}

static uint64
hash_column(Var *column, Scope *scope, int depth)
{
	RangeTblEntry *entry;

	for (Index level = 0; level < column->varlevelsup && scope != NULL; level++)
		scope = scope->outer;
	entry = find_entry(scope, column->varno);
	if (entry == NULL || column->varattno < 1 || column->varattno > list_length(entry->eref->colnames))
		return named("row", 0);
	if (grouped_expressions(entry) != NIL)
		return hash_node(list_nth(grouped_expressions(entry), column->varattno - 1), scope, depth + 1);
	return named(strVal(list_nth(entry->eref->colnames, column->varattno - 1)),
				 entry->rtekind == RTE_RELATION ? named(entry->eref->aliasname, 0) : 0);
}

static uint64
hash_entry(RangeTblEntry *entry, Scope *scope, int depth)
{
	if (entry == NULL || entry->rtekind == RTE_VALUES)
		return 0;
	if (entry->rtekind == RTE_SUBQUERY)
		return hash_node((Node *) entry->subquery, scope, depth + 1);
	return named(entry->eref->aliasname, hash_node((Node *) entry->functions, scope, depth + 1));
}

/* All columns of a * have its place in the text. */
static uint64
hash_outputs(Scope *scope, int depth)
{
	Parts		parts = {.scope = scope, .depth = depth};
	int			place = -1;
	bool		has_star = false;
	bool		is_result = scope->outer == NULL && scope->query->commandType == CMD_SELECT;
	ListCell   *cell;

	foreach(cell, scope->query->targetList)
	{
		Node	   *output = (Node *) lfirst_node(TargetEntry, cell)->expr;
		int			own = output != NULL && IsA(output, Var) ? ((Var *) output)->location : -1;

		if (lfirst_node(TargetEntry, cell)->resjunk || (is_result && output != NULL && IsA(output, Var)))
			continue;
		if (own >= 0 && own == place)
			has_star = true;
		else
			add_part(output, &parts);
		place = own;
	}
	return has_star ? named("*", parts.sum) : parts.sum;
}

/* Of ORDER BY, GROUP BY or DISTINCT. */
static uint64
hash_keys(List *keys, Scope *scope, int depth)
{
	uint64		hash = 0;
	ListCell   *key, *output;

	foreach(key, keys)
		foreach(output, scope->query->targetList)
			if (lfirst_node(TargetEntry, output)->ressortgroupref == lfirst_node(SortGroupClause, key)->tleSortGroupRef)
				hash = named(get_opname(lfirst_node(SortGroupClause, key)->sortop),
							 hash + hash_node(lfirst(output), scope, depth + 1));
	return hash;
}

static uint64
hash_query(Query *query, Scope *outer, int depth)
{
	Scope		scope = {.query = query, .outer = outer};
	uint64		hash = hash_outputs(&scope, depth) +
		named_unless_empty("with", hash_node((Node *) query->cteList, &scope, depth + 1)) +
		named_unless_empty("from", hash_node((Node *) query->jointree, &scope, depth + 1)) +
		named_unless_empty("union", hash_node(query->setOperations, &scope, depth + 1)) +
		named_unless_empty("group", hash_keys(query->groupClause, &scope, depth)) +
		named_unless_empty("having", hash_node(query->havingQual, &scope, depth + 1)) +
		named_unless_empty("distinct", hash_keys(query->distinctClause, &scope, depth)) +
		named_unless_empty("order", hash_keys(query->sortClause, &scope, depth));

	if (query->limitCount != NULL)
		hash = named_unless_empty("limit", hash);
	return named_unless_empty(query->commandType == CMD_SELECT ? "read" : "write", hash);
}

/* 0 for a value. A node without a name here is the sum of its parts, so nested ANDs equal one AND. */
static uint64
hash_node(Node *node, Scope *scope, int depth)
{
	Parts		parts = {.scope = scope, .depth = depth};

	if (node == NULL || depth > MAX_DEPTH)
		return 0;
	if (IsA(node, Query))
		return hash_query((Query *) node, scope, depth);
	if (IsA(node, Var))
		return hash_column((Var *) node, scope, depth);
	if (IsA(node, RangeTblRef))
		return hash_entry(find_entry(scope, ((RangeTblRef *) node)->rtindex), scope, depth);
	expression_tree_walker(node, add_part, &parts);
	if (IsA(node, Aggref))
		return named(get_func_name(((Aggref *) node)->aggfnoid), parts.sum);
	if (parts.count == 0)
		return 0;
	if (IsA(node, OpExpr))
		return named(get_opname(((OpExpr *) node)->opno), parts.sum);
	if (IsA(node, ScalarArrayOpExpr))
		return named(get_opname(((ScalarArrayOpExpr *) node)->opno), parts.sum);
	if (IsA(node, FuncExpr) && ((FuncExpr *) node)->funcformat == COERCE_EXPLICIT_CALL)
		return named(get_func_name(((FuncExpr *) node)->funcid), parts.sum);
	if (IsA(node, NullTest))
		return named(((NullTest *) node)->nulltesttype == IS_NULL ? "null" : "not null", parts.sum);
	if (is_notclause(node))
		return named("not", parts.sum);
	return is_orclause(node) && parts.count > 1 ? named("or", parts.sum) : parts.sum;
}

uint64
amaze_fingerprint(Query *query)
{
	return hash_query(query, NULL, 0);
}
