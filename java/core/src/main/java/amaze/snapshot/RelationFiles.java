package amaze.snapshot;

import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.plan.Plan;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;

/**
 * The planner takes a relation's size from its files and not from pg_class. So the files of the
 * empty tables are made as long as production's, with holes that read as unused pages.
 */
final class RelationFiles {
  /** With pages of 8 kB that is 128 TB, in as many thousand files. */
  private static final long MOST_BLOCKS = 1L << 34;

  private static final String IS_TABLE =
      "(SELECT relkind <> 'i' FROM pg_class c WHERE c.oid = grown.oid)";

  private final Session loader;
  private final Database database;
  private final OwnerRole owner;

  RelationFiles(Session loader, OwnerRole owner) {
    this.loader = loader;
    this.database = loader.database();
    this.owner = owner;
  }

  /** The sandbox is for the share of rows in a partial index that the snapshot lacks. */
  void grow(Supplier<Sandbox> sandbox) {
    List<Row> files = database.query(ScratchDatabase.sql("files.sql"));
    if (files.stream().mapToDouble(file -> file.number("blocks")).sum() > MOST_BLOCKS
        || files.stream().anyMatch(file -> file.integer("blocks") >= 0xFFFF_FFFFL)) {
      throw SnapshotFile.damaged("the snapshot", "its tables are too large");
    }
    // The server has read no page of a new file, and so will read the ones that are written here.
    owner.run(
        files.stream()
            .filter(file -> file.isTrue("is_btree"))
            .map(file -> "REINDEX INDEX " + file.text("name"))
            .toList(),
        ExecutionRole.SAFE_PATH);
    extend(files.stream().filter(file -> file.optional("rows").isEmpty()).toList());
    List<Row> added = files.stream().filter(file -> file.optional("rows").isPresent()).toList();
    if (!added.isEmpty()) {
      Sandbox planner = sandbox.get();
      extend(added.stream().map(index -> estimated(index, planner)).toList());
    }
  }

  /** Otherwise whatever reads or rewrites a table would take as long as on production. */
  void shrinkTables() {
    resize("blocks_before", IS_TABLE);
    database.command(
        "WITH shrunk AS (DELETE FROM amaze_snapshot.grown WHERE "
            + IS_TABLE
            + " RETURNING oid)"
            + " UPDATE pg_class SET relpages = relpages WHERE oid IN (SELECT oid FROM shrunk)");
  }

  private void extend(List<Row> files) {
    for (Row file : files) {
      long blocks = file.integer("blocks");
      if (file.isTrue("is_btree") && file.optional("entry").isPresent()) {
        writeTree(
            file.text("oid"), EmptyBtree.height(blocks, file.number("entry"), loader.blockSize()));
      }
      database.change(
          "INSERT INTO amaze_snapshot.grown SELECT oid, pg_relation_filepath(oid), ?::bigint,"
              + " greatest(?::bigint, pg_relation_size(oid) / current_setting('block_size')::bigint) FROM pg_class WHERE oid = ?::oid",
          file.text("blocks_before"),
          blocks,
          file.text("oid"));
    }
    resize(
        "grown.blocks",
        "pg_relation_size(oid) < grown.blocks * current_setting('block_size')::bigint");
    database.command(ScratchDatabase.sql("sizes.sql"));
  }

  private Row estimated(Row index, Sandbox sandbox) {
    String explain = "EXPLAIN (FORMAT JSON) SELECT FROM ONLY " + index.text("indexed") + " WHERE ";
    double all = index.number("rows");
    double rows =
        index
            .optional("predicate")
            .flatMap(
                test ->
                    AmazeException.attempt(
                        () ->
                            Plan.parse(sandbox.text(ExecutionRole.of(owner.name()), explain + test))
                                .rows()))
            .orElse(all);
    long blocks = 2 + Math.round((index.number("blocks") - 2) * Math.min(1, rows / all));
    database.change(
        "UPDATE pg_class SET relpages = ?::integer, reltuples = ?::real WHERE oid = ?::oid",
        Math.min(blocks, Integer.MAX_VALUE),
        rows,
        index.text("oid"));
    return index.with("blocks", blocks);
  }

  private void writeTree(String index, int height) {
    if (height > 0) {
      String metapage =
          database
              .row(
                  "SELECT encode(pg_read_binary_file(pg_relation_filepath(?::oid), 0, ?::bigint), 'hex') AS page",
                  index,
                  loader.blockSize())
              .text("page");
      String file =
          HexFormat.of().formatHex(EmptyBtree.file(HexFormat.of().parseHex(metapage), height));
      // A large object is the one way to write bytes to a file. It has the index's OID, by which a
      // later run finds it.
      database.change("SELECT lo_from_bytea(?::oid, decode(?, 'hex'))", index, file);
      database.change(
          "SELECT lo_export(oid, pg_relation_filepath(oid)), lo_unlink(oid) FROM (SELECT ?::oid) AS index",
          index);
    }
  }

  private void resize(String length, String chosen) {
    try {
      database.command(
          ScratchDatabase.sql("resize.sql").replace(":length", length).replace(":chosen", chosen));
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      throw new AmazeException(
          SqlState.MISSING_PREREQUISITE,
          "the scratch server cannot give its tables production's sizes: " + failure.message(),
          "It needs a shell, dd and a file system with sparse files, as PostgreSQL's own container image has.");
    }
  }
}
