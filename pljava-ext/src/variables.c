/*
 * A statement inside a function names its parameters, as in "WHERE batch = p_batch". Only its parse tree shows
 * which name is which parameter, and a custom plan has lost that. So it is noted when the statement is parsed,
 * in a table of fixed size. A statement that has been pushed out of it is sampled without those values.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "sampler.h"

#define STATEMENTS 512
#define WAYS 4

typedef struct NamedVariables
{
	uint64		tag;
	int			start;			/* of the statement, in its function's source */
	int			length;
	int			count;
	Variable	variables[MOST_VARIABLES];
} NamedVariables;

static NamedVariables statements[STATEMENTS];
static post_parse_analyze_hook_type next_analyze;

static uint64
tag_of(uint64 query_id, const char *text, int length)
{
	return hash_bytes_extended((const unsigned char *) text, length, query_id);
}

static NamedVariables *
way(uint64 tag, uint32 number)
{
	return &statements[(tag + number % WAYS) % STATEMENTS];
}

static NamedVariables *
find(uint64 tag, uint64 wanted)
{
	for (int number = 0; number < WAYS; number++)
		if (way(tag, number)->tag == wanted)
			return way(tag, number);
	return NULL;
}

static bool
collect(Node *node, NamedVariables *found)
{
	if (node == NULL)
		return false;
	if (IsA(node, Param))
	{
		Param	   *parameter = (Param *) node;
		int			offset = parameter->location - found->start;

		if (parameter->paramkind == PARAM_EXTERN && offset >= 0 && offset < found->length &&
			parameter->paramid <= PG_UINT16_MAX)
			found->variables[found->count++] = (Variable) {offset, parameter->paramid};
		return found->count == MOST_VARIABLES;
	}
	return IsA(node, Query)
		? query_tree_walker((Query *) node, collect, found, 0) : expression_tree_walker(node, collect, found);
}

static void
note_variables(Query *query, const char *source)
{
	static uint32 replaced = 0;
	NamedVariables found = {.start = query->stmt_location};
	NamedVariables *entry;
	const char *text;

	if (!amaze_statement_text(source, query->stmt_location, query->stmt_len, &text, &found.length))
		return;
	collect((Node *) query, &found);
	found.tag = tag_of(query->queryId, text, found.length);
	entry = find(found.tag, found.tag);
	entry = entry != NULL ? entry : find(found.tag, 0);
	*(entry != NULL ? entry : way(found.tag, replaced++)) = found;
}

static void
after_analysis(ParseState *state, Query *query, JumbleState *jumble)
{
	if (next_analyze)
		next_analyze(state, query, jumble);
	/* Most of a function's statements are bare expressions, which read no table. */
	if (state->p_post_columnref_hook != NULL && query->utilityStmt == NULL && (query->rtable != NIL || query->hasSubLinks))
		note_variables(query, state->p_sourcetext);
}

/* Gives their number. */
int
amaze_copy_variables(uint64 query_id, const char *text, int length, Variable *variables)
{
	uint64		tag = tag_of(query_id, text, length);
	NamedVariables *entry = find(tag, tag);

	if (entry == NULL)
		return 0;
	memcpy(variables, entry->variables, entry->count * sizeof(Variable));
	return entry->count;
}

void
amaze_watch_variables(void)
{
	next_analyze = post_parse_analyze_hook;
	post_parse_analyze_hook = after_analysis;
}
