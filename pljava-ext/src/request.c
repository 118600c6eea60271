/*
 * The request: one line of JSON with the call's arguments, who calls, and how to log in.
 * Only the arguments come from the caller. The rest is what the server knows.
 */
#include "postgres.h"

#include "amaze.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "commands/dbcommands.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "postmaster/postmaster.h"
#include "storage/lock.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/varlena.h"

/* The sidecar plans with the caller's values of these. Any role may set each of them. */
static const char *const planner_settings[] = {
	"constraint_exclusion", "cpu_index_tuple_cost", "cpu_operator_cost", "cpu_tuple_cost",
	"effective_cache_size", "enable_async_append", "enable_bitmapscan", "enable_distinct_reordering",
	"enable_gathermerge", "enable_group_by_reordering", "enable_hashagg", "enable_hashjoin",
	"enable_incremental_sort", "enable_indexonlyscan", "enable_indexscan", "enable_material",
	"enable_memoize", "enable_mergejoin", "enable_nestloop", "enable_parallel_append",
	"enable_parallel_hash", "enable_partition_pruning", "enable_partitionwise_aggregate",
	"enable_partitionwise_join", "enable_presorted_aggregate", "enable_self_join_elimination",
	"enable_seqscan", "enable_sort", "enable_tidscan", "from_collapse_limit", "geqo", "geqo_threshold",
	"hash_mem_multiplier", "join_collapse_limit", "max_parallel_workers_per_gather",
	"min_parallel_index_scan_size", "min_parallel_table_scan_size", "parallel_setup_cost",
	"parallel_tuple_cost", "random_page_cost", "recursive_worktable_factor", "seq_page_cost",
	"TimeZone", "work_mem"
};

static void
append_key(StringInfo json, const char *key)
{
	if (json->data[json->len - 1] != '{')
		appendStringInfoChar(json, ',');
	escape_json(json, key);
	appendStringInfoChar(json, ':');
}

static void
append_text(StringInfo json, const char *key, const char *value)
{
	append_key(json, key);
	escape_json(json, value);
}

static void
open_object(StringInfo json, const char *key)
{
	append_key(json, key);
	appendStringInfoChar(json, '{');
}

static void
append_value(StringInfo json, Oid type, Datum value)
{
	Oid			output;
	bool		is_varlena;

	getTypeOutputInfo(type, &output, &is_varlena);
	switch (type)
	{
		case TEXTARRAYOID:
			appendStringInfoString(json, TextDatumGetCString(DirectFunctionCall1(array_to_json, value)));
			break;
		case INTERVALOID:		/* its text would depend on IntervalStyle */
			escape_json(json, psprintf("%.6f s", DatumGetFloat8(
				DirectFunctionCall2(interval_part, CStringGetTextDatum("epoch"), value))));
			break;
		case INT4OID:
		case INT8OID:
		case JSONBOID:
			appendStringInfoString(json, OidOutputFunctionCall(output, value));
			break;
		default:
			escape_json(json, OidOutputFunctionCall(output, value));
	}
}

static void
append_arguments(StringInfo json, FunctionCallInfo fcinfo)
{
	HeapTuple	function = SearchSysCache1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
	Oid		   *types;
	char	  **names;
	char	   *modes;

	if (!HeapTupleIsValid(function))
		elog(ERROR, "cache lookup failed for function %u", fcinfo->flinfo->fn_oid);
	get_func_arg_info(function, &types, &names, &modes);
	ReleaseSysCache(function);

	open_object(json, "arguments");
	for (int i = 0; i < PG_NARGS(); i++)
	{
		append_key(json, names[i]);
		if (PG_ARGISNULL(i))
			appendStringInfoString(json, "null");
		else
			append_value(json, types[i], PG_GETARG_DATUM(i));
	}
	appendStringInfoChar(json, '}');
}

/* A transaction holds the strongest lock on each relation that it has created. */
static void
append_created(StringInfo json)
{
	LockData   *locks = GetLockStatusData();

	append_key(json, "created");
	appendStringInfoChar(json, '[');
	for (int i = 0; i < locks->nelements; i++)
	{
		LockInstanceData *lock = &locks->locks[i];
		Oid			relation = lock->locktag.locktag_field2;
		char	   *name;

		if (lock->pid != MyProcPid || lock->locktag.locktag_type != LOCKTAG_RELATION ||
			(lock->holdMask & LOCKBIT_ON(AccessExclusiveLock)) == 0 ||
			(name = get_rel_name(relation)) == NULL ||
			get_rel_persistence(relation) == RELPERSISTENCE_TEMP)
			continue;
		if (json->data[json->len - 1] != '[')
			appendStringInfoChar(json, ',');
		escape_json(json, name);
	}
	appendStringInfoChar(json, ']');
}

static void
append_caller(StringInfo json)
{
	open_object(json, "caller");
	append_text(json, "role", GetUserNameFromId(GetUserId(), false));
	append_key(json, "pid");
	appendStringInfo(json, "%d", MyProcPid);
	append_text(json, "search_path", namespace_search_path);
	append_created(json);
	open_object(json, "settings");
	for (int i = 0; i < lengthof(planner_settings); i++)
	{
		const char *value = GetConfigOption(planner_settings[i], true, false);

		if (value != NULL)
			append_text(json, planner_settings[i], value);
	}
	appendStringInfoString(json, "}}");
}

/* The first socket folder, or loopback where there is none. Java has no abstract sockets. */
static const char *
own_host(void)
{
	List	   *folders;
	ListCell   *cell;

	if (SplitDirectoriesString(pstrdup(Unix_socket_directories), ',', &folders))
		foreach(cell, folders)
			if (*(char *) lfirst(cell) != '@')
				return make_absolute_path(lfirst(cell));
	return "localhost";
}

static void
append_connection(StringInfo json, const char *database, const char *user, const char *conninfo)
{
	open_object(json, "connection");
	append_text(json, "host", own_host());
	append_text(json, "port", psprintf("%d", PostPortNumber));
	append_text(json, "dbname", database);
	append_text(json, "user", user);
	append_text(json, "conninfo", conninfo);
	appendStringInfoChar(json, '}');
}

static void
append_llm(StringInfo json)
{
	open_object(json, "llm");
	append_text(json, "url", GetConfigOption("amaze.llm_url", false, false));
	append_text(json, "model", GetConfigOption("amaze.llm_model", false, false));
	append_text(json, "provider", GetConfigOption("amaze.llm_provider", false, false));
	append_text(json, "send_values", GetConfigOption("amaze.llm_send_values", false, false));
	append_text(json, "timeout_ms", GetConfigOption("amaze.llm_timeout", false, false));
	append_text(json, "api_key_file",
				*amaze_llm_api_key_file ? make_absolute_path(amaze_llm_api_key_file) : "");
	append_text(json, "ca_file", *amaze_llm_ca_file ? make_absolute_path(amaze_llm_ca_file) : "");
	append_text(json, "proxy", GetConfigOption("amaze.llm_proxy", false, false));
	append_text(json, "hide_names", GetConfigOption("amaze.llm_hide_names", false, false));
	append_text(json, "context", GetConfigOption("amaze.llm_context", false, false));
	append_text(json, "max_tokens", GetConfigOption("amaze.llm_max_tokens", false, false));
	appendStringInfoChar(json, '}');
}

char *
amaze_build_request(const char *command, FunctionCallInfo fcinfo)
{
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfoChar(&json, '{');
	append_text(&json, "command", command);
	append_arguments(&json, fcinfo);
	append_caller(&json);
	append_connection(&json, get_database_name(MyDatabaseId), GetUserNameFromId(BOOTSTRAP_SUPERUSERID, false),
					  amaze_conninfo);
	append_llm(&json);
	appendStringInfoString(&json, "}\n");
	return pg_server_to_any(json.data, json.len, PG_UTF8);
}

/* For a process that is connected to no database. */
char *
amaze_build_watch_request(const AmazeLogin *login)
{
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfoChar(&json, '{');
	append_text(&json, "command", "watch");
	open_object(&json, "caller");
	append_text(&json, "role", NameStr(login->user));
	append_text(&json, "search_path", "pg_catalog");
	appendStringInfoChar(&json, '}');
	append_connection(&json, NameStr(login->database), NameStr(login->user), login->conninfo);
	appendStringInfoString(&json, "}\n");
	return json.data;
}
