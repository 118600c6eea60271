/*
 * The extension's C library, with its two hosts. It holds no advice logic.
 *
 *   sidecar:  caller's backend <-- shm_mq -- background worker <-- socket --> child JVM
 *   PL/Java:  caller's backend <-- JNI --> a thread in its own JVM
 *
 * The sidecar's JVM is a child of the worker and never part of it. A JVM that dies inside a
 * PostgreSQL process restarts the whole cluster, while a child that dies gives one caller one error.
 */
#ifndef AMAZE_H
#define AMAZE_H

#include "fmgr.h"
#include "funcapi.h"
#include "lib/stringinfo.h"
#include "storage/shm_mq.h"
#include "utils/jsonb.h"

/* settings.c */
typedef enum
{
	AMAZE_HOST_AUTO,
	AMAZE_HOST_SIDECAR,
	AMAZE_HOST_PLJAVA
} AmazeHost;

extern int	amaze_host;
extern char *amaze_java;
extern int	amaze_max_memory_mb;
extern char *amaze_conninfo;
extern char *amaze_llm_api_key_file;
extern char *amaze_llm_ca_file;

#define AMAZE_JAVA (*amaze_java ? amaze_java : "java")

extern void amaze_define_settings(void);

/* guard.c. The engine's class SecurityDefinerContainment names the setting too. */
#define AMAZE_GUARD "amaze.guard_functions"

extern void amaze_install_guard(void);

/* trial.c */
extern void amaze_install_trial(void);

/* what_if.c. The engine's class SecurityDefinerContainment sets it too. */
#define AMAZE_WHAT_IF "amaze.what_if"

extern void amaze_install_what_if(void);

/* hiding.c */
extern void amaze_install_hiding(void);

/* sampler.c */
extern void amaze_install_sampler(void);

/* files.c */
extern char *amaze_installed_file(const char *name);

/* request.c */
typedef struct AmazeLogin
{
	NameData	database;
	NameData	user;
	char		conninfo[MAXPGPATH];
} AmazeLogin;

extern char *amaze_build_watch_request(const AmazeLogin *login);
extern char *amaze_build_request(const char *command, FunctionCallInfo fcinfo);

/* events.c: what the engine has sent so far */
typedef struct AmazeEvents
{
	Tuplestorestate *rows;		/* NULL unless the function returns rows */
	AttInMetadata *columns;
	StringInfoData page;		/* else the column "html" of each row */
	bool		builds;			/* whether this is a procedure, which may change indexes */
	StringInfoData partial_line;
	StringInfoData diagnostics; /* output that was no event: the JVM's own messages */
	char	   *error;			/* the error event, raised once the JVM is gone */
	bool		done;
} AmazeEvents;

extern Jsonb *amaze_parse_event(const char *line);
extern Jsonb *amaze_parse_json(const char *text);
extern char *amaze_member(Jsonb *event, const char *key);
extern char *amaze_required_member(Jsonb *event, const char *key);
extern List *amaze_strings(Jsonb *event, const char *key);
extern List *amaze_objects(Jsonb *event, const char *key);
extern void amaze_receive(AmazeEvents *events, const char *bytes, Size length);
extern void amaze_raise_engine_error(AmazeEvents *events);

/* pljava.c */
extern bool amaze_try_pljava(const char *request, AmazeEvents *events);

/* statement.c */
extern char *amaze_run_statement(const char *line);

/* sidecar.c */
extern void amaze_run_sidecar(const char *request, AmazeEvents *events);

/* worker.c: the shared memory of one call is a job, then the queue from worker to caller */
#define AMAZE_QUEUE_SIZE 65536

typedef struct AmazeJob
{
	char		java[MAXPGPATH];
	char		jar[MAXPGPATH];
	int			max_memory_mb;
	bool		builds;			/* whether the call may change indexes */
	int			start_errno;	/* why the JVM could not be started, or 0 */
	int			wait_status;	/* how it ended, or -1 if the worker stopped first */
	Size		request_length;
	char		request[FLEXIBLE_ARRAY_MEMBER];
} AmazeJob;

#define AMAZE_QUEUE_OFFSET(request_length) MAXALIGN(offsetof(AmazeJob, request) + (request_length))
#define AMAZE_QUEUE(job) ((shm_mq *) ((char *) (job) + AMAZE_QUEUE_OFFSET((job)->request_length)))

extern PGDLLEXPORT void amaze_worker_main(Datum segment_handle);
extern void amaze_begin_worker(void);
extern int	amaze_run_unattended(AmazeJob *job, char *argument, bool (*goes_on) (void), void (*hear) (char *text));

/* watcher.c */
extern PGDLLEXPORT void amaze_watcher_main(Datum slot_number);

/* saved_job.c */
extern void amaze_save_job(Datum segment_handle, const AmazeJob *job);
extern void amaze_remove_saved_job(Datum segment_handle);
extern AmazeJob *amaze_take_saved_job(Datum segment_handle);

#endif
