/*
 * A priority sample of each statement's calls (Duffield, Lund and Thorup, 2007). A call's priority is its time
 * divided by a random share. A reservoir keeps the highest priorities, and its threshold is the highest that it
 * has refused. So slow calls are favoured, the first calls always get in, and a kept call stands for
 * max(1, threshold / time) calls without bias. Times are multiplied by a factor that doubles each day (forward
 * decay: Cormode et al., 2009), so the sample follows the application. All of these are held as logarithms.
 *
 * Nobody waits here. A writer that finds a reservoir busy drops its call, and a reader copies again.
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "common/hashfn.h"
#include "compat.h"
#include "miscadmin.h"
#include "sampler.h"
#include "storage/ipc.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
#include "utils/guc.h"

/* A statement has its reservoir among this many, which its hash picks. */
#define WAYS 16
#define MOST_TRIES 1000
#define GROWTH (M_LN2 / HALF_LIFE)
#define LEAST_MILLISECONDS 0.001

static int	wanted_statements = 1024;
static int	count = 0;
static pg_atomic_uint64 *tags;	/* the hash of each reservoir's statement, or 0 */
static char *reservoirs;

static shmem_startup_hook_type next_startup;

static Reservoir *
reservoir_at(int number)
{
	return (Reservoir *) (reservoirs + (Size) number * RESERVOIR_BYTES);
}

static double
read_double(pg_atomic_uint64 *shared)
{
	uint64		bits = pg_atomic_read_u64(shared);
	double		value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

static void
write_double(pg_atomic_uint64 *shared, double value)
{
	uint64		bits;

	memcpy(&bits, &value, sizeof(bits));
	pg_atomic_write_u64(shared, bits);
}

static bool
begin_write(Reservoir *reservoir)
{
	uint32		even = pg_atomic_read_u32(&reservoir->version) & ~1U;

	return pg_atomic_compare_exchange_u32(&reservoir->version, &even, even + 1);
}

static void
end_write(Reservoir *reservoir)
{
	pg_atomic_fetch_add_u32(&reservoir->version, 1);
}

static uint64
tag_of(const StatementKey *key)
{
	uint64		others = hash_combine64(murmurhash32(key->database), murmurhash32(key->role) + key->path_hash);

	return hash_combine64(key->query_id, others) | 1;
}

static int
first_way(uint64 tag)
{
	return murmurhash32((uint32) (tag >> 32) ^ (uint32) tag) % (uint32) (count / WAYS) * WAYS;
}

static int
find(uint64 tag)
{
	int			first = first_way(tag);

	for (int number = first; number < first + WAYS; number++)
		if (pg_atomic_read_u64(&tags[number]) == tag)
			return number;
	return -1;
}

/* A free one, or else that of the statement which has taken the least share of the time since it came. */
static int
least_needed(uint64 tag, TimestampTz now)
{
	int			first = first_way(tag);
	int			least = first;
	double		least_share = DBL_MAX;

	for (int number = first; number < first + WAYS; number++)
	{
		Reservoir  *reservoir = reservoir_at(number);
		double		share;

		if (pg_atomic_read_u64(&tags[number]) == 0)
			return number;
		share = read_double(&reservoir->log_total) - log(USECS_PER_SEC + Max(0, Min(HALF_LIFE, now - reservoir->since)));
		if (share < least_share)
		{
			least = number;
			least_share = share;
		}
	}
	return least;
}

static void
clear_totals(CallTotals *totals)
{
	pg_atomic_write_u64(&totals->calls, 0);
	pg_atomic_write_u64(&totals->nanoseconds, 0);
	pg_atomic_write_u64(&totals->rows, 0);
	pg_atomic_write_u64(&totals->blocks, 0);
}

static void
start(Reservoir *reservoir, const StatementKey *key, Call *first)
{
	write_double(&reservoir->threshold, -DBL_MAX);
	clear_totals(&reservoir->nested);
	clear_totals(&reservoir->canceled);
	reservoir->key = *key;
	reservoir->since = first->started;
	reservoir->call_bytes = reservoir->call_count = 0;
	reservoir->first_length = first->text_length;
	memcpy(FIRST_TEXT(reservoir), CALL_TEXT(first), first->text_length);
}

/* Most of a long text is its select list, or all of it if the values are bound. */
static void
leave_out_shared_start(Call *call, Reservoir *reservoir)
{
	char	   *text = CALL_TEXT(call);
	uint32		shared = 0;

	while (shared < Min(call->text_length, reservoir->first_length) && text[shared] == FIRST_TEXT(reservoir)[shared])
		shared++;
	call->shared_length = shared;
	call->text_length -= shared;
	memmove(text, text + shared, call->text_length);
}

static void
remove_call(Reservoir *reservoir, Call *call)
{
	Size		bytes = CALL_BYTES(call);
	char	   *next = (char *) call + bytes;

	memmove(call, next, (char *) FIRST_CALL(reservoir) + reservoir->call_bytes - next);
	reservoir->call_bytes -= bytes;
	reservoir->call_count--;
}

static void
keep_highest(Reservoir *reservoir, Call *call)
{
	Size		room = (char *) reservoir + RESERVOIR_BYTES - (char *) FIRST_CALL(reservoir);

	while (reservoir->call_count == MOST_CALLS || reservoir->call_bytes + CALL_BYTES(call) > room)
	{
		Call	   *lowest = call;

		foreach_call(kept, reservoir)
			if (kept->priority < lowest->priority)
				lowest = kept;
		write_double(&reservoir->threshold, lowest->priority);
		if (lowest == call)
			return;
		remove_call(reservoir, lowest);
	}
	memcpy((char *) FIRST_CALL(reservoir) + reservoir->call_bytes, call, CALL_BYTES(call));
	reservoir->call_bytes += CALL_BYTES(call);
	reservoir->call_count++;
}

static void
add_up(Reservoir *reservoir, TimestampTz now)
{
	double		threshold = amaze_threshold(reservoir);
	double		unit = amaze_log_weight(1, now);
	double		total = LEAST_MILLISECONDS;

	foreach_call(call, reservoir)
		total += exp(Max(call->log_weight, threshold) - unit);
	write_double(&reservoir->log_total, unit + log(total));
}

double
amaze_log_weight(double milliseconds, TimestampTz started)
{
	return log(Max(milliseconds, LEAST_MILLISECONDS)) + GROWTH * (double) started;
}

Reservoir *
amaze_find_reservoir(const StatementKey *key)
{
	int			number = find(tag_of(key));

	return number < 0 ? NULL : reservoir_at(number);
}

double
amaze_threshold(Reservoir *reservoir)
{
	return read_double(&reservoir->threshold);
}

/* Most calls are refused by the binary exponent of their priority, which spares them a logarithm. */
bool
amaze_may_keep(Reservoir *reservoir, const Call *call, double share)
{
	double		priority = Max(call->milliseconds, LEAST_MILLISECONDS) / share;
	double		needed = amaze_threshold(reservoir) - GROWTH * (double) call->started;
	uint64		bits;

	memcpy(&bits, &priority, sizeof(bits));
	return M_LN2 * ((int) (bits >> (DBL_MANT_DIG - 1)) + DBL_MIN_EXP - 1) > needed && log(priority) > needed;
}

/* Gives the statement's reservoir, or NULL if it was busy. */
Reservoir *
amaze_add_call(const StatementKey *key, Call *call)
{
	uint64		tag = tag_of(key);
	int			number = find(tag);
	Reservoir  *reservoir;

	if (number < 0)
		number = least_needed(tag, call->started);
	reservoir = reservoir_at(number);
	if (!begin_write(reservoir))
		return NULL;
	if (pg_atomic_read_u64(&tags[number]) != tag)
	{
		start(reservoir, key, call);
		pg_atomic_write_u64(&tags[number], tag);
	}
	if (call->priority > amaze_threshold(reservoir))
	{
		leave_out_shared_start(call, reservoir);
		keep_highest(reservoir, call);
		add_up(reservoir, call->started);
	}
	end_write(reservoir);
	return reservoir;
}

/* In a pattern, 0 stands for any. */
static bool
matches(int number, const StatementKey *pattern)
{
	StatementKey *key = &reservoir_at(number)->key;

	return pg_atomic_read_u64(&tags[number]) != 0 &&
		(pattern->query_id == 0 || pattern->query_id == key->query_id) &&
		(pattern->database == InvalidOid || pattern->database == key->database) &&
		(pattern->role == InvalidOid || pattern->role == key->role);
}

/* Into RESERVOIR_BYTES of the reader's own memory, if it matches. */
bool
amaze_copy_reservoir(int number, const StatementKey *pattern, Reservoir *copy)
{
	Reservoir  *reservoir = reservoir_at(number);

	for (int try = 0; try < MOST_TRIES; try++)
	{
		uint32		version = pg_atomic_read_u32(&reservoir->version);

		pg_read_barrier();
		if (!matches(number, pattern))
			return false;
		memcpy(copy, reservoir, RESERVOIR_BYTES);
		pg_read_barrier();
		if (version % 2 == 0 && version == pg_atomic_read_u32(&reservoir->version))
			return true;
		pg_usleep(100);
	}
	return false;
}

void
amaze_discard_reservoirs(const StatementKey *pattern)
{
	for (int number = 0; number < count; number++)
		for (int try = 0; try < MOST_TRIES && matches(number, pattern); try++)
		{
			Reservoir  *reservoir = reservoir_at(number);

			if (!begin_write(reservoir))
			{
				pg_usleep(100);
				continue;
			}
			pg_atomic_write_u64(&tags[number], 0);
			memset(FIRST_TEXT(reservoir), 0, RESERVOIR_BYTES - MAXALIGN(sizeof(Reservoir)));
			end_write(reservoir);
		}
}

int
amaze_reservoir_count(void)
{
	return count;
}

static Size
shared_bytes(void)
{
	return mul_size(TYPEALIGN(WAYS, wanted_statements), sizeof(pg_atomic_uint64) + RESERVOIR_BYTES);
}

static void
initialise_totals(CallTotals *totals)
{
	pg_atomic_init_u64(&totals->calls, 0);
	pg_atomic_init_u64(&totals->nanoseconds, 0);
	pg_atomic_init_u64(&totals->rows, 0);
	pg_atomic_init_u64(&totals->blocks, 0);
}

static void
attach(void)
{
	bool		found;

	if (next_startup)
		next_startup();
	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	count = TYPEALIGN(WAYS, wanted_statements);
	tags = ShmemInitStruct("amaze samples", shared_bytes(), &found);
	reservoirs = (char *) (tags + count);
	for (int number = 0; number < count && !found; number++)
	{
		Reservoir  *reservoir = reservoir_at(number);

		pg_atomic_init_u64(&tags[number], 0);
		pg_atomic_init_u32(&reservoir->version, 0);
		pg_atomic_init_u64(&reservoir->threshold, 0);
		pg_atomic_init_u64(&reservoir->log_total, 0);
		initialise_totals(&reservoir->nested);
		initialise_totals(&reservoir->canceled);
	}
	LWLockRelease(AddinShmemInitLock);
}

#if HAS_SHMEM_REQUEST_HOOK
static shmem_request_hook_type next_request;

static void
request(void)
{
	if (next_request)
		next_request();
	RequestAddinShmemSpace(shared_bytes());
}
#endif

void
amaze_request_reservoirs(void)
{
	DefineCustomIntVariable("amaze.max_statements", "How many statements can have sampled calls. Each takes 32kB.",
							NULL, &wanted_statements, 1024, WAYS, 100000, PGC_POSTMASTER, 0, NULL, NULL, NULL);
#if HAS_SHMEM_REQUEST_HOOK
	next_request = shmem_request_hook;
	shmem_request_hook = request;
#else
	RequestAddinShmemSpace(shared_bytes());
#endif
	next_startup = shmem_startup_hook;
	shmem_startup_hook = attach;
}
