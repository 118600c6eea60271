package amaze.cli;

import java.util.Map;

/** Where a test's server runs: on this machine, or in a container. */
interface Machine extends AutoCloseable {
  /** The PG* variables that lead a client on this machine to the server. */
  Map<String, String> environment();

  /** Runs a shell script beside the server, with its programs on PATH and PG* leading to it. */
  Outcome shell(String script, String input);

  String log();

  /** Puts a file among the scripts of the server's extensions, where its own user cannot write. */
  void addExtensionScript(String name, String content);

  /** The address at which the server reaches a loopback port of this machine. */
  String addressOf(int port);

  @Override
  void close();
}
