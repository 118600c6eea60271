/*
 * The caller's side of a call: starts the worker, listens until it ends, and explains a failure.
 */
#include "postgres.h"

#include <sys/wait.h>

#include "amaze.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "postmaster/bgworker.h"
#include "storage/dsm.h"
#include "storage/proc.h"
#include "utils/memutils.h"

/*
 * A worker with any restart time is started at once after a crash of the server, and can then clean
 * up. No other restart is wanted: a worker that ends well, or whose call has ended, is forgotten.
 */
#define RESTART_SECONDS 3600

static dsm_segment *
create_job(const char *request, bool builds)
{
	Size		length = strlen(request);
	dsm_segment *segment = dsm_create(AMAZE_QUEUE_OFFSET(length) + AMAZE_QUEUE_SIZE, 0);
	AmazeJob   *job = dsm_segment_address(segment);

	strlcpy(job->java, AMAZE_JAVA, MAXPGPATH);
	strlcpy(job->jar, amaze_installed_file("amaze.jar"), MAXPGPATH);
	job->max_memory_mb = amaze_max_memory_mb;
	job->builds = builds;
	job->start_errno = 0;
	job->wait_status = -1;
	job->request_length = length;
	memcpy(job->request, request, length);
	shm_mq_set_receiver(shm_mq_create(AMAZE_QUEUE(job), AMAZE_QUEUE_SIZE), MyProc);
	return segment;
}

static void
terminate_worker(dsm_segment *segment, Datum worker)
{
	TerminateBackgroundWorker((BackgroundWorkerHandle *) DatumGetPointer(worker));
	pfree(DatumGetPointer(worker));
}

static BackgroundWorkerHandle *
start_worker(dsm_segment *segment, bool builds)
{
	BackgroundWorker worker = {0};
	BackgroundWorkerHandle *handle;
	MemoryContext previous;
	bool		registered;

	worker.bgw_flags = BGWORKER_SHMEM_ACCESS;
	worker.bgw_start_time = BgWorkerStart_ConsistentState;
	worker.bgw_restart_time = builds ? RESTART_SECONDS : BGW_NEVER_RESTART;
	worker.bgw_main_arg = UInt32GetDatum(dsm_segment_handle(segment));
	worker.bgw_notify_pid = MyProcPid;
	strlcpy(worker.bgw_library_name, "$libdir/amaze", sizeof(worker.bgw_library_name));
	strlcpy(worker.bgw_function_name, "amaze_worker_main", BGW_MAXLEN);
	strlcpy(worker.bgw_type, "amaze worker", BGW_MAXLEN);
	snprintf(worker.bgw_name, BGW_MAXLEN, "amaze worker for PID %d", MyProcPid);

	/* The handle must last as long as the segment, through commits and to the session's end. */
	previous = MemoryContextSwitchTo(TopMemoryContext);
	registered = RegisterDynamicBackgroundWorker(&worker, &handle);
	MemoryContextSwitchTo(previous);
	if (!registered)
		ereport(ERROR,
				(errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				 errmsg("no background worker slot is free for amaze"),
				 errhint("Try again later, or raise max_worker_processes (now %d) and restart. "
						 "The amaze command needs no slot.", max_worker_processes)));

	/* However this call ends, by a cancel, an error or the session's end, the worker ends too. */
	on_dsm_detach(segment, terminate_worker, PointerGetDatum(handle));
	return handle;
}

static void
report_early_end(int start_errno, int status, AmazeEvents *events)
{
	const char *diagnostics = events->diagnostics.data;

	if (start_errno != 0)
	{
		errno = start_errno;
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_FILE),
				 errmsg("could not start Java (\"%s\"): %m", amaze_java),
				 errhint("Install Java 17 or later (Debian: default-jre-headless), "
						 "or set amaze.java to the full path of its java program.")));
	}
	if (status == -1 || WIFSIGNALED(status))
		ereport(ERROR,
				(errcode(ERRCODE_EXTERNAL_ROUTINE_EXCEPTION),
				 status == -1 ? errmsg("amaze's background worker stopped before it finished")
				 : errmsg("amaze's sidecar was killed by signal %d", WTERMSIG(status)),
				 errhint("%s If nobody stopped it, the machine may be short of memory.",
						 events->builds ? "Call it again, which finishes or cleans up what was begun."
						 : "Nothing was changed, so call the function again.")));
	if (strstr(diagnostics, "OutOfMemoryError") != NULL || strstr(diagnostics, " heap") != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_OUT_OF_MEMORY),
				 errmsg("amaze's sidecar cannot work with a heap of %d MB", amaze_max_memory_mb),
				 errdetail_internal("%s", diagnostics),
				 errhint("Raise amaze.max_memory, within what the machine has.")));
	ereport(ERROR,
			(errcode(ERRCODE_EXTERNAL_ROUTINE_EXCEPTION),
			 errmsg("Java (\"%s\") ended with exit code %d before amaze had answered",
					amaze_java, WEXITSTATUS(status)),
			 *diagnostics ? errdetail_internal("%s", diagnostics) : 0,
			 errhint("Check that amaze.java names the java program of Java 17 or later.")));
}

/*
 * A concurrent build waits for each transaction that has had a snapshot, with no deadlock reported.
 * So a procedure waits for the sidecar only in a transaction that has done nothing yet.
 */
static void
start_new_transaction(AmazeEvents *events)
{
	if (events->builds)
	{
		SPI_commit();
		SPI_start_transaction();
	}
}

static void
listen_to_worker(dsm_segment *segment, AmazeEvents *events)
{
	AmazeJob   *job = dsm_segment_address(segment);
	BackgroundWorkerHandle *worker = start_worker(segment, events->builds);
	shm_mq_handle *queue = shm_mq_attach(AMAZE_QUEUE(job), segment, worker);
	Size		length;
	void	   *bytes;

	while (shm_mq_receive(queue, &length, &bytes, false) == SHM_MQ_SUCCESS)
	{
		amaze_receive(events, bytes, length);
		start_new_transaction(events);
	}

	/* The next call may need this worker's slot. */
	WaitForBackgroundWorkerShutdown(worker);
	amaze_raise_engine_error(events);
	if (!events->done)
		report_early_end(job->start_errno, job->wait_status, events);
}

void
amaze_run_sidecar(const char *request, AmazeEvents *events)
{
	dsm_segment *segment;

	start_new_transaction(events);
	segment = create_job(request, events->builds);
	dsm_pin_mapping(segment);
	PG_TRY();
	{
		listen_to_worker(segment, events);
	}
	PG_FINALLY();
	{
		dsm_detach(segment);
	}
	PG_END_TRY();
}
