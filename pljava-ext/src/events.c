/*
 * The engine's events, one JSON object a line, turned into notices, rows and errors.
 * Every member of an event is a string or null.
 */
#include "postgres.h"

#include "amaze.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#define EVENT_START "{\"event\":"
#define MAX_DIAGNOSTICS 400

Jsonb *
amaze_parse_json(const char *text)
{
	Jsonb	   *json = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(text)));

	if (!JB_ROOT_IS_OBJECT(json))
		elog(ERROR, "amaze expects a JSON object");
	return json;
}

Jsonb *
amaze_parse_event(const char *line)
{
	return amaze_parse_json(pg_any_to_server(line, strlen(line), PG_UTF8));
}

char *
amaze_member(Jsonb *event, const char *key)
{
	JsonbValue *value = getKeyJsonValueFromContainer(&event->root, key, strlen(key), NULL);

	if (value == NULL || value->type != jbvString)
		return NULL;
	return pnstrdup(value->val.string.val, value->val.string.len);
}

char *
amaze_required_member(Jsonb *event, const char *key)
{
	char	   *value = amaze_member(event, key);

	if (value == NULL)
		elog(ERROR, "amaze expects the member \"%s\"", key);
	return value;
}

static List *
elements(Jsonb *event, const char *key)
{
	JsonbValue *array = getKeyJsonValueFromContainer(&event->root, key, strlen(key), NULL);
	JsonbValue *element;
	List	   *all = NIL;

	while (array != NULL && array->type == jbvBinary &&
		   (element = getIthJsonbValueFromContainer(array->val.binary.data, list_length(all))) != NULL)
		all = lappend(all, element);
	return all;
}

/* The elements of an array. One that is no string is NULL. */
List *
amaze_strings(Jsonb *event, const char *key)
{
	List	   *all = elements(event, key);
	ListCell   *cell;

	foreach(cell, all)
	{
		JsonbValue *element = lfirst(cell);

		lfirst(cell) = element->type == jbvString ? pnstrdup(element->val.string.val, element->val.string.len) : NULL;
	}
	return all;
}

/* Those elements of an array that are objects. */
List *
amaze_objects(Jsonb *event, const char *key)
{
	List	   *objects = NIL;
	ListCell   *cell;

	foreach(cell, elements(event, key))
	{
		JsonbValue *element = lfirst(cell);

		if (element->type == jbvBinary && JsonContainerIsObject(element->val.binary.data))
			objects = lappend(objects, JsonbValueToJsonb(element));
	}
	return objects;
}

static void
report(int level, Jsonb *event)
{
	char	   *state = amaze_member(event, "sqlstate");
	char	   *message = amaze_member(event, "message");
	char	   *hint = amaze_member(event, "hint");

	ereport(level,
			(state != NULL && strlen(state) == 5
			 ? errcode(MAKE_SQLSTATE(state[0], state[1], state[2], state[3], state[4])) : 0,
			 errmsg_internal("%s", message != NULL ? message : ""),
			 hint != NULL ? errhint("%s", hint) : 0));
}

static void
store_row(AmazeEvents *events, Jsonb *event)
{
	TupleDesc	columns;
	char	  **values;

	if (events->rows == NULL)
	{
		char	   *html = amaze_member(event, ".html");

		appendStringInfoString(&events->page, html != NULL ? html : "");
		return;
	}
	columns = events->columns->tupdesc;
	values = palloc(columns->natts * sizeof(char *));
	for (int i = 0; i < columns->natts; i++)
		values[i] = amaze_member(event, psprintf(".%s", NameStr(TupleDescAttr(columns, i)->attname)));
	tuplestore_puttuple(events->rows, BuildTupleFromCStrings(events->columns, values));
}

/* Keeps the start of the JVM's own output, on one line and without stack frames. */
static void
keep_diagnostic(StringInfo kept, const char *line)
{
	if (*line == '\0' || strncmp(line, "\tat ", 4) == 0 || kept->len >= MAX_DIAGNOSTICS)
		return;
	if (kept->len > 0)
		appendStringInfoChar(kept, ' ');
	for (; *line != '\0' && kept->len < MAX_DIAGNOSTICS; line++)
		appendStringInfoChar(kept, *line >= ' ' && *line <= '~' ? *line : ' ');
}

static void
handle_line(AmazeEvents *events, const char *line)
{
	MemoryContext scratch;
	MemoryContext caller;
	Jsonb	   *event;
	const char *kind;

	if (strncmp(line, EVENT_START, strlen(EVENT_START)) != 0)
	{
		keep_diagnostic(&events->diagnostics, line);
		return;
	}

	scratch = AllocSetContextCreate(CurrentMemoryContext, "amaze event", ALLOCSET_SMALL_SIZES);
	caller = MemoryContextSwitchTo(scratch);
	event = amaze_parse_event(line);
	kind = amaze_member(event, "event");
	if (kind == NULL)
		elog(ERROR, "amaze's engine sent an event of no kind");
	else if (strcmp(kind, "notice") == 0)
		report(NOTICE, event);
	else if (strcmp(kind, "warning") == 0)
		report(WARNING, event);
	else if (strcmp(kind, "row") == 0)
		store_row(events, event);
	else if (strcmp(kind, "error") == 0)
		events->error = MemoryContextStrdup(caller, line);
	else if (strcmp(kind, "done") == 0)
		events->done = true;
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

void
amaze_receive(AmazeEvents *events, const char *bytes, Size length)
{
	const char *end = bytes + length;
	const char *newline;

	while ((newline = memchr(bytes, '\n', end - bytes)) != NULL)
	{
		appendBinaryStringInfo(&events->partial_line, bytes, newline - bytes);
		handle_line(events, events->partial_line.data);
		resetStringInfo(&events->partial_line);
		bytes = newline + 1;
	}
	appendBinaryStringInfo(&events->partial_line, bytes, end - bytes);
}

void
amaze_raise_engine_error(AmazeEvents *events)
{
	if (events->error != NULL)
		report(ERROR, amaze_parse_event(events->error));
}
