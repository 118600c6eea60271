/*
 * Every difference between PostgreSQL's versions that the library meets.
 */
#ifndef AMAZE_COMPAT_H
#define AMAZE_COMPAT_H

/* Before 15, shared memory is requested while the library loads. */
#define HAS_SHMEM_REQUEST_HOOK (PG_VERSION_NUM >= 150000)

#if PG_VERSION_NUM < 150000
#define MarkGUCPrefixReserved(prefix) EmitWarningsOnPlaceholders(prefix)
#define send_without_waiting(queue, length, bytes) shm_mq_send(queue, length, bytes, true)
#else
#define send_without_waiting(queue, length, bytes) shm_mq_send(queue, length, bytes, true, true)
#endif

#if PG_VERSION_NUM >= 160000
#include "nodes/queryjumble.h"
#include "varatt.h"
#define owns_schema(schema) object_ownercheck(NamespaceRelationId, schema, GetUserId())
#else
#include "utils/queryjumble.h"
#define owns_schema(schema) pg_namespace_ownercheck(schema, GetUserId())
#endif

#if PG_VERSION_NUM >= 170000
#define use_default_statistics_target(stats) ((stats)->attstattarget = -1)
#else
#define use_default_statistics_target(stats) \
	((stats)->attr = palloc0(ATTRIBUTE_FIXED_PART_SIZE), (stats)->attr->attstattarget = -1)
#endif

#if PG_VERSION_NUM >= 180000
#define EXECUTOR_RUN_PARAMETERS QueryDesc *query, ScanDirection direction, uint64 count
#define EXECUTOR_RUN_ARGUMENTS query, direction, count
#define grouped_expressions(entry) ((entry)->groupexprs)
#else
#define EXECUTOR_RUN_PARAMETERS QueryDesc *query, ScanDirection direction, uint64 count, bool once
#define EXECUTOR_RUN_ARGUMENTS query, direction, count, once
#define grouped_expressions(entry) NIL
#endif

/* From 18 on, tables of one name in different schemas give the same query identifier. */
#define SCHEMAS_SHARE_QUERY_IDS (PG_VERSION_NUM >= 180000)

#endif
