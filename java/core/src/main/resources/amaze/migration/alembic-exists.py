def exists(index, if_offline):
    if op.get_context().as_sql:
        return if_offline
    query = sa.text("SELECT to_regclass(:index) IS NOT NULL")
    return op.get_bind().execute(query, {"index": index}).scalar()
