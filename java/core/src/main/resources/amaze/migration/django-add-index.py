class AddIndexOnce(AddIndexConcurrently):
    """Keeps the index that an interrupted run has finished."""

    def database_forwards(self, app_label, schema_editor, from_state, to_state):
        with schema_editor.connection.cursor() as cursor:
            cursor.execute("SELECT to_regclass(%s) IS NULL", [self.index.name])
            (missing,) = cursor.fetchone()
        if missing or schema_editor.collect_sql:
            super().database_forwards(app_label, schema_editor, from_state, to_state)
