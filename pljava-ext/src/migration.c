/*
 * The part of the event triggers that SQL cannot do: to read what a command is about to change, and to
 * make an index invalid. sql/event-triggers.sql decides which of amaze's indexes must go.
 *
 * The trigger fires before the server has checked the user's rights. So each object is looked up, locked
 * and checked here just as its command will do it, and an error is the one that the command would raise.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "amaze.h"
#include "catalog/index.h"
#include "catalog/namespace.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_am.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "commands/event_trigger.h"
#include "commands/tablecmds.h"
#include "compat.h"
#include "miscadmin.h"
#include "parser/parse_type.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#define UNLIMITED (-1)

/* A function in the schema amaze that a superuser owns. The user needs no rights on either. */
static Oid
own_function(const char *name, int arguments)
{
	Oid			schema = get_namespace_oid("amaze", true);
	CatCList   *functions = SearchSysCacheList1(PROCNAMEARGSNSP, CStringGetDatum(name));
	Oid			found = InvalidOid;

	for (int i = 0; i < functions->n_members; i++)
	{
		Form_pg_proc function = (Form_pg_proc) GETSTRUCT(&functions->members[i]->tuple);

		if (function->pronamespace == schema && function->pronargs == arguments &&
			superuser_arg(function->proowner))
			found = function->oid;
	}
	ReleaseSysCacheList(functions);
	return found;
}

/* The most bytes of a value. */
static int32
maximum_size(Oid type, int32 modifier)
{
	return get_typlen(type) > 0 ? get_typlen(type) : type_maximum_size(type, modifier);
}

static bool
is_text(Oid type)
{
	return type == TEXTOID || type == VARCHAROID;
}

static Datum
methods_for(Oid type)
{
	Oid			methods[] = {BTREE_AM_OID, HASH_AM_OID, GIN_AM_OID, GIST_AM_OID, SPGIST_AM_OID, BRIN_AM_OID};
	int			count = 0;

	for (int i = 0; i < lengthof(methods); i++)
		if (OidIsValid(GetDefaultOpClass(type, methods[i])))
			methods[count++] = methods[i];
	return PointerGetDatum(buildoidvector(methods, count));
}

static void
before_type_change(Oid table, AlterTableCmd *command)
{
	ColumnDef  *definition = castNode(ColumnDef, command->def);
	AttrNumber	column = get_attnum(table, command->name);
	Oid			function = own_function("before_type_change", 5);
	Oid			old_type, new_type, collation;
	int32		old_modifier, new_modifier, old_size, new_size;
	int64		growth;
	bool		alike, arrays;
	NameData	name;

	if (column <= 0 || !OidIsValid(function))
		return;
	get_atttypetypmodcoll(table, column, &old_type, &old_modifier, &collation);
	typenameTypeIdAndMod(NULL, definition->typeName, &new_type, &new_modifier);
	old_type = getBaseTypeAndTypmod(old_type, &old_modifier);
	new_type = getBaseTypeAndTypmod(new_type, &new_modifier);
	/* From one array type to another, what counts is the element, which GIN stores. */
	arrays = type_is_array(old_type) && type_is_array(new_type);
	old_size = maximum_size(arrays ? get_element_type(old_type) : old_type, old_modifier);
	new_size = maximum_size(arrays ? get_element_type(new_type) : new_type, new_modifier);

	alike = definition->collClause == NULL && (old_type == new_type || (is_text(old_type) && is_text(new_type)));
	if (old_size == UNLIMITED)
		growth = alike ? 0 : new_size;
	else
		growth = new_size == UNLIMITED ? UNLIMITED : Max(0, new_size - old_size);
	namestrcpy(&name, command->name);
	OidFunctionCall5(function, ObjectIdGetDatum(table), NameGetDatum(&name), BoolGetDatum(alike),
					 Int64GetDatum(growth), methods_for(new_type));
}

static void
before_alter_table(AlterTableStmt *statement)
{
	Oid			table = InvalidOid;
	ListCell   *cell;

	foreach(cell, statement->cmds)
	{
		AlterTableCmd *command = lfirst_node(AlterTableCmd, cell);

		if (command->subtype != AT_AlterColumnType)
			continue;
		if (!OidIsValid(table))
			table = AlterTableLookupRelation(statement, AccessExclusiveLock);
		if (OidIsValid(table))
			before_type_change(table, command);
	}
}

static void
before_drop(DropStmt *statement)
{
	Oid			function = own_function("before_drop", 2);
	ListCell   *cell;

	if (statement->behavior == DROP_CASCADE || !OidIsValid(function))
		return;
	foreach(cell, statement->objects)
	{
		Relation	relation = NULL;
		ObjectAddress object = get_object_address(statement->removeType, lfirst(cell), &relation,
												  AccessExclusiveLock, statement->missing_ok);
		Oid			schema;

		if (!OidIsValid(object.objectId))
			continue;
		schema = get_object_namespace(&object);
		if (!OidIsValid(schema) || !owns_schema(schema))
			check_object_ownership(GetUserId(), statement->removeType, object, lfirst(cell), relation);
		OidFunctionCall2(function, ObjectIdGetDatum(object.classId), ObjectIdGetDatum(object.objectId));
	}
}

PG_FUNCTION_INFO_V1(amaze_before_ddl);

/* The trigger's list of tags leaves only drops of objects that are no relations. */
Datum
amaze_before_ddl(PG_FUNCTION_ARGS)
{
	Node	   *statement;

	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		elog(ERROR, "amaze.before_ddl() must be fired by an event trigger");
	statement = ((EventTriggerData *) fcinfo->context)->parsetree;
	if (IsA(statement, AlterTableStmt))
		before_alter_table((AlterTableStmt *) statement);
	else if (IsA(statement, DropStmt))
		before_drop((DropStmt *) statement);
	PG_RETURN_NULL();
}

PG_FUNCTION_INFO_V1(amaze_invalidate_index);

/* The first step of DROP INDEX CONCURRENTLY: writes still maintain the index, and no new plan reads it. */
Datum
amaze_invalidate_index(PG_FUNCTION_ARGS)
{
	Oid			index = PG_GETARG_OID(0);
	Oid			table = IndexGetRelation(index, false);

	LockRelationOid(table, AccessShareLock);
	index_set_state_flags(index, INDEX_DROP_CLEAR_VALID);
	CacheInvalidateRelcacheByRelid(table);
	PG_RETURN_VOID();
}
