package amaze.cli;

import amaze.cli.connect.ReplicaLogin;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/**
 * The flags that name other servers. They go beside the request's arguments and not among them,
 * because the arguments are stored and a connection may hold a password.
 */
class ReplicaFlags {
  @Option(
      names = "--replica",
      order = 75,
      paramLabel = "CONNECTION",
      description = "A replica whose statements and index scans count too. Can be repeated.")
  private List<String> replicas = new ArrayList<>();

  void describe(ObjectNode request) {
    replicas.forEach(connection -> add(request, "replicas", connection));
  }

  private static void add(ObjectNode request, String list, String connection) {
    request
        .withArrayProperty(list)
        .addObject()
        .put("name", ReplicaLogin.address(connection, System.getenv()))
        .put("conninfo", connection);
  }

  /** For a subcommand that plans. */
  static final class WithPlanning extends ReplicaFlags {
    @Option(
        names = "--plan-on",
        order = 76,
        paramLabel = "REPLICA",
        description =
            "Plan, sample and time on this replica: a registered name or a connection. Can be repeated.")
    private List<String> planners = new ArrayList<>();

    @Override
    void describe(ObjectNode request) {
      super.describe(request);
      for (String replica : planners) {
        if (replica.contains("=") || replica.contains("://")) {
          add(request, "plan_on", replica);
        } else {
          request.withArrayProperty("plan_on").addObject().put("name", replica);
        }
      }
    }
  }
}
