package amaze.lab.trap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDManager;
import amaze.Tables;
import amaze.catalog.ColumnStatistics;
import amaze.catalog.Table;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.ReferenceTree;
import amaze.drift.perturb.ValueCandidates;
import amaze.lab.Torch;
import amaze.lab.Weights;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(
    value = OS.LINUX,
    architectures = "amd64",
    disabledReason = "the native libraries are for Linux on x86-64")
class PolicyTest {
  private static final Path CACHE = Path.of("target/djl");
  private static final Table TABLE = Tables.ofIntegers("a", "b");
  private static final Vocabulary VOCABULARY = new Vocabulary(List.of(TABLE));

  /**
   * At their one slot the two look the same, so only a network that reads on can tell them apart.
   */
  private static final List<ReferenceTree> TREES =
      Stream.of("SELECT 1 FROM t WHERE a = 0", "SELECT 1 FROM t WHERE b = 0 LIMIT 1")
          .map(
              sql ->
                  new ReferenceTree(
                      sql,
                      List.of(TABLE),
                      new ValueCandidates(
                          (table, column) ->
                              Optional.of(
                                  new ColumnStatistics(
                                      0, 100, 0, List.of(), List.of("1", "2", "3"), true)))))
          .toList();

  private static final List<String> WANTED =
      List.of("SELECT 1 FROM t WHERE a = 1", "SELECT 1 FROM t WHERE b = 3 LIMIT 1");

  @Test
  void anEncoderLearnsWhatPaysInEachStatement() {
    try (NDManager manager = Torch.open(CACHE)) {
      for (Architecture architecture : Architecture.values()) {
        try (Policy policy = Policy.fresh(manager, architecture, VOCABULARY, new Random(1))) {
          IntStream.range(0, 30).forEach(batch -> learn(policy, batch));
          List<String> greedy =
              policy.perturb(TREES, Constraint.VALUE_ONLY, 1, Optional.empty()).stream()
                  .map(rollout -> rollout.result().sql())
                  .toList();
          assertThat(greedy.equals(WANTED))
              .as(architecture + " " + greedy)
              .isEqualTo(architecture != Architecture.GRU);
        }
      }
      assertThat(ai.djl.util.Utils.isOfflineMode()).isTrue();
    }
  }

  @Test
  void trainingThatResumesEndsTheSame(@TempDir Path folder) throws IOException {
    try (NDManager manager = Torch.open(CACHE);
        Policy first = Policy.fresh(manager, Architecture.TRAP, VOCABULARY, new Random(1));
        Policy second = Policy.fresh(manager, Architecture.TRAP, VOCABULARY, new Random(2))) {
      learn(first, 0);
      first.weights().save(folder.resolve("half"));
      second.weights().resume(folder.resolve("half"));
      learn(first, 1);
      learn(second, 1);
      first.weights().save(folder.resolve("first"));
      second.weights().save(folder.resolve("second"));
      assertThat(Files.mismatch(folder.resolve("first"), folder.resolve("second"))).isNegative();
      assertThat(Files.mismatch(folder.resolve("first"), folder.resolve("half"))).isNotNegative();
    }
  }

  @Test
  void theBestCheckpointOutlastsWorseOnesAndARestart(@TempDir Path folder) throws IOException {
    try (NDManager manager = Torch.open(CACHE);
        Policy policy = Policy.fresh(manager, Architecture.GRU, VOCABULARY, new Random(1))) {
      Weights weights = policy.weights();
      Path stem = folder.resolve("phase");
      for (double score : List.of(0.1, 0.5, 0.3)) {
        new BestCheckpoint(stem, weights, () -> score).consider();
        weights.endBatch();
      }
      new BestCheckpoint(stem, weights, () -> 0).restore();
      assertThat(weights.batches()).isEqualTo(1);
    }
  }

  @Test
  void theBoosterFitsWhatDependsOnTwoFeatures() {
    List<double[]> rows =
        IntStream.range(0, 400).mapToObj(i -> new double[] {i % 20, i / 20}).toList();
    try (LightGbmRegressor booster =
        new LightGbmRegressor(rows, rows.stream().map(row -> row[0] > 10 ? row[1] : 0).toList())) {
      assertThat(booster.predict(new double[] {15, 12})).isCloseTo(12, within(3.0));
      assertThat(booster.predict(new double[] {3, 12})).isCloseTo(0, within(3.0));
    }
  }

  private static void learn(Policy policy, int batch) {
    Random random = new Random(batch);
    List<Policy.Rollout> samples =
        policy.perturb(
            Collections.nCopies(8, TREES).stream().flatMap(List::stream).toList(),
            Constraint.VALUE_ONLY,
            1,
            Optional.of(random));
    policy.learn(
        samples.stream().map(Policy.Rollout::trajectory).toList(),
        samples.stream()
            .map(sample -> WANTED.contains(sample.result().sql()) ? 1.0 : -0.3)
            .toList(),
        0,
        random);
  }
}
