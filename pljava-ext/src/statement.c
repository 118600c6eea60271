/*
 * One statement of the engine, run in the caller's backend for the PL/Java host, or on a standby. Each has a
 * subtransaction, which is rolled back unless the statement is to be kept, so that its locks go too.
 *
 *   sql, parameters, keep          amaze's own SQL, as the superuser that pljava.c has become
 *   sql, role, settings, prepare,  a user's SQL, as that role and with no way out of it
 *   what_if
 *
 * The answer is an array of rows or an object with the error, as JSON in UTF-8.
 */
#include "postgres.h"

#include "access/xact.h"
#include "amaze.h"
#include "catalog/pg_type.h"
#include "commands/prepare.h"
#include "executor/spi.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "storage/latch.h"
#include "tcop/tcopprot.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/json.h"
#include "utils/timeout.h"

/* As in the engine's Sandbox. */
#define PREPARED_NAME "amaze_probe"

static TimeoutId timer = MAX_TIMEOUTS;
static volatile sig_atomic_t timed_out;

static void
handle_timeout(void)
{
	timed_out = true;
	QueryCancelPending = true;
	InterruptPending = true;
	SetLatch(MyLatch);
}

/* statement_timeout times only the caller's statement, which is the whole run. */
static void
start_timer(int milliseconds)
{
	if (timer == MAX_TIMEOUTS)
		timer = RegisterTimeout(USER_TIMEOUT, handle_timeout);
	enable_timeout_after(timer, milliseconds);
}

static void
stop_timer(void)
{
	if (timer != MAX_TIMEOUTS)
		disable_timeout(timer, false);
	if (timed_out)
		QueryCancelPending = false;
}

static void
run_own(const char *sql, List *parameters)
{
	int			count = list_length(parameters);
	Oid		   *types = palloc(count * sizeof(Oid));
	Datum	   *values = palloc(count * sizeof(Datum));
	char	   *nulls = palloc(count);

	for (int i = 0; i < count; i++)
	{
		char	   *value = list_nth(parameters, i);

		types[i] = TEXTOID;
		values[i] = value != NULL ? CStringGetTextDatum(value) : (Datum) 0;
		nulls[i] = value != NULL ? ' ' : 'n';
	}
	if (SPI_execute_with_args(sql, count, types, values, nulls, false, 0) < 0)
		elog(ERROR, "could not run \"%s\"", sql);
}

static void
set_local(const char *name, const char *value)
{
	set_config_option(name, value, superuser() ? PGC_SUSET : PGC_USERSET, PGC_S_SESSION,
					  GUC_ACTION_LOCAL, true, 0, false);
}

/* Not through SPI, because a restricted operation refuses PREPARE to everybody. */
static void
prepare(const char *sql)
{
	List	   *parsed = pg_parse_query(sql);
	ParseState *state = make_parsestate(NULL);
	RawStmt    *raw = list_length(parsed) == 1 ? linitial(parsed) : NULL;

	if (raw == NULL || !IsA(raw->stmt, PrepareStmt))
		ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR), errmsg("it is more than one statement")));
	state->p_sourcetext = sql;
	PrepareQuery(state, (PrepareStmt *) raw->stmt, raw->stmt_location, raw->stmt_len);
}

/*
 * A restricted operation is what the server itself uses to run a table owner's code for a superuser.
 * Beyond a change of role, it refuses what a rollback would not undo: prepared statements, for one.
 */
static void
run_contained(const char *sql, const char *role, List *settings, const char *preparation, const char *what_if)
{
	SPIParseOpenOptions options = {0};
	Oid			user;
	int			context;

	set_local(AMAZE_GUARD, "on");
	if (what_if != NULL)
		set_local(AMAZE_WHAT_IF, what_if);
	/* A message could quote a sampled value. */
	set_local("log_min_messages", "fatal");
	/* As in contain.sql: what amaze plans and samples must not make an index look used. */
	set_config_option("track_counts", "off", PGC_SUSET, PGC_S_SESSION, GUC_ACTION_LOCAL, true, 0, false);
	GetUserIdAndSecContext(&user, &context);
	SetUserIdAndSecContext(get_role_oid(role, false), context | SECURITY_RESTRICTED_OPERATION);
	set_local("transaction_read_only", "on");
	for (int i = 0; i + 1 < list_length(settings); i += 2)
		set_local(list_nth(settings, i), list_nth(settings, i + 1));
	if (preparation != NULL)
		prepare(preparation);
	/* A cursor refuses a second statement. */
	SPI_cursor_fetch(SPI_cursor_parse_open(NULL, sql, &options), true, 1);
}

static void
append_rows(StringInfo json, SPITupleTable *table)
{
	appendStringInfoChar(json, '[');
	for (uint64 row = 0; table != NULL && row < table->numvals; row++)
	{
		appendStringInfoString(json, row > 0 ? ",{" : "{");
		for (int column = 1; column <= table->tupdesc->natts; column++)
		{
			char	   *value = SPI_getvalue(table->vals[row], table->tupdesc, column);

			if (value == NULL)
				continue;
			if (json->data[json->len - 1] != '{')
				appendStringInfoChar(json, ',');
			escape_json(json, SPI_fname(table->tupdesc, column));
			appendStringInfoChar(json, ':');
			escape_json(json, value);
			pfree(value);
		}
		appendStringInfoChar(json, '}');
	}
	appendStringInfoChar(json, ']');
}

/* Returns whether the statement is to be kept. */
static bool
execute(const char *line, StringInfo answer)
{
	Jsonb	   *event = amaze_parse_event(line);
	char	   *sql = amaze_member(event, "sql");
	char	   *role = amaze_member(event, "role");
	char	   *timeout = amaze_member(event, "timeout_ms");
	char	   *utf8;

	if (timeout != NULL)
		start_timer(atoi(timeout));
	if (SPI_connect() != SPI_OK_CONNECT)
		elog(ERROR, "could not connect to SPI");
	if (role == NULL)
		run_own(sql, amaze_strings(event, "parameters"));
	else
		run_contained(sql, role, amaze_strings(event, "settings"), amaze_member(event, "prepare"),
					  amaze_member(event, "what_if"));
	append_rows(answer, SPI_tuptable);
	utf8 = pg_server_to_any(answer->data, answer->len, PG_UTF8);
	if (utf8 != answer->data)
	{
		resetStringInfo(answer);
		appendStringInfoString(answer, utf8);
	}
	SPI_finish();
	return role == NULL && amaze_member(event, "keep") != NULL;
}

/* A cancel or the caller's own timeout, as opposed to a function that raises the same SQLSTATE. */
static bool
ends_call(ErrorData *error)
{
	return !timed_out && error->sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE &&
		error->funcname != NULL && strcmp(error->funcname, "ProcessInterrupts") == 0;
}

static char *
describe_error(ErrorData *error)
{
	StringInfoData json;
	/* As in contain.sql: a function's own text can quote a value, whichever SQLSTATE it has chosen. */
	bool		raised = error->funcname != NULL && strcmp(error->funcname, "exec_stmt_raise") == 0;

	if (timed_out)
		return "{\"timeout\":true}";
	initStringInfo(&json);
	appendStringInfo(&json, "{\"sqlstate\":\"%s\",\"position\":%d,\"message\":",
					 unpack_sql_state(raised ? ERRCODE_RAISE_EXCEPTION : error->sqlerrcode), error->cursorpos);
	escape_json(&json, error->message != NULL ? error->message : "");
	appendStringInfoChar(&json, '}');
	/* SQL_ASCII may hold any bytes. Java replaces those that are no UTF-8. */
	return GetDatabaseEncoding() == PG_SQL_ASCII
		? json.data : pg_server_to_any(json.data, json.len, PG_UTF8);
}

char *
amaze_run_statement(const char *line)
{
	MemoryContext memory = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	StringInfo	answer = makeStringInfo();
	ErrorData  *volatile error = NULL;
	volatile bool keep = false;

	timed_out = false;
	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(memory);
	PG_TRY();
	{
		keep = execute(line, answer);
		stop_timer();
		if (keep)
			ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		stop_timer();
		MemoryContextSwitchTo(memory);
		error = CopyErrorData();
		FlushErrorState();
		keep = false;
	}
	PG_END_TRY();
	if (!keep)
		RollbackAndReleaseCurrentSubTransaction();
	MemoryContextSwitchTo(memory);
	CurrentResourceOwner = owner;
	DropPreparedStatement(PREPARED_NAME, false);

	if (error != NULL && ends_call(error))
		ReThrowError(error);
	return error != NULL ? describe_error(error) : answer->data;
}

/* For the engine's own session, whose statement_timeout is the limit. */
PG_FUNCTION_INFO_V1(amaze_run_contained);

Datum
amaze_run_contained(PG_FUNCTION_ARGS)
{
	char	   *statement = text_to_cstring(PG_GETARG_TEXT_PP(0));
	Jsonb	   *members = amaze_parse_json(statement);
	char	   *answer;

	if (!superuser())
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE), errmsg("only a superuser may run SQL as another role")));
	amaze_required_member(members, "role");
	amaze_required_member(members, "sql");
	answer = amaze_run_statement(pg_server_to_any(statement, strlen(statement), PG_UTF8));
	PG_RETURN_TEXT_P(cstring_to_text(pg_any_to_server(answer, strlen(answer), PG_UTF8)));
}
