/*
 * The statistics that ANALYZE would gather for an index's expression, from a sample of its values. They
 * come from the type's own analysis function, so ranges, arrays and text search vectors get their own kinds.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_statistic.h"
#include "catalog/pg_type.h"
#include "commands/vacuum.h"
#include "compat.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/syscache.h"
#include "what_if.h"

#define MOST_CACHED_BYTES (16 * 1024 * 1024)

typedef struct CachedStatistics
{
	char	   *key;
	HeapTuple	tuple;
} CachedStatistics;

static MemoryContext cache_memory = NULL;
static List *cache = NIL;
static char *cached_run = NULL;

static Datum
fetch_value(VacAttrStatsP stats, int row, bool *is_null)
{
	return SPI_getbinval(stats->rows[row], stats->tupDesc, 1, is_null);
}

static VacAttrStats *
prepare(Node *expression, Oid collation)
{
	VacAttrStats *stats = palloc0(sizeof(VacAttrStats));
	HeapTuple	type = SearchSysCacheCopy1(TYPEOID, ObjectIdGetDatum(exprType(expression)));

	if (!HeapTupleIsValid(type))
		elog(ERROR, "cache lookup failed for type %u", exprType(expression));
	use_default_statistics_target(stats);
	stats->attrtype = (Form_pg_type) GETSTRUCT(type);
	stats->attrtypid = exprType(expression);
	stats->attrtypmod = exprTypmod(expression);
	stats->attrcollid = collation;
	stats->anl_context = CurrentMemoryContext;
	for (int slot = 0; slot < STATISTIC_NUM_SLOTS; slot++)
	{
		stats->statypid[slot] = stats->attrtypid;
		stats->statyplen[slot] = stats->attrtype->typlen;
		stats->statypbyval[slot] = stats->attrtype->typbyval;
		stats->statypalign[slot] = stats->attrtype->typalign;
	}
	if (OidIsValid(stats->attrtype->typanalyze)
		? !DatumGetBool(OidFunctionCall1(stats->attrtype->typanalyze, PointerGetDatum(stats)))
		: !std_typanalyze(stats))
		return NULL;
	return stats->compute_stats != NULL ? stats : NULL;
}

static Datum
as_array(const float4 *numbers, int count)
{
	Datum	   *elements = palloc(count * sizeof(Datum));

	for (int i = 0; i < count; i++)
		elements[i] = Float4GetDatum(numbers[i]);
	return PointerGetDatum(construct_array(elements, count, FLOAT4OID, sizeof(float4), true, TYPALIGN_INT));
}

static HeapTuple
as_row(VacAttrStats *stats)
{
	Datum		values[Natts_pg_statistic] = {0};
	bool		nulls[Natts_pg_statistic] = {0};
	Relation	catalog = table_open(StatisticRelationId, AccessShareLock);
	HeapTuple	row;

	values[Anum_pg_statistic_stanullfrac - 1] = Float4GetDatum(stats->stanullfrac);
	values[Anum_pg_statistic_stawidth - 1] = Int32GetDatum(stats->stawidth);
	values[Anum_pg_statistic_stadistinct - 1] = Float4GetDatum(stats->stadistinct);
	for (int slot = 0; slot < STATISTIC_NUM_SLOTS; slot++)
	{
		int			numbers = Anum_pg_statistic_stanumbers1 - 1 + slot;
		int			members = Anum_pg_statistic_stavalues1 - 1 + slot;

		values[Anum_pg_statistic_stakind1 - 1 + slot] = Int16GetDatum(stats->stakind[slot]);
		values[Anum_pg_statistic_staop1 - 1 + slot] = ObjectIdGetDatum(stats->staop[slot]);
		values[Anum_pg_statistic_stacoll1 - 1 + slot] = ObjectIdGetDatum(stats->stacoll[slot]);
		nulls[numbers] = stats->stanumbers[slot] == NULL;
		if (!nulls[numbers])
			values[numbers] = as_array(stats->stanumbers[slot], stats->numnumbers[slot]);
		nulls[members] = stats->stavalues[slot] == NULL;
		if (!nulls[members])
			values[members] = PointerGetDatum(construct_array(stats->stavalues[slot], stats->numvalues[slot],
															  stats->statypid[slot], stats->statyplen[slot],
															  stats->statypbyval[slot], stats->statypalign[slot]));
	}
	row = heap_form_tuple(RelationGetDescr(catalog), values, nulls);
	table_close(catalog, AccessShareLock);
	return row;
}

/* In the cache's memory, or NULL where the type has no statistics or the sample has no rows. */
static HeapTuple
gather(Node *expression, Oid collation, const char *sample, double table_rows)
{
	HeapTuple	row = NULL;
	VacAttrStats *stats;

	if (SPI_connect() != SPI_OK_CONNECT || SPI_execute(sample, true, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not sample an expression");
	stats = prepare(expression, collation);
	if (stats != NULL && SPI_processed > 0 && SPI_gettypeid(SPI_tuptable->tupdesc, 1) == stats->attrtypid)
	{
		int			rows = (int) SPI_processed;

		stats->rows = SPI_tuptable->vals;
		stats->tupDesc = SPI_tuptable->tupdesc;
		stats->compute_stats(stats, fetch_value, rows, Max(table_rows, rows));
		if (stats->stats_valid)
		{
			row = as_row(stats);
			MemoryContextSwitchTo(cache_memory);
			row = heap_copytuple(row);
		}
	}
	SPI_finish();
	return row;
}

static void
start_cache(const char *run)
{
	if (cache_memory == NULL)
		cache_memory = AllocSetContextCreate(TopMemoryContext, "amaze statistics", ALLOCSET_SMALL_SIZES);
	if (cached_run != NULL && strcmp(cached_run, run) == 0 &&
		MemoryContextMemAllocated(cache_memory, false) < MOST_CACHED_BYTES)
		return;
	cache = NIL;
	cached_run = NULL;
	MemoryContextReset(cache_memory);
	cached_run = MemoryContextStrdup(cache_memory, run);
}

/* The sample is read as the current user, once in a run. */
HeapTuple
amaze_expression_statistics(Node *expression, Oid collation, const char *sample, double table_rows, const char *run)
{
	char	   *key = psprintf("%u %u %u %s", GetUserId(), exprType(expression), collation, sample);
	CachedStatistics *entry;
	HeapTuple	tuple;
	MemoryContext previous;
	ListCell   *cell;

	start_cache(run);
	foreach(cell, cache)
	{
		entry = lfirst(cell);
		if (strcmp(entry->key, key) == 0)
			return heap_copytuple(entry->tuple);
	}
	tuple = gather(expression, collation, sample, table_rows);
	previous = MemoryContextSwitchTo(cache_memory);
	entry = palloc(sizeof(CachedStatistics));
	entry->key = pstrdup(key);
	entry->tuple = tuple;
	cache = lappend(cache, entry);
	MemoryContextSwitchTo(previous);
	return heap_copytuple(tuple);
}
