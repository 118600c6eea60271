package amaze.loader;

import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.AccessController;
import java.security.AllPermission;
import java.security.CodeSource;
import java.security.PermissionCollection;
import java.security.Permissions;
import java.security.PrivilegedAction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What PL/Java calls. It gives the engine a class loader of its own, because on the class path its
 * libraries would take the place of those that the database's other Java functions bring.
 */
@SuppressWarnings("removal") // PL/Java's sandbox is the security manager, up to Java 23.
public final class EngineLoader extends URLClassLoader {
  private static final String ENTRY = "amaze.cli.pljava.Backend";

  private static @Nullable UnaryOperator<byte[]> engine;

  private EngineLoader(URL jar) {
    super("amaze", new URL[] {jar}, ClassLoader.getPlatformClassLoader());
  }

  /** Passes one message of the extension's pljava.c to the engine, and gives the reply. */
  public static byte[] exchange(byte[] message) {
    SecurityManager sandbox = System.getSecurityManager();
    if (sandbox == null) {
      return engine().apply(message);
    }
    // The combiner keeps the calling function's language, on which amaze.policy's grant depends.
    PrivilegedAction<byte[]> action =
        () -> {
          sandbox.checkPermission(new AllPermission());
          return engine().apply(message);
        };
    return AccessController.doPrivilegedWithCombiner(action);
  }

  @Override
  protected PermissionCollection getPermissions(CodeSource source) {
    Permissions all = new Permissions();
    all.add(new AllPermission());
    return all;
  }

  @SuppressWarnings("unchecked")
  private static UnaryOperator<byte[]> engine() {
    if (engine == null) {
      try {
        URL own = EngineLoader.class.getProtectionDomain().getCodeSource().getLocation();
        ClassLoader loader = new EngineLoader(own.toURI().resolve("amaze.jar").toURL());
        engine = (UnaryOperator<byte[]>) loader.loadClass(ENTRY).getConstructor().newInstance();
      } catch (ReflectiveOperationException | URISyntaxException | MalformedURLException failure) {
        throw new IllegalStateException("could not load amaze.jar: " + failure, failure);
      }
    }
    return engine;
  }
}
