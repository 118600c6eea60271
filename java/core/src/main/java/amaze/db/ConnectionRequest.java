package amaze.db;

import java.util.Map;

/**
 * A connection to the server that the engine asks its host for. Only the sidecar is ever asked for
 * another than the usual one.
 *
 * @param keywords libpq's
 * @param own whether they add to amaze's own way of logging in. If not, they are all that a process
 *     of the server's would give to libpq
 */
public record ConnectionRequest(Map<String, String> keywords, boolean own) {
  public static final ConnectionRequest USUAL = new ConnectionRequest(Map.of(), true);
}
