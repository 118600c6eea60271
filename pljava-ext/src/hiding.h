/*
 * Hides built indexes from the planner. Writes still maintain them.
 *
 *   hiding_rules.c  each backend's copy of the table amaze.hidings, and the trigger that keeps it current
 *   fingerprint.c   the hash by which a rule knows its statement
 *   watcher.c       the background worker that shows an index on probation again
 *   hiding.c        the planner hook, and the settings with which one session departs from that table
 */
#ifndef AMAZE_HIDING_H
#define AMAZE_HIDING_H

#include "nodes/parsenodes.h"

/* One row of amaze.hidings. */
typedef struct HidingRule
{
	Oid			table;			/* as it was recorded */
	Oid			named_table;	/* the table that has the recorded name, which differs after a restore */
	bool		partitioned;
	bool		from_everybody;
	uint64		query_id;
	uint64		fingerprint;
	uint64		comment_hash;
	NameData	work_name;
} HidingRule;

typedef struct HidingRules
{
	int			count;
	bool		has_probation;	/* some rule hides an index that a redesign is to drop */
	bool		outdated;		/* the table has changed, and has not been read since */
	HidingRule *rules;
} HidingRules;

/* Starts the watcher of this database's probation, unless one runs or has just failed. */
extern void amaze_ensure_watcher(void);
extern void amaze_install_watcher(void);

extern void amaze_watch_hiding_rules(void);

/* There are none unless the library is preloaded. */
extern HidingRules amaze_hiding_rules(void);
extern uint64 amaze_comment_hash(const char *comment, int length);

/* Of a query that the planner has not changed yet. 0 if it consists of values alone. */
extern uint64 amaze_fingerprint(Query *query);

#endif
