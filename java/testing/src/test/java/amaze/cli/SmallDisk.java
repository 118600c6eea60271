package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A file system in memory, which a test can fill. Only root can mount one. */
final class SmallDisk implements AutoCloseable {
  private final Cluster cluster;
  private final String folder;
  private final Outcome mounting;

  SmallDisk(Cluster cluster) {
    this.cluster = cluster;
    folder = cluster.shell("mkdir \"$PGHOST/disk\"; echo \"$PGHOST/disk\"");
    mounting =
        Outcome.of(
            List.of(
                "sh",
                "-c",
                "mount -t tmpfs -o \"size=128m,mode=700,uid=$2\" tmpfs \"$1\"",
                "sh",
                folder,
                cluster.shell("id -u")),
            Map.of(),
            "");
  }

  String folder() {
    return folder;
  }

  /** Why it is only a folder. */
  Optional<String> refusal() {
    return Optional.of(mounting.err().strip()).filter(any -> mounting.exitCode() != 0);
  }

  /** Leaves so many kB. */
  void fill(int free) {
    assertThat(refusal()).isEmpty();
    cluster.shell(
        "cd '%1$s'; head -c 128m /dev/zero >filler 2>/dev/null || truncate -s -%2$dk filler"
            .formatted(folder, free));
  }

  void empty() {
    cluster.shell("rm -f '" + folder + "/filler'");
  }

  @Override
  public void close() {
    if (refusal().isEmpty()) {
      Outcome.of(List.of("umount", "--lazy", folder), Map.of(), "").text();
    }
  }
}
