package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** Where libpq looks for a user's files when no keyword names them. */
record UserFiles(Path passwords, Path services, Path certificates) {
  static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

  private static final int LARGEST_FILE = 32 << 20;

  static UserFiles of(Map<String, String> environment, boolean windows) {
    String named = environment.getOrDefault(windows ? "APPDATA" : "HOME", "");
    Path home = Path.of(named.isEmpty() ? System.getProperty("user.home") : named);
    if (windows) {
      Path folder =
          (named.isEmpty() ? home.resolve("AppData/Roaming") : home).resolve("postgresql");
      return new UserFiles(
          folder.resolve("pgpass.conf"), folder.resolve(".pg_service.conf"), folder);
    }
    return new UserFiles(
        home.resolve(".pgpass"), home.resolve(".pg_service.conf"), home.resolve(".postgresql"));
  }

  static byte[] read(String kind, Path file, String hint) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
      if (bytes.length > LARGEST_FILE) {
        throw unusable(kind, file, "it is too large", hint);
      }
      return bytes;
    } catch (NoSuchFileException missing) {
      throw unusable(kind, file, "there is no such file", hint);
    } catch (AccessDeniedException denied) {
      throw unusable(kind, file, "permission denied", hint);
    } catch (IOException failure) {
      throw unusable(kind, file, String.valueOf(failure.getMessage()), hint);
    }
  }

  /** Without the mark that some editors put first. */
  static String text(byte[] bytes) {
    return new String(bytes, UTF_8).replaceFirst("^\uFEFF", "");
  }

  static AmazeException unusable(String kind, Path file, String why, String hint) {
    return new AmazeException(
        SqlState.FILE, "could not use the " + kind + " \"" + file + "\": " + why, hint);
  }
}
