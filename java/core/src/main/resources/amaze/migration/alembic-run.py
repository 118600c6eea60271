def run_each(query):
    """Runs the statements that a query returns. Offline, psql does that."""
    if op.get_context().as_sql:
        op.get_context().impl.static_output(query + " \\gexec")
        return
    for (statement,) in op.get_bind().execute(sa.text(query.replace(":", "\\:"))).fetchall():
        op.execute(statement.replace(":", "\\:"))
