/*
 * The PL/Java host. The engine runs on a thread of the backend's JVM. This side asks it for its next
 * event, runs the statements among them, and passes on the rest. Backend.java has the messages.
 */
#include "postgres.h"

#include <signal.h>

#include "access/htup_details.h"
#include "access/xact.h"
#include "amaze.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/resowner.h"
#include "utils/syscache.h"

#define STATEMENT_START "{\"event\":\"statement\""

/* The server's own least max_stack_depth, and what it leaves between that and the stack's end. */
#define LEAST_STACK_KB 100
#define STACK_SLACK_KB 512

typedef struct Call
{
	FmgrInfo	exchange;
	const char *request;
	AmazeEvents *events;
	int			caller_min_messages;
	bool		started;		/* the engine has taken the request */
} Call;

static bool running = false;

/* A function in schema amaze that a superuser owns, with one argument or none. */
static Oid
own_function(const char *name, Oid argument)
{
	HeapTuple	tuple = SearchSysCache3(PROCNAMEARGSNSP, CStringGetDatum(name),
										PointerGetDatum(buildoidvector(&argument, OidIsValid(argument))),
										ObjectIdGetDatum(get_namespace_oid("amaze", true)));
	Form_pg_proc function;
	Oid			found;

	if (!HeapTupleIsValid(tuple))
		return InvalidOid;
	function = (Form_pg_proc) GETSTRUCT(tuple);
	found = superuser_arg(function->proowner) ? function->oid : InvalidOid;
	ReleaseSysCache(tuple);
	return found;
}

/*
 * Threads that start in here inherit the blocked signals, so the server's handlers never run on one
 * of them. And no interrupt is served in here, so the backend never exits with Java on its stack.
 */
static char *
exchange(Call *call, char kind, const char *body)
{
	Size		length = strlen(body);
	bytea	   *message = palloc(VARHDRSZ + 1 + length);
	uint32		holdoff = InterruptHoldoffCount;
	sigset_t	blocked;
	sigset_t	before;
	volatile Datum reply = (Datum) 0;

	SET_VARSIZE(message, VARHDRSZ + 1 + length);
	VARDATA(message)[0] = kind;
	memcpy(VARDATA(message) + 1, body, length);

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGINT);
	sigaddset(&blocked, SIGTERM);
	sigaddset(&blocked, SIGHUP);
	sigaddset(&blocked, SIGALRM);
	sigaddset(&blocked, SIGUSR1);
	sigprocmask(SIG_BLOCK, &blocked, &before);
	HOLD_INTERRUPTS();
	PG_TRY();
	{
		reply = FunctionCall1(&call->exchange, PointerGetDatum(message));
		/* Not RESUME_INTERRUPTS: an error that PL/Java has caught has reset the count. */
		InterruptHoldoffCount = holdoff;
	}
	PG_FINALLY();
	{
		/* PL/Java's handlers do not set the latch, so they would leave a waiting backend asleep. */
		if (kind == 'R')
		{
			pqsignal(SIGINT, StatementCancelHandler);
			pqsignal(SIGTERM, die);
		}
		sigprocmask(SIG_SETMASK, &before, NULL);
	}
	PG_END_TRY();
	return TextDatumGetCString(reply);
}

/* The engine silences the session, so that a user's function cannot send the caller messages. */
static void
forward_event(Call *call, const char *line)
{
	int			quiet = client_min_messages;

	client_min_messages = call->caller_min_messages;
	PG_TRY();
	{
		amaze_receive(call->events, line, strlen(line));
	}
	PG_FINALLY();
	{
		client_min_messages = quiet;
	}
	PG_END_TRY();
}

static void
serve_engine(Call *call)
{
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext scratch = AllocSetContextCreate(caller, "amaze statement", ALLOCSET_DEFAULT_SIZES);
	char	   *line = exchange(call, 'R', call->request);

	call->started = true;
	for (;;)
	{
		char	   *next;
		bool		is_statement = strncmp(line, STATEMENT_START, strlen(STATEMENT_START)) == 0;

		CHECK_FOR_INTERRUPTS();
		if (!is_statement)
			forward_event(call, line);
		if (call->events->done || call->events->error != NULL)
			break;

		MemoryContextSwitchTo(scratch);
		next = is_statement ? exchange(call, 'A', amaze_run_statement(line)) : exchange(call, 'W', "");
		MemoryContextSwitchTo(caller);
		pfree(line);
		line = pstrdup(next);
		MemoryContextReset(scratch);
	}
	MemoryContextDelete(scratch);
}

static void
stop_engine(Call *call)
{
	HOLD_INTERRUPTS();
	exchange(call, 'S', "");
	OidFunctionCall0(own_function("pljava_tidy", InvalidOid));
	RESUME_INTERRUPTS();
}

static void
set_for_call(const char *name, const char *value)
{
	if (GetConfigOption(name, true, false) != NULL)
		set_config_option(name, value, PGC_SUSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

/* Runs in a subtransaction, as the superuser that the sidecar logs in as. Gives its error, if any. */
static ErrorData *
as_superuser(void (*work) (Call *), Call *call)
{
	MemoryContext memory = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData  *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(memory);
	PG_TRY();
	{
		int			settings = NewGUCNestLevel();
		Oid			user;
		int			context;

		GetUserIdAndSecContext(&user, &context);
		SetUserIdAndSecContext(BOOTSTRAP_SUPERUSERID, context | SECURITY_LOCAL_USERID_CHANGE);
		set_for_call("search_path", "pg_catalog, pg_temp");
		set_for_call("pg_stat_statements.track", "none");
		work(call);
		AtEOXact_GUC(false, settings);
		SetUserIdAndSecContext(user, context);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(memory);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(memory);
	CurrentResourceOwner = owner;
	return error;
}

/* Whether this database is set up, and this session has the settings from that. */
static bool
is_set_up(Oid function)
{
	const char *options = GetConfigOption("pljava.vmoptions", true, false);

	if (OidIsValid(function) && options != NULL &&
		strstr(options, amaze_installed_file("amaze-loader.jar")) != NULL)
		return true;
	if (amaze_host == AMAZE_HOST_PLJAVA)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("PL/Java is not set up for amaze in this %s",
						OidIsValid(function) ? "session" : "database"),
				 errhint("%s", OidIsValid(function)
						 ? "Connect again. If that does not help, call amaze_pljava_setup() again."
						 : "Call amaze_pljava_setup() as a superuser, or set amaze.host to 'auto'.")));
	return false;
}

static bool
is_session_unsuitable(void)
{
	const char *obstacle = running ? "amaze is running in it already"
		: TextDatumGetCString(OidFunctionCall0(own_function("pljava_obstacle", InvalidOid)));

	if (*obstacle != '\0' && amaze_host == AMAZE_HOST_PLJAVA)
		ereport(NOTICE, (errmsg("this call uses the sidecar, and not this session: %s", obstacle)));
	return *obstacle != '\0';
}

/* The last -Xss among the JVM's options, or else its default. */
static long
java_stack_kb(void)
{
	const char *option = GetConfigOption("pljava.vmoptions", false, false);
	long		kb = 1024;

	while ((option = strstr(option, "-Xss")) != NULL)
	{
		char	   *unit;
		long		count = strtol(option + strlen("-Xss"), &unit, 10);
		char		letter = pg_ascii_tolower(*unit);

		kb = letter == 'k' ? count : letter == 'm' ? count << 10 : letter == 'g' ? count << 20 : count >> 10;
		option = unit;
	}
	return kb;
}

/*
 * A JVM limits the backend's stack to the size of a Java thread's, which is less than the usual
 * max_stack_depth. A deeply nested statement would then restart the cluster, where it should fail.
 * That guard page stays, so the lower limit holds for the rest of the session, through any rollback.
 */
static void
keep_within_java_stack(void)
{
	long		room_kb = Max(LEAST_STACK_KB, java_stack_kb() - STACK_SLACK_KB);

	if (max_stack_depth > room_kb)
	{
		char	   *value = psprintf("%ld", room_kb);

		SetConfigOption("max_stack_depth", value, PGC_SUSET, PGC_S_OVERRIDE);
		/* That does not displace a value from SET. */
		if (max_stack_depth > room_kb)
			SetConfigOption("max_stack_depth", value, PGC_SUSET, PGC_S_SESSION);
	}
}

/* Returns false if the call is one for the sidecar. */
bool
amaze_try_pljava(const char *request, AmazeEvents *events)
{
	Oid			function = own_function("pljava_exchange", BYTEAOID);
	Call		call = {.request = request, .events = events, .caller_min_messages = client_min_messages};
	ErrorData  *error;

	if (!is_set_up(function) || is_session_unsuitable())
		return false;
	fmgr_info(function, &call.exchange);
	keep_within_java_stack();

	running = true;
	PG_TRY();
	{
		error = as_superuser(serve_engine, &call);
		if (call.started)
			as_superuser(stop_engine, &call);
	}
	PG_FINALLY();
	{
		running = false;
	}
	PG_END_TRY();

	if (error != NULL && !call.started)
	{
		bool		required = amaze_host == AMAZE_HOST_PLJAVA;

		ereport(required ? ERROR : WARNING,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("PL/Java could not start amaze%s: %s",
						required ? "" : ", so the sidecar runs it", error->message),
				 errhint("In a new session, call amaze_pljava_setup() again.")));
		return false;
	}
	if (error != NULL)
		ReThrowError(error);
	amaze_raise_engine_error(events);
	return true;
}
