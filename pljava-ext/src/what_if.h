/*
 * Hypothetical indexes for PostgreSQL's own planner. The engine's class PlannerHook writes the setting
 * amaze.what_if, and the next EXPLAIN in that transaction plans as if it were true. It is a JSON object:
 *
 *   run      changes with each run of the engine, and so ends the life of cached statistics
 *   hidden   the OIDs of built indexes to leave out
 *   indexes  objects, whose members are all strings:
 *     name, table, ddl     its name in the plan, its table's OID, and its CREATE INDEX
 *     role, search_path    as whom its SQL is read, if it has more than names of columns
 *     bytes_per_row, share its size and its entries, each divided by the rows of its table
 *     table_rows, samples  an array with a query for a sample of each of its expressions' values
 *     chunks               for a hypertable, an array with the OIDs of the chunks that get it
 */
#ifndef AMAZE_WHAT_IF_H
#define AMAZE_WHAT_IF_H

#include "access/htup.h"
#include "nodes/pathnodes.h"
#include "utils/jsonb.h"

typedef struct HypotheticalIndex
{
	char	   *name;
	Oid			table;
	List	   *chunks;
	double		bytes_per_row;
	double		share;
	IndexOptInfo *pattern;		/* for the table itself, as the first relation of a query */
	HeapTuple	statistics[INDEX_MAX_KEYS]; /* as rows of pg_statistic, for its expressions */
} HypotheticalIndex;

/* hypothetical_index.c */
extern HypotheticalIndex *amaze_define_index(Jsonb *definition, const char *run);
extern IndexOptInfo *amaze_index_for(HypotheticalIndex *index, Oid relation, RelOptInfo *rel);

/* expression_statistics.c */
extern HeapTuple amaze_expression_statistics(Node *expression, Oid collation, const char *sample,
											 double table_rows, const char *run);

#endif
