package amaze.bench;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;

/** Keeps two runs in one work folder apart, so that none advises while another measures. */
final class WorkLock implements AutoCloseable {
  private final FileChannel channel;
  private final Path child;

  WorkLock(Path work) throws IOException {
    channel =
        FileChannel.open(work.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw new AmazeException(
          SqlState.INTERNAL,
          "another benchmark is running in " + work,
          "The two would disturb each other's times. Only --stages report can run beside it.");
    }
    child = work.resolve("child");
    endChild();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current()
                        .children()
                        .filter(this::isChild)
                        .forEach(ProcessHandle::destroy)));
  }

  /** Notes an advisor's process, which would outlive a benchmark that is killed. */
  void adopt(Process process) throws IOException {
    Files.writeString(child, identity(process.toHandle()));
  }

  private void endChild() {
    ProcessHandle.allProcesses().filter(this::isChild).forEach(ProcessHandle::destroyForcibly);
  }

  private boolean isChild(ProcessHandle process) {
    try {
      return Files.readString(child).equals(identity(process))
          && process.info().startInstant().isPresent();
    } catch (IOException none) {
      return false;
    }
  }

  /** An id alone may have gone to another process. */
  private static String identity(ProcessHandle process) {
    return process.pid() + " " + process.info().startInstant().map(Instant::toString).orElse("");
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
