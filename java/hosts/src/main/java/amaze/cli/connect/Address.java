package amaze.cli.connect;

import amaze.spi.AmazeException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One server to try. A host that starts with a slash is the folder of a socket. Unless {@code ip}
 * is empty it says where to connect, and the host is only the name for certificates and passwords.
 */
record Address(String host, String ip, int port) {
  private static final List<String> SOCKET_FOLDERS = List.of("/var/run/postgresql", "/tmp");

  /** From the values of host, hostaddr and port, each a list with commas. */
  static List<Address> listOf(String hostList, String ipList, String portList) {
    String[] hosts = hostList.split(",", -1);
    String[] ips = ipList.split(",", -1);
    String[] ports = portList.split(",", -1);
    int count = ipList.isEmpty() ? hosts.length : ips.length;
    if (hosts.length != 1 && hosts.length != count) {
      throw AmazeException.invalid(
          "there are " + hosts.length + " hosts for " + count + " values of hostaddr",
          "Give one hostaddr for each host.");
    }
    if (ports.length != 1 && ports.length != count) {
      throw AmazeException.invalid(
          "there are " + ports.length + " ports for " + count + " hosts",
          "Give one port for all hosts, or one for each.");
    }
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                of(
                    hosts[i % hosts.length].strip(),
                    ips[i % ips.length].strip(),
                    ports[i % ports.length].strip()))
        .toList();
  }

  /** No error quotes a value: after a URI's unescaped / or @, it is a piece of the password. */
  private static Address of(String host, String ip, String portText) {
    int port =
        portText.isEmpty() ? 5432 : portText.matches("\\d{1,5}") ? Integer.parseInt(portText) : 0;
    if (port < 1 || port > 65535) {
      throw AmazeException.invalid(
          "invalid port", "Use a number from 1 to 65535. In a URI's password, write / as %2F.");
    }
    if (!host.startsWith("/") && host.contains("@")) {
      throw AmazeException.invalid(
          "invalid host: it has an @",
          "In a URI's user or password, write @ as %40. For an abstract socket, which Java cannot"
              + " reach, name a socket folder or localhost instead.");
    }
    if (!ip.isEmpty()) {
      return host.isEmpty() || host.startsWith("/")
          ? new Address(ip, "", port)
          : new Address(host, ip, port);
    }
    if (!host.isEmpty() || UserFiles.WINDOWS) {
      return new Address(host.isEmpty() ? "localhost" : host, "", port);
    }
    List<Address> usual =
        SOCKET_FOLDERS.stream().map(folder -> new Address(folder, "", port)).toList();
    return usual.stream()
        .filter(address -> Files.exists(address.socket()))
        .findFirst()
        .orElse(usual.get(0));
  }

  boolean isSocket() {
    return host.startsWith("/");
  }

  Path socket() {
    return Path.of(host, ".s.PGSQL." + port);
  }

  /** libpq tries every address of a name, and the driver only the first. */
  List<Address> resolved() {
    try {
      InetAddress[] all =
          isSocket() || !ip.isEmpty() ? new InetAddress[0] : InetAddress.getAllByName(host);
      return all.length < 2
          ? List.of(this)
          : Stream.of(all).map(one -> new Address(host, one.getHostAddress(), port)).toList();
    } catch (UnknownHostException unknown) {
      // A SOCKS proxy may know it. Otherwise the driver says so.
      return List.of(this);
    }
  }

  /** The hosts that .pgpass may know it by, the likeliest first. */
  List<String> passwordHosts() {
    return SOCKET_FOLDERS.contains(host)
        ? List.of("localhost", host)
        : ip.isEmpty() ? List.of(host) : List.of(host, ip);
  }

  @Override
  public String toString() {
    return isSocket()
        ? socket().toString()
        : host + ":" + port + (ip.isEmpty() ? "" : " (" + ip + ")");
  }
}
