/*
 * From a CREATE INDEX to what get_relation_info() would tell the planner of that index once it is built.
 */
#include "postgres.h"

#include <math.h>

#include "access/amapi.h"
#include "access/gist.h"
#include "access/table.h"
#include "access/transam.h"
#include "amaze.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "commands/defrem.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_utilcmd.h"
#include "parser/parser.h"
#include "rewrite/rewriteManip.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "what_if.h"

/* The children of an inner page of a B-tree with short keys. */
#define MOST_CHILDREN 280

#define refuse(code, ...) ereport(ERROR, (errcode(code), errmsg(__VA_ARGS__)))

static IndexStmt *
parse(const char *ddl, Oid table)
{
	List	   *statements = raw_parser(ddl, RAW_PARSE_DEFAULT);
	Node	   *statement = list_length(statements) == 1 ? linitial_node(RawStmt, statements)->stmt : NULL;

	if (statement == NULL || !IsA(statement, IndexStmt))
		refuse(ERRCODE_SYNTAX_ERROR, "a hypothetical index must be one CREATE INDEX");
	return transformIndexStmt(table, (IndexStmt *) statement, ddl);
}

/* As the relation cache has it, so that it equals the same expression in a query. */
static Node *
simplified(Node *expression)
{
	if (contain_mutable_functions((Node *) expression_planner((Expr *) expression)))
		refuse(ERRCODE_INVALID_OBJECT_DEFINITION, "functions in an index must be marked IMMUTABLE");
	expression = eval_const_expressions(NULL, expression);
	fix_opfuncids(expression);
	return expression;
}

static Node *
value_of(IndexElem *element, Relation table)
{
	AttrNumber	number;
	Form_pg_attribute column;

	if (element->name == NULL)
		return element->expr;
	number = get_attnum(RelationGetRelid(table), element->name);
	if (number <= 0)
		refuse(ERRCODE_UNDEFINED_COLUMN, "column \"%s\" does not exist", element->name);
	column = TupleDescAttr(RelationGetDescr(table), number - 1);
	return (Node *) makeVar(1, number, column->atttypid, column->atttypmod, column->attcollation, 0);
}

static bool
can_return(IndexOptInfo *index, int key)
{
	Oid			family = index->opfamily[key];
	Oid			type = index->opcintype[key];

	return index->relam == BTREE_AM_OID ||
		(index->relam == GIST_AM_OID &&
		 (OidIsValid(get_opfamily_proc(family, type, type, GIST_FETCH_PROC)) ||
		  !OidIsValid(get_opfamily_proc(family, type, type, GIST_COMPRESS_PROC))));
}

static void
add_key(IndexOptInfo *index, int key, IndexElem *element, Node *value, const char *method)
{
	Oid			operator_class = ResolveOpClass(element->opclass, exprType(value), method, index->relam);

	index->indexcollations[key] =
		element->collation != NIL ? get_collation_oid(element->collation, false) : exprCollation(value);
	index->opfamily[key] = get_opclass_family(operator_class);
	index->opcintype[key] = get_opclass_input_type(operator_class);
	index->canreturn[key] = can_return(index, key);
	if (index->relam != BTREE_AM_OID)
	{
		if (element->ordering != SORTBY_DEFAULT || element->nulls_ordering != SORTBY_NULLS_DEFAULT)
			refuse(ERRCODE_FEATURE_NOT_SUPPORTED, "access method \"%s\" has no sort order", method);
		return;
	}
	index->reverse_sort[key] = element->ordering == SORTBY_DESC;
	index->nulls_first[key] = element->nulls_ordering == SORTBY_NULLS_DEFAULT
		? index->reverse_sort[key] : element->nulls_ordering == SORTBY_NULLS_FIRST;
}

static void
add_column(IndexOptInfo *index, int place, Node *value)
{
	while (IsA(value, CollateExpr))
		value = (Node *) ((CollateExpr *) value)->arg;
	if (IsA(value, Var) && ((Var *) value)->varattno > 0)
		index->indexkeys[place] = ((Var *) value)->varattno;
	else
	{
		value = simplified(value);
		index->indexprs = lappend(index->indexprs, value);
	}
	index->indextlist = lappend(index->indextlist, makeTargetEntry((Expr *) value, place + 1, NULL, false));
}

static IndexOptInfo *
empty_index(IndexStmt *statement)
{
	IndexOptInfo *index = makeNode(IndexOptInfo);
	const char *name = statement->accessMethod;
	int			keys = list_length(statement->indexParams);
	int			columns = keys + list_length(statement->indexIncludingParams);
	IndexAmRoutine *method;

	index->relam = get_index_am_oid(name, false);
	method = GetIndexAmRoutineByAmId(index->relam, false);
	/* An extension's cost estimator may open the index. */
	if (index->relam >= FirstNormalObjectId)
		refuse(ERRCODE_FEATURE_NOT_SUPPORTED, "access method \"%s\" is not supported", name);
	if (columns > INDEX_MAX_KEYS || (keys > 1 && !method->amcanmulticol) || (columns > keys && !method->amcaninclude))
		refuse(ERRCODE_FEATURE_NOT_SUPPORTED, "access method \"%s\" does not support these columns", name);

	index->nkeycolumns = keys;
	index->ncolumns = columns;
	index->indexkeys = palloc0(columns * sizeof(int));
	index->canreturn = palloc0(columns * sizeof(bool));
	index->indexcollations = palloc0(keys * sizeof(Oid));
	index->opfamily = palloc0(keys * sizeof(Oid));
	index->opcintype = palloc0(keys * sizeof(Oid));
	index->opclassoptions = palloc0(columns * sizeof(bytea *));
	if (index->relam == BTREE_AM_OID)
	{
		index->sortopfamily = index->opfamily;
		index->reverse_sort = palloc0(keys * sizeof(bool));
		index->nulls_first = palloc0(keys * sizeof(bool));
	}
	index->hypothetical = true;
	index->immediate = true;
	index->amcanorderbyop = method->amcanorderbyop;
	index->amoptionalkey = method->amoptionalkey;
	index->amsearcharray = method->amsearcharray;
	index->amsearchnulls = method->amsearchnulls;
	index->amcanparallel = method->amcanparallel;
	index->amhasgettuple = method->amgettuple != NULL;
	index->amhasgetbitmap = method->amgetbitmap != NULL;
	index->amcanmarkpos = method->ammarkpos != NULL;
	index->amcostestimate = method->amcostestimate;
	return index;
}

static IndexOptInfo *
describe(const char *ddl, Relation table)
{
	IndexStmt  *statement = parse(ddl, RelationGetRelid(table));
	IndexOptInfo *index = empty_index(statement);
	ListCell   *cell;

	foreach(cell, list_concat_copy(statement->indexParams, statement->indexIncludingParams))
	{
		int			place = foreach_current_index(cell);
		Node	   *value = value_of(lfirst(cell), table);

		if (place < index->nkeycolumns)
			add_key(index, place, lfirst(cell), value, statement->accessMethod);
		else
			index->canreturn[place] = true;
		add_column(index, place, value);
	}
	if (statement->whereClause != NULL)
		index->indpred = make_ands_implicit(canonicalize_qual((Expr *) simplified(statement->whereClause), false));
	return index;
}

static double
number(Jsonb *definition, const char *key)
{
	return strtod(amaze_required_member(definition, key), NULL);
}

static void
add_statistics(HypotheticalIndex *index, Jsonb *definition, const char *run)
{
	IndexOptInfo *pattern = index->pattern;
	ListCell   *cell;

	foreach(cell, amaze_strings(definition, "samples"))
	{
		int			key = foreach_current_index(cell);

		if (lfirst(cell) != NULL && key < pattern->nkeycolumns)
			index->statistics[key] =
				amaze_expression_statistics((Node *) list_nth_node(TargetEntry, pattern->indextlist, key)->expr,
											pattern->indexcollations[key], lfirst(cell),
											number(definition, "table_rows"), run);
	}
}

static void
set_until_restored(const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

/*
 * Reading an expression runs its functions. As in ANALYZE, that is a restricted operation of another role
 * than the statement's. After an error, the rollback restores the role and the settings.
 */
HypotheticalIndex *
amaze_define_index(Jsonb *definition, const char *run)
{
	HypotheticalIndex *index = palloc0(sizeof(HypotheticalIndex));
	char	   *role = amaze_member(definition, "role");
	int			level = NewGUCNestLevel();
	Relation	table;
	Oid			user;
	int			context;
	ListCell   *cell;

	index->name = amaze_required_member(definition, "name");
	index->table = atooid(amaze_required_member(definition, "table"));
	index->bytes_per_row = number(definition, "bytes_per_row");
	index->share = number(definition, "share");
	foreach(cell, amaze_strings(definition, "chunks"))
		if (lfirst(cell) != NULL)
			index->chunks = lappend_oid(index->chunks, atooid((char *) lfirst(cell)));
	table = table_open(index->table, AccessShareLock);

	GetUserIdAndSecContext(&user, &context);
	if (role != NULL)
	{
		SetUserIdAndSecContext(get_role_oid(role, false), context | SECURITY_RESTRICTED_OPERATION);
		set_until_restored("search_path", amaze_required_member(definition, "search_path"));
		set_until_restored("row_security", "off");
	}
	index->pattern = describe(amaze_required_member(definition, "ddl"), table);
	add_statistics(index, definition, run);
	AtEOXact_GUC(false, level);
	SetUserIdAndSecContext(user, context);

	table_close(table, NoLock);
	return index;
}

/* A partition numbers its columns differently after a DROP COLUMN, or if it was attached. */
static AttrMap *
column_numbers(Oid table, Oid partition)
{
	Relation	parent = table_open(table, NoLock);
	AttrMap    *map = make_attrmap(RelationGetNumberOfAttributes(parent));

	for (int i = 0; i < map->maplen; i++)
		map->attnums[i] = get_attnum(partition, NameStr(TupleDescAttr(RelationGetDescr(parent), i)->attname));
	table_close(parent, NoLock);
	return map;
}

static List *
renumbered(List *expressions, AttrMap *columns, RelOptInfo *rel)
{
	bool		whole_row;
	Node	   *copy = copyObjectImpl(expressions);

	if (columns != NULL)
		copy = map_variable_attnos(copy, 1, 0, columns, InvalidOid, &whole_row);
	ChangeVarNodes(copy, 1, rel->relid, 0);
	return (List *) copy;
}

/* For one appearance in a query of its table, or of one of that table's partitions. */
IndexOptInfo *
amaze_index_for(HypotheticalIndex *hypothetical, Oid relation, RelOptInfo *rel)
{
	IndexOptInfo *pattern = hypothetical->pattern;
	IndexOptInfo *index = makeNode(IndexOptInfo);
	AttrMap    *columns = relation == hypothetical->table ? NULL : column_numbers(hypothetical->table, relation);
	double		pages = Max(2, ceil(hypothetical->bytes_per_row * rel->tuples / BLCKSZ));

	*index = *pattern;
	index->rel = rel;
	index->reltablespace = rel->reltablespace;
	index->indexprs = renumbered(pattern->indexprs, columns, rel);
	index->indpred = renumbered(pattern->indpred, columns, rel);
	index->indextlist = renumbered(pattern->indextlist, columns, rel);
	index->indexkeys = palloc0(index->ncolumns * sizeof(int));
	for (int i = 0; i < index->ncolumns; i++)
		if (pattern->indexkeys[i] != 0)
			index->indexkeys[i] = columns != NULL ? columns->attnums[pattern->indexkeys[i] - 1] : pattern->indexkeys[i];

	index->pages = (BlockNumber) Min(pages, MaxBlockNumber);
	index->tuples = rint(hypothetical->share * rel->tuples);
	index->tree_height = index->relam != BTREE_AM_OID ? -1
		: (int) ceil(log(pages - 1) / log(Max(2, Min(MOST_CHILDREN, index->tuples / pages))));
	return index;
}
