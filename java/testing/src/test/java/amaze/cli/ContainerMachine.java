package amaze.cli;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.testcontainers.Testcontainers;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/** A server in a container of amaze's image. */
final class ContainerMachine implements Machine {
  private static final int PORT = 5432;
  private static final String INPUT = "/tmp/input";

  private final GenericContainer<?> container;

  ContainerMachine(String image, List<String> settings) {
    List<String> command = new ArrayList<>(List.of("postgres", "-c", "fsync=off"));
    settings.forEach(setting -> command.addAll(List.of("-c", setting)));
    PortBinding loopback =
        new PortBinding(Ports.Binding.bindIp("127.0.0.1"), ExposedPort.tcp(PORT));
    container =
        new GenericContainer<>(image)
            .withCommand(command.toArray(String[]::new))
            .withEnv(Map.of("POSTGRES_HOST_AUTH_METHOD", "trust", "PGUSER", "postgres"))
            .withExposedPorts(PORT)
            .withCreateContainerCmdModifier(
                create -> create.getHostConfig().withPortBindings(loopback))
            .withAccessToHost(true)
            // The server that runs the first start's scripts does not listen on TCP.
            .waitingFor(Wait.forSuccessfulCommand("pg_isready -h 127.0.0.1"));
    container.start();
  }

  @Override
  public Map<String, String> environment() {
    return Map.of(
        "PGHOST", container.getHost(),
        "PGPORT", container.getMappedPort(PORT).toString(),
        "PGUSER", "postgres");
  }

  @Override
  public synchronized Outcome shell(String script, String input) {
    container.copyFileToContainer(Transferable.of(input), INPUT);
    try {
      ExecResult result =
          container.execInContainer(
              "gosu", "postgres", "sh", "-ec", "exec <" + INPUT + "\n" + script);
      return new Outcome(result.getExitCode(), result.getStdout(), result.getStderr());
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public String log() {
    return container.getLogs();
  }

  @Override
  public void addExtensionScript(String name, String content) {
    container.copyFileToContainer(
        Transferable.of(content), shell("pg_config --sharedir", "").text() + "/extension/" + name);
  }

  @Override
  public String addressOf(int port) {
    Testcontainers.exposeHostPorts(port);
    return "host.testcontainers.internal:" + port;
  }

  @Override
  public void close() {
    container.stop();
  }
}
