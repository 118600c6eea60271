package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import amaze.cli.connect.ConnectedSocketFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.database.postgresql.PostgreSQLConfigurationExtension;

/** An application's project with one migration so far, and the real tool that runs them. */
final class ToolProject {
  /** The properties amaze.python and amaze.ruby try other versions of the tools. */
  private static final String PYTHON = System.getProperty("amaze.python", "/usr/bin/python3");

  private static final String RUBY = System.getProperty("amaze.ruby", "ruby");

  static final String MODELS =
      """
      from django.contrib.postgres.indexes import *
      from django.db import models

      class Order(models.Model):
          parent = models.ForeignKey("self", models.CASCADE, null=True, db_index=False)
          placed = models.DateField(null=True)
          status = models.CharField(max_length=20, null=True)

          class Meta:
              indexes = [%s]
      """;

  private static final String MANAGE =
      """
      import os, sys, django
      from django.conf import settings
      from django.core.management import call_command
      sys.dont_write_bytecode = True
      settings.configure(
          INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.postgres", "shop"],
          DEFAULT_AUTO_FIELD="django.db.models.AutoField",
          DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": os.environ["PGDATABASE"]}})
      django.setup()
      for command in sys.argv[1:]:
          call_command(*command.split())
      """;

  private static final String ALEMBIC_ENVIRONMENT =
      """
      import sqlalchemy
      from alembic import context
      URL = "postgresql+psycopg2://"
      if context.is_offline_mode():
          context.configure(url=URL, literal_binds=True, dialect_opts={"paramstyle": "named"})
      else:
          context.configure(connection=sqlalchemy.create_engine(URL).connect())
      with context.begin_transaction():
          context.run_migrations()
      """;

  private static final String MIGRATE =
      """
      require "logger"
      require "active_record"
      ActiveRecord::Base.establish_connection(adapter: "postgresql")
      more = ActiveRecord::VERSION::MAJOR < 7 ? [ActiveRecord::SchemaMigration] : []
      ActiveRecord::MigrationContext.new(File.join(__dir__, "migrations"), *more).send(ARGV[0])
      """;

  private final Format tool;
  private final Path root;
  private final Client dba;

  /** Skips the test where the tool is not installed. */
  ToolProject(Format tool, Path root, Client dba) throws IOException {
    this.tool = tool;
    this.root = root;
    this.dba = dba;
    Files.createDirectories(folder());
    switch (tool) {
      case DJANGO -> {
        assumeInstalled(PYTHON, "-c", "import django, psycopg2");
        write("manage.py", MANAGE);
        write("shop/models.py", MODELS.formatted(""));
        write("shop/__init__.py", "");
        write("shop/migrations/__init__.py", "");
        manage("makemigrations shop", "migrate").text();
      }
      case ALEMBIC -> {
        assumeInstalled(PYTHON, "-c", "import alembic, psycopg2");
        write("alembic.ini", "[alembic]\nscript_location = %(here)s\n");
        write("env.py", ALEMBIC_ENVIRONMENT);
        write("versions/first.py", "revision: str = 'f1'\ndown_revision = None\n");
        dba.run("CREATE TABLE alembic_version (version_num varchar(32) PRIMARY KEY)");
        dba.run("INSERT INTO alembic_version VALUES ('f1')");
      }
      case RAILS -> {
        assumeInstalled(RUBY, "-e", "gem 'activerecord'; gem 'pg'");
        write("migrate.rb", MIGRATE);
        // It is later than the clock, as after a merge from another time zone.
        write("migrations/29990101000000_first.rb", "");
        dba.run("CREATE TABLE schema_migrations (version varchar PRIMARY KEY)");
        dba.run("INSERT INTO schema_migrations VALUES ('29990101000000')");
      }
      default -> {
        write("migrations/V4.9__first.sql", "SELECT 1;");
        up().text();
      }
    }
    if (tool != Format.DJANGO) {
      dba.run(
          "CREATE TABLE shop_order (id int PRIMARY KEY, parent_id int, placed date, status varchar(20))");
    }
  }

  Path folder() {
    return root.resolve(
        tool == Format.DJANGO
            ? "shop/migrations"
            : tool == Format.ALEMBIC ? "versions" : "migrations");
  }

  void write(String file, String text) throws IOException {
    Files.writeString(root.resolve(file), text);
  }

  Outcome up() {
    return switch (tool) {
      case DJANGO -> manage("migrate");
      case ALEMBIC -> alembic("upgrade", "head");
      case RAILS -> run(RUBY, root + "/migrate.rb", "migrate");
      default -> flyway();
    };
  }

  /**
   * Takes back the last migration. Flyway's free edition has no undo, so it runs that as a new one.
   */
  Outcome down() throws IOException {
    if (tool == Format.FLYWAY) {
      try (Stream<Path> files = Files.list(folder())) {
        for (Path file : files.toList()) {
          String name = file.getFileName().toString();
          Files.move(file, file.resolveSibling(name.replaceFirst("^U[\\d.]+", "V99")));
        }
      }
    }
    return switch (tool) {
      case DJANGO -> manage("migrate shop 0001");
      case ALEMBIC -> alembic("downgrade", "-1");
      case RAILS -> run(RUBY, root + "/migrate.rb", "rollback");
      default -> flyway();
    };
  }

  Outcome manage(String... commands) {
    return run(
        Stream.concat(Stream.of(PYTHON, root + "/manage.py"), Stream.of(commands))
            .toArray(String[]::new));
  }

  Outcome alembic(String... arguments) {
    Stream<String> program =
        Stream.of(
            PYTHON, "-c", "import alembic.config as c; c.main()", "-c", root + "/alembic.ini");
    return run(Stream.concat(program, Stream.of(arguments)).toArray(String[]::new));
  }

  /** Flyway's library, unlike its command, has nothing that sends telemetry. */
  private Outcome flyway() {
    Map<String, String> server = Cluster.shared().environment();
    String url =
        "jdbc:postgresql://localhost/%s?sslmode=disable&socketFactory=%s&socketFactoryArg=%s/.s.PGSQL.%s"
            .formatted(
                dba.database(),
                ConnectedSocketFactory.class.getName(),
                server.get("PGHOST"),
                server.get("PGPORT"));
    Flyway flyway =
        Flyway.configure()
            .dataSource(url, "postgres", "")
            .locations("filesystem:" + folder())
            .baselineOnMigrate(true)
            .loggers("slf4j")
            .load();
    flyway
        .getConfigurationExtension(PostgreSQLConfigurationExtension.class)
        .setTransactionalLock(false);
    try {
      flyway.repair();
      assertThat(flyway.migrate().migrationsExecuted).isOne();
      return new Outcome(0, "", "");
    } catch (FlywayException failure) {
      return new Outcome(1, "", failure.getMessage());
    }
  }

  private Outcome run(String... command) {
    return Cluster.shared().onThisMachine(dba.database(), command);
  }

  private void assumeInstalled(String... check) {
    List<String> command = Stream.concat(Stream.of("env"), Stream.of(check)).toList();
    assumeTrue(Outcome.of(command, Map.of(), "").exitCode() == 0, tool + " is not installed");
  }
}
