package amaze.db.replica;

import amaze.db.Database;
import amaze.db.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Pairs the standbys that the primary and the replicas send WAL to with the replicas that amaze
 * reads. Each replica accounts for one standby at most, since several can have the same name.
 */
public final class Standbys {
  /** A sender and its receiver start within so many seconds of each other. */
  private static final double SAME_CONNECTION = 5;

  private final List<ServerState> unpaired;
  private final Map<Replica, String> names = new HashMap<>();
  private final SortedSet<String> paired = new TreeSet<>();

  /** The function gives the names under which a replica was paired earlier. */
  Standbys(Database primary, List<Replica> replicas, Function<Replica, List<String>> knownAs) {
    unpaired = new ArrayList<>(senders(primary));
    replicas.forEach(each -> each.read(its -> senders(its.database())).ifPresent(unpaired::addAll));
    for (Replica replica : replicas) {
      paired.addAll(knownAs.apply(replica));
      paired.add(replica.name());
      if (replica.isReadable()) {
        senderTo(replica.server().orElseThrow(), unpaired)
            .ifPresent(sender -> pair(replica, sender));
      }
    }
    // One that amaze cannot log in to may still be streaming, or have left its slot behind.
    for (Replica replica : replicas) {
      unpaired.stream()
          .filter(any -> replica.lacksFigures() && !names.containsKey(replica))
          .filter(sender -> knownAs.apply(replica).contains(sender.row().text("name")))
          .findFirst()
          .ifPresent(sender -> pair(replica, sender));
    }
    paired.removeAll(unregistered());
  }

  /** The rows of standbys.sql. */
  public static List<Row> of(Database database) {
    return senders(database).stream().map(ServerState::row).toList();
  }

  /** The rows of those that no replica accounts for. */
  public List<Row> unregisteredRows() {
    return unpaired.stream().map(ServerState::row).toList();
  }

  /** The names in amaze.servers that stand for replicas which amaze reads, and for no other. */
  public Set<String> registered() {
    return paired;
  }

  Optional<String> nameOf(Replica replica) {
    return Optional.ofNullable(names.get(replica));
  }

  /** A slot decides. Without one, all that both ends can see of their connection must agree. */
  static Optional<ServerState> senderTo(ServerState replica, List<ServerState> senders) {
    Row receiver = replica.row();
    return senders.stream()
        .filter(sender -> sender.shares("slot", replica))
        .filter(
            sender ->
                receiver.optional("slot").isPresent()
                    || (receiver.isTrue("receiving")
                        && (receiver.optional("application").isEmpty()
                            || sender.shares("application", replica))
                        && secondsApart(sender, replica) <= SAME_CONNECTION))
        .min(
            Comparator.comparing((ServerState sender) -> !sender.shares("address", replica))
                .thenComparing(sender -> secondsApart(sender, replica)));
  }

  private static double secondsApart(ServerState one, ServerState other) {
    return one.connectedAt()
        .flatMap(first -> other.connectedAt().map(second -> Math.abs(first - second)))
        .orElse(0.0);
  }

  private List<String> unregistered() {
    return unpaired.stream().map(sender -> sender.row().text("name")).toList();
  }

  private void pair(Replica replica, ServerState sender) {
    unpaired.remove(sender);
    names.put(replica, sender.row().text("name"));
    paired.add(sender.row().text("name"));
  }

  private static List<ServerState> senders(Database database) {
    return ServerState.read(database, "standbys.sql");
  }
}
