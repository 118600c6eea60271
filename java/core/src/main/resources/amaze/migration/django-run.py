def run(*statements):
    """The rows of a query among them are statements too."""

    def code(apps, schema_editor):
        with schema_editor.connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
                for (found,) in cursor.fetchall() if cursor.description else []:
                    cursor.execute(found)

    return code
