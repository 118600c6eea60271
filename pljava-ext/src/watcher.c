/*
 * While an index is on probation, a background worker with a JVM watches its database's statements.
 *
 * Each backend that plans under such a rule makes sure that the watcher runs. So it needs no state on disk, and
 * comes back after a crash, a restart, a promotion and a restore. A lease in shared memory keeps it to one.
 */
#include "postgres.h"

#include <sys/wait.h>

#include "access/htup_details.h"
#include "access/xlog.h"
#include "amaze.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_database.h"
#include "compat.h"
#include "hiding.h"
#include "miscadmin.h"
#include "port/atomics.h"
#include "postmaster/bgworker.h"
#include "storage/ipc.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
#include "utils/builtins.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"

/* A watcher that has failed, or has found no worker slot, is started again after this time. */
#define LEASE_SECONDS 30

/* The other half of the workers is left to calls and parallel queries. */
#define SLOTS Max(1, max_worker_processes / 2)

/* The settings are those of the backend that has started the watcher, since a database can have its own. */
typedef struct WatcherSlot
{
	pg_atomic_uint64 lease;		/* the database's OID, then the second at which it ends */
	AmazeLogin	login;
	char		java[MAXPGPATH];
	int			max_memory_mb;
} WatcherSlot;

static WatcherSlot *slots;
static shmem_startup_hook_type next_startup;

/* In the watcher. */
static WatcherSlot *own_slot;
static uint64 own_lease;
static AmazeLogin login;

static uint32
seconds(TimestampTz time)
{
	return time / USECS_PER_SEC;
}

static uint64
lease_from(TimestampTz now, Oid database)
{
	return (uint64) database << 32 | (seconds(now) + LEASE_SECONDS);
}

/* Of a database or a role. Unlike the usual functions for that, it allocates nothing. */
static void
copy_name(NameData *name, int cache, Oid oid)
{
	HeapTuple	row = SearchSysCache1(cache, ObjectIdGetDatum(oid));

	if (!HeapTupleIsValid(row))
		return;
	*name = cache == DATABASEOID ? ((Form_pg_database) GETSTRUCT(row))->datname
		: ((Form_pg_authid) GETSTRUCT(row))->rolname;
	ReleaseSysCache(row);
}

static void
start_watcher(int number, uint64 lease)
{
	WatcherSlot *slot = &slots[number];
	BackgroundWorker worker = {0};

	copy_name(&slot->login.database, DATABASEOID, MyDatabaseId);
	copy_name(&slot->login.user, AUTHOID, BOOTSTRAP_SUPERUSERID);
	strlcpy(slot->login.conninfo, amaze_conninfo, MAXPGPATH);
	strlcpy(slot->java, AMAZE_JAVA, MAXPGPATH);
	slot->max_memory_mb = amaze_max_memory_mb;

	worker.bgw_flags = BGWORKER_SHMEM_ACCESS;
	worker.bgw_start_time = BgWorkerStart_RecoveryFinished;
	worker.bgw_restart_time = BGW_NEVER_RESTART;
	worker.bgw_main_arg = Int32GetDatum(number);
	memcpy(worker.bgw_extra, &lease, sizeof lease);
	strlcpy(worker.bgw_library_name, "$libdir/amaze", sizeof(worker.bgw_library_name));
	strlcpy(worker.bgw_function_name, "amaze_watcher_main", BGW_MAXLEN);
	strlcpy(worker.bgw_type, "amaze watcher", BGW_MAXLEN);
	snprintf(worker.bgw_name, BGW_MAXLEN, "amaze watcher for database %u", MyDatabaseId);
	if (!RegisterDynamicBackgroundWorker(&worker, NULL))
		ereport(LOG_SERVER_ONLY,
				(errmsg("no background worker slot is free to watch amaze's probation"),
				 errhint("Raise max_worker_processes."), errhidestmt(true), errhidecontext(true)));
}

/* This runs inside the application's statements. With a watcher there, it only reads a few numbers. */
void
amaze_ensure_watcher(void)
{
	TimestampTz now = GetCurrentTimestamp();
	int			vacant = -1;
	uint64		ended = 0;

	for (int number = SLOTS - 1; number >= 0; number--)
	{
		uint64		lease = pg_atomic_read_u64(&slots[number].lease);

		if ((uint32) lease <= seconds(now))
		{
			vacant = number;
			ended = lease;
		}
		else if (lease >> 32 == MyDatabaseId)
			return;
	}
	if (vacant >= 0 && IsUnderPostmaster && !IsBinaryUpgrade && !RecoveryInProgress() &&
		pg_atomic_compare_exchange_u64(&slots[vacant].lease, &ended, lease_from(now, MyDatabaseId)))
		start_watcher(vacant, lease_from(now, MyDatabaseId));
}

/* It fails if this process has stalled for so long that another has got its slot. */
static bool
renew_lease(void)
{
	uint64		expected = own_lease;
	uint64		renewed = lease_from(GetCurrentTimestamp(), own_lease >> 32);

	if (!pg_atomic_compare_exchange_u64(&own_slot->lease, &expected, renewed))
		return false;
	own_lease = renewed;
	return true;
}

static void
write_to_log(char *text)
{
	ereport(WARNING,
			(errmsg("amaze's watcher of the probation in database \"%s\": %s", NameStr(login.database), pchomp(text))));
}

void
amaze_watcher_main(Datum slot_number)
{
	char	   *request;
	AmazeJob   *job;
	int			status;

	amaze_begin_worker();
	own_slot = &slots[DatumGetInt32(slot_number)];
	memcpy(&own_lease, MyBgworkerEntry->bgw_extra, sizeof own_lease);
	if (!renew_lease())
		return;
	login = own_slot->login;
	request = amaze_build_watch_request(&login);
	job = palloc0(offsetof(AmazeJob, request) + strlen(request));
	strlcpy(job->java, own_slot->java, MAXPGPATH);
	strlcpy(job->jar, amaze_installed_file("amaze.jar"), MAXPGPATH);
	job->max_memory_mb = own_slot->max_memory_mb;
	job->request_length = strlen(request);
	memcpy(job->request, request, job->request_length);

	status = amaze_run_unattended(job, "watch", renew_lease, write_to_log);
	if (status == 0)
		pg_atomic_compare_exchange_u64(&own_slot->lease, &own_lease, 0);
	else if (status == -1 || (WIFEXITED(status) && WEXITSTATUS(status) == 127))
		write_to_log(psprintf("could not start Java (\"%s\")", job->java));
}

static void
attach(void)
{
	bool		found;

	if (next_startup)
		next_startup();
	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	slots = ShmemInitStruct("amaze watchers", SLOTS * sizeof(WatcherSlot), &found);
	for (int number = 0; number < SLOTS && !found; number++)
		pg_atomic_init_u64(&slots[number].lease, 0);
	LWLockRelease(AddinShmemInitLock);
}

#if HAS_SHMEM_REQUEST_HOOK
static shmem_request_hook_type next_request;

static void
request_memory(void)
{
	if (next_request)
		next_request();
	RequestAddinShmemSpace(SLOTS * sizeof(WatcherSlot));
}
#endif

void
amaze_install_watcher(void)
{
#if HAS_SHMEM_REQUEST_HOOK
	next_request = shmem_request_hook;
	shmem_request_hook = request_memory;
#else
	RequestAddinShmemSpace(SLOTS * sizeof(WatcherSlot));
#endif
	next_startup = shmem_startup_hook;
	shmem_startup_hook = attach;
}
