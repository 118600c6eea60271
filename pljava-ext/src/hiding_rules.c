/*
 * Each backend keeps the rows of amaze.hidings in a fixed array, and reads them again after an invalidation
 * message for that table. Such messages are sent at commit, and a standby replays them.
 *
 * This runs inside the application's statements. So it needs no privilege, does not queue for a lock, takes no
 * predicate lock, and ignores a table that is not the extension's own.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/tableam.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_foreign_data_wrapper.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "commands/trigger.h"
#include "common/hashfn.h"
#include "compat.h"
#include "hiding.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

/* The engine's class HiddenIndexes adds no more rows than this. */
#define MAX_RULES 1000

/* How hide-drop.sql starts the work name of an index on probation. */
#define PROBATION_START "amaze_hiding_"

/* Long enough for a VACUUM FULL of so small a table. */
#define LOCK_ATTEMPTS 50
#define MICROSECONDS_BETWEEN_ATTEMPTS 2000

/* The first columns of amaze.hidings. */
enum
{
	TABLE_OID, SCHEMA_NAME, RELATION_NAME, WORK_NAME, BUILD_COMMENT, QUERY_ID, FINGERPRINT, COLUMNS
};
static const Oid column_types[COLUMNS] = {OIDOID, NAMEOID, NAMEOID, NAMEOID, TEXTOID, INT8OID, INT8OID};

static HidingRule rules[MAX_RULES];
static int	count = 0;
static bool has_probation = false;
static bool outdated = false;
static bool has_waited = false;
static Oid	hidings = InvalidOid;

uint64
amaze_comment_hash(const char *comment, int length)
{
	return hash_bytes_extended((const unsigned char *) comment, length, 0);
}

static Oid
find_relation(const char *schema, const char *name)
{
	Oid			namespace = get_namespace_oid(schema, true);

	return OidIsValid(namespace) ? get_relname_relid(name, namespace) : InvalidOid;
}

/* Only a superuser can create the extension, so no other role can have prepared its table. */
static Oid
find_hidings(void)
{
	Oid			table = find_relation("amaze", "hidings");
	Oid			extension = OidIsValid(table) ? getExtensionOfObject(RelationRelationId, table) : InvalidOid;

	return OidIsValid(extension) && extension == get_extension_oid("amaze", true) ? table : InvalidOid;
}

static bool
has_expected_columns(Relation table)
{
	TupleDesc	columns = RelationGetDescr(table);

	if (table->rd_rel->relkind != RELKIND_RELATION || !RelationIsPermanent(table) || columns->natts < COLUMNS)
		return false;
	for (int i = 0; i < COLUMNS; i++)
		if (TupleDescAttr(columns, i)->atttypid != column_types[i])
			return false;
	return true;
}

static void
add_rule(TupleTableSlot *row)
{
	HidingRule *rule = &rules[count];
	Datum	   *values = row->tts_values;
	struct varlena *comment;

	slot_getsomeattrs(row, COLUMNS);
	for (int i = 0; i < QUERY_ID; i++)
		if (row->tts_isnull[i])
			return;
	comment = (struct varlena *) DatumGetPointer(values[BUILD_COMMENT]);
	if (VARATT_IS_EXTERNAL(comment) || VARATT_IS_COMPRESSED(comment))
		return;
	rule->table = DatumGetObjectId(values[TABLE_OID]);
	rule->named_table = find_relation(NameStr(*DatumGetName(values[SCHEMA_NAME])),
									  NameStr(*DatumGetName(values[RELATION_NAME])));
	rule->partitioned = get_rel_relkind(rule->table) == RELKIND_PARTITIONED_TABLE ||
		get_rel_relkind(rule->named_table) == RELKIND_PARTITIONED_TABLE;
	rule->from_everybody = row->tts_isnull[QUERY_ID];
	rule->query_id = rule->from_everybody ? 0 : (uint64) DatumGetInt64(values[QUERY_ID]);
	rule->fingerprint = row->tts_isnull[FINGERPRINT] ? 0 : (uint64) DatumGetInt64(values[FINGERPRINT]);
	rule->comment_hash = amaze_comment_hash(VARDATA_ANY(comment), VARSIZE_ANY_EXHDR(comment));
	rule->work_name = *DatumGetName(values[WORK_NAME]);
	has_probation |= strncmp(NameStr(rule->work_name), PROBATION_START, strlen(PROBATION_START)) == 0;
	count++;
}

/*
 * The rows are those that are committed now, whatever the transaction's own snapshot. A scan with an MVCC
 * snapshot would take part in the conflicts of a serializable transaction, so visibility is tested apart.
 */
static void
read_rules(Relation table)
{
	Snapshot	now = RegisterSnapshot(GetCatalogSnapshot(RelationGetRelid(table)));
	TableScanDesc scan = table_beginscan_strat(table, SnapshotAny, 0, NULL, false, false);
	TupleTableSlot *row = table_slot_create(table, NULL);

	while (count < MAX_RULES && table_scan_getnextslot(scan, ForwardScanDirection, row))
		if (table_tuple_satisfies_snapshot(table, row, now))
			add_rule(row);
	ExecDropSingleTupleTableSlot(row);
	table_endscan(scan);
	UnregisterSnapshot(now);
}

/* While somebody keeps the table locked, only a backend's first plan is delayed. */
static bool
try_lock(Oid table)
{
	for (int attempt = 1; !ConditionalLockRelationOid(table, AccessShareLock); attempt++)
	{
		if (has_waited || attempt == LOCK_ATTEMPTS)
		{
			has_waited = true;
			return false;
		}
		pg_usleep(MICROSECONDS_BETWEEN_ATTEMPTS);
	}
	has_waited = false;
	return true;
}

/* Says whether it could. If not, the rules stay as they were. */
static bool
reload(void)
{
	Relation	table;

	hidings = find_hidings();
	if (OidIsValid(hidings) && !try_lock(hidings))
		return false;
	count = 0;
	has_probation = false;
	if (!OidIsValid(hidings))
		return true;
	table = try_relation_open(hidings, NoLock);
	if (table != NULL)
	{
		if (has_expected_columns(table))
			read_rules(table);
		relation_close(table, NoLock);
	}
	UnlockRelationOid(hidings, AccessShareLock);
	return true;
}

HidingRules
amaze_hiding_rules(void)
{
	/* It stays false if a cancel ends the statement halfway. */
	static bool complete = true;

	while (outdated || !complete)
	{
		outdated = complete = false;
		if (!reload())
			break;
		complete = true;
	}
	return (HidingRules) {.count = count, .has_probation = has_probation, .outdated = !complete, .rules = rules};
}

/* Until the table is known, any new relation could be it. */
static void
relation_changed(Datum argument, Oid relation)
{
	if (relation == hidings || !OidIsValid(relation) || !OidIsValid(hidings))
		outdated = true;
	/* DROP EXTENSION fires no trigger. */
	if (relation == hidings && count > 0)
		ResetPlanCache();
}

void
amaze_watch_hiding_rules(void)
{
	outdated = true;
	CacheRegisterRelcacheCallback(relation_changed, (Datum) 0);
}

PG_FUNCTION_INFO_V1(amaze_hidings_changed);

Datum
amaze_hidings_changed(PG_FUNCTION_ARGS)
{
	if (!CALLED_AS_TRIGGER(fcinfo))
		elog(ERROR, "amaze.hidings_changed() must be fired by a trigger");
	/* A role that may write the history must not decide on the plans of other roles. */
	if (!superuser())
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("must be superuser to hide or show an index"),
				 errhint("Call amaze_apply or amaze_tune, which do that for the indexes that they build.")));
	CacheInvalidateRelcache(((TriggerData *) fcinfo->context)->tg_relation);
	/* A message for this catalog discards every cached plan in the database, and takes no lock. */
	CacheInvalidateCatalog(ForeignDataWrapperRelationId);
	PG_RETURN_POINTER(NULL);
}
