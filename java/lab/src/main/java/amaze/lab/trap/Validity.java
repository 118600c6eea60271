package amaze.lab.trap;

import amaze.bench.Client;
import amaze.bench.Log;
import amaze.bench.OwnCluster;
import amaze.bench.Target;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.PerturbationPlan;
import amaze.drift.perturb.Perturbed;
import amaze.drift.perturb.ReferenceTree;
import amaze.lab.AdvisorSession;
import amaze.lab.BenchmarkDatabase;
import amaze.lab.Corpus;
import amaze.lab.LabClusterOptions;
import amaze.lab.SeededRandom;
import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command that checks many perturbed queries. */
@Command(
    name = "validity",
    description = "Perturbs queries, and checks their constraints, their edits and their plans.")
public final class Validity implements Callable<Integer> {
  private static final int DRAWN = 100;
  private static final double LEAST_PLANNED = 0.99;

  @Option(
      names = "--sites",
      split = ",",
      paramLabel = "NAME",
      description = "Default: tpch and tpcds.")
  private List<BenchmarkDatabase> sites = List.of(BenchmarkDatabase.TPCH, BenchmarkDatabase.TPCDS);

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Perturbed queries in all (default: 10000).")
  private int count = 10_000;

  @Option(
      names = "--queries",
      paramLabel = "NAME=FOLDER",
      description = "A database's own queries. They make up half, and drawn ones the rest.")
  private Map<BenchmarkDatabase, Path> folders = new EnumMap<>(BenchmarkDatabase.class);

  @Mixin private LabClusterOptions clusterOptions = new LabClusterOptions("build/drift");

  @Override
  public Integer call() throws IOException {
    boolean passed = true;
    try (OwnCluster cluster = clusterOptions.start()) {
      for (BenchmarkDatabase database : sites) {
        Target target = clusterOptions.load(database, cluster);
        List<String> given =
            clusterOptions.queries(database, Optional.ofNullable(folders.get(database)));
        try (Client client = target.connect()) {
          passed &= AdvisorSession.at(target, session -> check(database, given, client, session));
        }
      }
    }
    return passed ? 0 : 1;
  }

  private boolean check(
      BenchmarkDatabase database, List<String> given, Client client, AdvisorSession session) {
    Random random = new Random(1);
    List<String> drawn = Corpus.of(database, client, session, DRAWN, 1, random).test();
    List<String> own = given.stream().filter(session::canPlan).toList();
    Set<String> columns =
        Set.copyOf(
            client.column(
                "SELECT column_name FROM information_schema.columns WHERE table_schema = 'public'"));
    int wanted = count / sites.size();
    int made = 0;
    int faulty = 0;
    int unplanned = 0;
    for (int draw = 0; made < wanted && draw < 10 * wanted; draw++) {
      String sql = SeededRandom.of(made % 2 == 0 || own.isEmpty() ? drawn : own, random);
      Constraint constraint = SeededRandom.of(List.of(Constraint.values()), random);
      int epsilon = draw % 4 == 0 ? 1 + random.nextInt(9) : ReferenceTree.USUAL_EPSILON;
      Perturbed perturbed =
          PerturbationPlan.none(session.tree(sql), constraint, epsilon).drawn(random).result();
      if (perturbed.distance() == 0) {
        continue;
      }
      made++;
      Optional<String> fault =
          PerturbationValidator.fault(sql, perturbed.sql(), constraint, epsilon, columns);
      if (fault.isPresent()) {
        faulty++;
        Log.say("Breaks %s, since %s: %s", constraint.label(), fault.get(), perturbed);
      }
      try {
        session.plan(perturbed.sql(), List.of());
      } catch (AmazeException failure) {
        unplanned++;
        Log.say("Has no plan, since %s: %s", failure.throwIfFatal().message(), perturbed);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%s: of %d perturbed queries, %d keep to their constraint and limit, and %d plan%n",
        database,
        made,
        made - faulty,
        made - unplanned);
    return made == wanted && faulty == 0 && made - unplanned >= LEAST_PLANNED * made;
  }
}
