/*
 * The background worker: starts the JVM, hands it the request, passes on what it writes, and makes
 * sure that it never outlives the call. The worker itself connects to no database.
 */
#include "postgres.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

#include "amaze.h"
#include "compat.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/bgworker.h"
#include "storage/dsm.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "storage/proc.h"
#include "utils/timestamp.h"

/*
 * How long the JVM may take to exit once its input is closed. A build that is cancelled gets the
 * time to drop what it has half built. See the class CancellationToken.
 */
#define GRACE_MS 600
#define BUILD_GRACE_MS 10000

/* The JVM's exit code when its heap is full, and the sidecar's when it could not clean up. */
#define EXIT_NEEDS_CLEANUP 3
#define CLEANUP_MS 10000

static pid_t child = 0;
static int	channel = -1;
static int	grace_ms = 0;

static void
close_inherited_files(void)
{
#ifdef SYS_close_range
	if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0) == 0)
		return;
#endif
	for (long fd = Min(sysconf(_SC_OPEN_MAX), 65536); fd > STDERR_FILENO; fd--)
		close(fd);
}

static void
die_with_worker(void)
{
#ifdef __linux__
	/* Short of memory, the kernel must pick the JVM: a killed backend restarts the cluster. */
	int			score = open("/proc/self/oom_score_adj", O_WRONLY);

	if (score >= 0 && write(score, "1000", 4) < 0)
		errno = 0;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

/* Runs in the child, and never returns. The argument may be NULL. */
static void
exec_java(AmazeJob *job, char *argument, int socket)
{
	char		heap[32];
	char	   *arguments[] = {
		job->java, heap, "-XX:+UseSerialGC", "-XX:-UsePerfData",
		/* A run mostly waits for the server. The optimizing compiler would double its CPU time. */
		"-XX:TieredStopAtLevel=1",
		"-XX:+ExitOnOutOfMemoryError", "-Xrs", "-cp", job->jar, "amaze.cli.sidecar.Sidecar",
		argument, NULL
	};
	sigset_t	none;

	snprintf(heap, sizeof(heap), "-Xmx%dm", job->max_memory_mb);
	die_with_worker();
	signal(SIGINT, SIG_DFL);
	signal(SIGHUP, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);

	/* Out of the data directory, so that a crash report cannot land there. */
	if (dup2(socket, STDIN_FILENO) >= 0 && dup2(socket, STDOUT_FILENO) >= 0 &&
		dup2(socket, STDERR_FILENO) >= 0 && chdir("/") == 0)
	{
		close_inherited_files();
		execvp(job->java, arguments);
	}
	job->start_errno = errno;
	_exit(127);
}

static bool
start_child(AmazeJob *job, char *argument)
{
	int			pair[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0 || !pg_set_noblock(pair[0]) ||
		(child = fork()) < 0)
	{
		job->start_errno = errno;
		return false;
	}
	if (child == 0)
		exec_java(job, argument, pair[1]);
	close(pair[1]);
	channel = pair[0];
	return true;
}

/* The end of its input tells the sidecar to stop. Returns its wait status. */
static int
end_child(void)
{
	TimestampTz start = GetCurrentTimestamp();
	int			status = -1;

	if (child <= 0)
		return status;
	shutdown(channel, SHUT_RDWR);
	while (waitpid(child, &status, WNOHANG) == 0)
	{
		if (TimestampDifferenceExceeds(start, GetCurrentTimestamp(), grace_ms))
			kill(child, SIGKILL);
		pg_usleep(2000);
	}
	close(channel);
	child = 0;
	return status;
}

static void
end_child_at_exit(int code, Datum unused)
{
	end_child();
}

/* Returns after a second at the latest. */
static void
wait_for(int event)
{
	WaitLatchOrSocket(MyLatch, WL_LATCH_SET | WL_EXIT_ON_PM_DEATH | WL_TIMEOUT | event, channel,
					  1000, PG_WAIT_EXTENSION);
	ResetLatch(MyLatch);
}

static bool
would_block(void)
{
	return errno == EAGAIN || errno == EINTR;
}

static volatile sig_atomic_t stop_requested = false;

/* A cancelled call is routine, so unlike die() this leaves no FATAL in the server's log. */
static void
handle_sigterm(SIGNAL_ARGS)
{
	int			saved_errno = errno;

	stop_requested = true;
	SetLatch(MyLatch);
	errno = saved_errno;
}

static void
send_request(AmazeJob *job)
{
	for (Size sent = 0; sent < job->request_length && !stop_requested;)
	{
		ssize_t		count = write(channel, job->request + sent, job->request_length - sent);

		if (count >= 0)
			sent += count;
		else if (would_block())
			wait_for(WL_SOCKET_WRITEABLE);
		else
			return;				/* the child is gone, and its output says why */
	}
}

static bool
forward(shm_mq_handle *queue, const char *bytes, Size length)
{
	while (!stop_requested)
	{
		shm_mq_result result = send_without_waiting(queue, length, bytes);

		if (result != SHM_MQ_WOULD_BLOCK)
			return result == SHM_MQ_SUCCESS;
		wait_for(0);
	}
	return false;
}

static void
relay_output(shm_mq_handle *queue)
{
	char		buffer[8192];

	while (!stop_requested)
	{
		ssize_t		count = read(channel, buffer, sizeof(buffer));

		if (count < 0 && would_block())
			wait_for(WL_SOCKET_READABLE);
		else if (count <= 0 || !forward(queue, buffer, count))
			return;
	}
}

/*
 * Runs a JVM that no caller waits for, until it ends, a signal comes or goes_on() says no, which is asked
 * each second. Returns its wait status, or -1. Without hear(), its output is discarded.
 */
int
amaze_run_unattended(AmazeJob *job, char *argument, bool (*goes_on) (void), void (*hear) (char *text))
{
	char		output[8192];

	grace_ms = BUILD_GRACE_MS;
	if (!start_child(job, argument))
		return -1;
	send_request(job);
	while (!stop_requested && goes_on())
	{
		ssize_t		count = read(channel, output, sizeof(output) - 1);

		if (count < 0 && would_block())
			wait_for(WL_SOCKET_READABLE);
		else if (count <= 0)
			break;
		else if (hear != NULL)
		{
			output[count] = '\0';
			hear(output);
		}
	}
	return end_child();
}

static TimestampTz cleanup_start;

static bool
has_cleanup_time(void)
{
	return !TimestampDifferenceExceeds(cleanup_start, GetCurrentTimestamp(), CLEANUP_MS);
}

/*
 * A procedure's JVM that has died, alone or with the server, may have left an INVALID index, which
 * writes would have to maintain. A second one drops it, even if the caller is gone. Another signal,
 * as at a shutdown, ends it.
 */
static void
clean_up(AmazeJob *job)
{
	cleanup_start = GetCurrentTimestamp();
	stop_requested = false;
	amaze_run_unattended(job, "cleanup", has_cleanup_time, NULL);
}

void
amaze_begin_worker(void)
{
	pqsignal(SIGTERM, handle_sigterm);
	BackgroundWorkerUnblockSignals();
	before_shmem_exit(end_child_at_exit, 0);
}

void
amaze_worker_main(Datum segment_handle)
{
	dsm_segment *segment;
	AmazeJob   *job;
	shm_mq_handle *queue;
	int			status;

	amaze_begin_worker();

	/* Nobody waits for a worker that the server has started again after a crash. */
	if (MyBgworkerEntry->bgw_notify_pid == 0)
	{
		if ((job = amaze_take_saved_job(segment_handle)) != NULL)
			clean_up(job);
		return;
	}

	segment = dsm_attach(DatumGetUInt32(segment_handle));
	if (segment == NULL)
		return;					/* the caller has given up already */
	job = dsm_segment_address(segment);
	shm_mq_set_sender(AMAZE_QUEUE(job), MyProc);
	queue = shm_mq_attach(AMAZE_QUEUE(job), segment, NULL);

	grace_ms = job->builds ? BUILD_GRACE_MS : GRACE_MS;
	if (job->builds)
		amaze_save_job(segment_handle, job);
	if (!start_child(job, NULL))
		return;
	send_request(job);
	relay_output(queue);
	/* The server does not start a worker again whose call has been canceled. */
	if (job->builds && stop_requested)
		amaze_remove_saved_job(segment_handle);
	status = end_child();
	if (!stop_requested)
		job->wait_status = status;
	if (job->builds && (WIFSIGNALED(status) || WEXITSTATUS(status) == EXIT_NEEDS_CLEANUP))
		clean_up(job);
}
