package amaze.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonLinesStoreTest {
  private static final Timed FIRST = new Timed(1, false, null);
  private static final Timed SECOND = new Timed(2, false, "größer\n€");

  @TempDir Path folder;

  @Test
  void goesOnAfterACutAtAnyByte() throws IOException {
    Path file = folder.resolve("journal");
    JsonLinesStore<Timed> stored = new JsonLinesStore<>(file, Timed.class);
    stored.put("a", FIRST);
    int first = (int) Files.size(file);
    stored.put("a", SECOND);
    byte[] whole = Files.readAllBytes(file);

    for (int length = first; length <= whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      new JsonLinesStore<>(file, Timed.class).put("b", SECOND);

      assertThat(new JsonLinesStore<>(file, Timed.class).values())
          .containsExactly(length < whole.length - 1 ? FIRST : SECOND, SECOND);
    }
  }

  @Test
  void aChangeDiscardsWhatRestsOnItAndNothingElse() throws IOException {
    Store store = store("data", "SELECT 1", 10);
    store.put(new Advice("extend", "2%", List.of(), null, null));
    store.plans().put(store.planKey("SELECT 1", "shape"), FIRST);
    Predicate<Store> hasTime =
        each -> each.plans().get(each.planKey("SELECT 1", "shape")).isPresent();

    assertThat(store("data", "SELECT 1", 10))
        .matches(hasTime)
        .matches(each -> each.advice().size() == 1);
    assertThat(store("data", "SELECT 1", 20))
        .matches(hasTime.negate())
        .matches(each -> each.advice().size() == 1);
    assertThat(store("data", "SELECT 2", 10))
        .matches(hasTime)
        .matches(each -> each.advice().isEmpty());
    assertThat(store("other", "SELECT 1", 10))
        .matches(hasTime.negate())
        .matches(each -> each.advice().isEmpty());
  }

  private Store store(String data, String query, int cap) throws IOException {
    return new Store(
        folder,
        new Snapshot(data, "", "", 0, false),
        new Queries(folder, Map.of("q", new Queries.Query(query, 1))),
        new TimingPolicy(Duration.ofSeconds(cap), 1, false));
  }
}
