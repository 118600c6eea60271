/*
 * A procedure's worker saves its job, in case the server crashes and starts it again.
 * The job lies in shared memory, which a crash wipes, so a copy is kept in a file. Base backups
 * skip its folder. Nothing here raises an error: without the file, the next call cleans up.
 */
#include "postgres.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "amaze.h"
#include "pgstat.h"
#include "storage/fd.h"
#include "storage/ipc.h"
#include "utils/timestamp.h"

#define PREFIX "amaze_job."

static char *
path_of(Datum segment_handle)
{
	return psprintf(PG_STAT_TMP_DIR "/" PREFIX "%u", DatumGetUInt32(segment_handle));
}

static Size
size_of(const AmazeJob *job)
{
	return offsetof(AmazeJob, request) + job->request_length;
}

void
amaze_remove_saved_job(Datum segment_handle)
{
	unlink(path_of(segment_handle));
}

static void
remove_at_exit(int code, Datum segment_handle)
{
	amaze_remove_saved_job(segment_handle);
}

/* No worker comes back for those from before the postmaster's start, as after a loss of power. */
static void
remove_old_jobs(void)
{
	DIR		   *folder = opendir(PG_STAT_TMP_DIR);
	struct dirent *entry;
	struct stat file;

	if (folder == NULL)
		return;
	while ((entry = readdir(folder)) != NULL)
		if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) == 0 &&
			fstatat(dirfd(folder), entry->d_name, &file, 0) == 0 &&
			file.st_mtime < timestamptz_to_time_t(PgStartTime))
			unlinkat(dirfd(folder), entry->d_name, 0);
	closedir(folder);
}

/* The file is removed when the worker exits. A crash runs no exit handler, and so leaves it. */
void
amaze_save_job(Datum segment_handle, const AmazeJob *job)
{
	int			file;

	remove_old_jobs();
	on_proc_exit(remove_at_exit, segment_handle);
	file = open(path_of(segment_handle), O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
	if (file < 0)
		return;
	if (write(file, job, size_of(job)) < 0)
		errno = 0;
	close(file);
}

/* Returns the job only once, and then NULL, so that a clean-up which crashes the server is not repeated. */
AmazeJob *
amaze_take_saved_job(Datum segment_handle)
{
	int			file = open(path_of(segment_handle), O_RDONLY);
	struct stat status;
	AmazeJob   *job = NULL;

	if (file < 0)
		return NULL;
	if (unlink(path_of(segment_handle)) == 0 && fstat(file, &status) == 0 &&
		status.st_size >= sizeof(AmazeJob))
	{
		job = palloc(status.st_size);
		if (read(file, job, status.st_size) != status.st_size || size_of(job) != status.st_size)
			job = NULL;
	}
	close(file);
	return job;
}
