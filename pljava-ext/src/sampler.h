/*
 * Samples of the application's calls, in shared memory. They exist only if the library is preloaded.
 *
 *   sampler.c        times each call, and decides whether to keep it
 *   call_record.c    copies its text and values
 *   variables.c      remembers where a function's statement names variables
 *   reservoir.c      holds the calls of each statement
 *   sample_reset.c   discards them when pg_stat_statements is reset
 *   sample_output.c  gives them to the engine
 *
 * All but the last run in the application's backends. There they allocate nothing, wait for nothing, and raise
 * no error. Values are copied as bytes, and only the reader calls an output function.
 */
#ifndef AMAZE_SAMPLER_H
#define AMAZE_SAMPLER_H

#include "datatype/timestamp.h"
#include "executor/execdesc.h"
#include "port/atomics.h"

/* In bytes. A call with a longer text or path is not sampled, and a value that does not fit is left out. */
#define MOST_TEXT (12 * 1024)
#define MOST_PATH 1024
#define MOST_VALUE 2048
#define MOST_VALUES 4096

#define MOST_VARIABLES 32
#define MOST_RELATIONS 4
#define MOST_CALLS 32
#define RESERVOIR_BYTES (32 * 1024)

/* A call counts half as much as one of the next day. */
#define HALF_LIFE USECS_PER_DAY

typedef struct StatementKey
{
	uint64		query_id;
	Oid			database;
	Oid			role;
	uint32		path_hash;		/* 0 where the query identifier tells the schemas apart */
} StatementKey;

/* Where a parameter is written as a name, in bytes from the statement's start. */
typedef struct Variable
{
	uint16		offset;
	uint16		number;
} Variable;

/* Its bytes follow, and then padding. */
typedef struct BoundValue
{
	Oid			type;
	uint16		number;
	int16		length;			/* -1 for NULL */
} BoundValue;

/* Its values follow, then its variables, its search_path and its text. */
typedef struct Call
{
	double		log_weight;		/* of its time, which grows with the time of day */
	double		priority;		/* the same, less the logarithm of a random share */
	TimestampTz started;
	double		milliseconds;
	uint64		rows;
	uint64		blocks;
	uint64		parent;			/* the query identifier of the statement that it ran inside, or 0 */
	TransactionId horizon;		/* an index that a later transaction has built is not in its plan */
	Oid			relations[MOST_RELATIONS];
	uint16		value_bytes;
	uint16		variable_count;
	uint16		path_length;
	uint16		shared_length;	/* the start of its text is that of the reservoir's first */
	uint16		text_length;	/* without that start */
	bool		generic;
	bool		canceled;
} Call;

#define CALL_VALUES(call) ((char *) (call) + MAXALIGN(sizeof(Call)))
#define CALL_VARIABLES(call) ((Variable *) (CALL_VALUES(call) + (call)->value_bytes))
#define CALL_PATH(call) ((char *) (CALL_VARIABLES(call) + (call)->variable_count))
#define CALL_TEXT(call) (CALL_PATH(call) + (call)->path_length)
#define CALL_BYTES(call) MAXALIGN(CALL_TEXT(call) + (call)->text_length - (char *) (call))
#define MOST_CALL_BYTES \
	MAXALIGN(MAXALIGN(sizeof(Call)) + MOST_VALUES + MOST_VARIABLES * sizeof(Variable) + MOST_PATH + MOST_TEXT)
#define VALUE_BYTES(value) (sizeof(BoundValue) + MAXALIGN(Max(0, (value)->length)))

/* Exact sums of the calls that pg_stat_statements may not record. */
typedef struct CallTotals
{
	pg_atomic_uint64 calls;
	pg_atomic_uint64 nanoseconds;
	pg_atomic_uint64 rows;
	pg_atomic_uint64 blocks;
} CallTotals;

/* The text of its first call follows, and then its calls. */
typedef struct Reservoir
{
	pg_atomic_uint32 version;	/* odd while somebody writes */
	pg_atomic_uint64 threshold; /* a double: the highest priority that it has refused */
	pg_atomic_uint64 log_total; /* a double: of the weight of all calls so far */
	CallTotals	nested;
	CallTotals	canceled;
	StatementKey key;
	TimestampTz since;
	uint32		first_length;
	uint32		call_bytes;
	uint32		call_count;
} Reservoir;

#define FIRST_TEXT(reservoir) ((char *) (reservoir) + MAXALIGN(sizeof(Reservoir)))
#define FIRST_CALL(reservoir) ((Call *) (FIRST_TEXT(reservoir) + MAXALIGN((reservoir)->first_length)))
#define foreach_call(call, reservoir) \
	for (Call *call = FIRST_CALL(reservoir); \
		 (char *) call < (char *) FIRST_CALL(reservoir) + (reservoir)->call_bytes; \
		 call = (Call *) ((char *) call + CALL_BYTES(call)))

/* reservoir.c. The count is 0 unless the library is preloaded. */
extern int	amaze_reservoir_count(void);
extern void amaze_request_reservoirs(void);
extern double amaze_log_weight(double milliseconds, TimestampTz started);
extern Reservoir *amaze_find_reservoir(const StatementKey *key);
extern double amaze_threshold(Reservoir *reservoir);
extern bool amaze_may_keep(Reservoir *reservoir, const Call *call, double share);
extern Reservoir *amaze_add_call(const StatementKey *key, Call *call);
extern bool amaze_copy_reservoir(int number, const StatementKey *pattern, Reservoir *copy);
extern void amaze_discard_reservoirs(const StatementKey *pattern);

/* call_record.c */
extern bool amaze_statement_text(const char *source, int location, int length, const char **text, int *text_length);
extern Call *amaze_record_call(QueryDesc *query, const Call *figures);

/* variables.c */
extern void amaze_watch_variables(void);
extern int	amaze_copy_variables(uint64 query_id, const char *text, int length, Variable *variables);

/* sample_reset.c */
extern void amaze_watch_resets(void);

#endif
