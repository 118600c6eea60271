package amaze.lab;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.nio.file.Path;
import java.util.function.Supplier;

/** PyTorch through DJL, from the jars at hand and without any use of the network. */
public final class Torch {

  private Torch() {}

  /** Must come before any other use of DJL, which by default reports to a cloud service. */
  public static NDManager open(Path cache) {
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.setProperty("DJL_CACHE_DIR", cache.toAbsolutePath().toString());
    System.setProperty("ai.djl.pytorch.num_threads", "1");
    System.setProperty("ai.djl.pytorch.num_interop_threads", "1");
    if (!ai.djl.util.Utils.isOfflineMode()) {
      throw AmazeException.invalid("DJL_OFFLINE lets DJL use the network", "Unset it.");
    }
    return NDManager.newBaseManager();
  }

  /**
   * For a loss, in place of DJL's mul and div by a number. Those free the number at once, and after
   * a garbage collection the gradient is then multiplied by whatever has taken its memory.
   */
  public static NDArray times(NDArray values, double factor) {
    return values.mul(values.getManager().create((float) factor));
  }

  /** As DJL's GradientCollector does, of which there can be only one for all threads. */
  static NDArray differentiated(Supplier<NDArray> loss) {
    JniUtils.setGradMode(true);
    try {
      NDArray found = loss.get();
      JniUtils.backward((PtNDArray) found, (PtNDArray) found.onesLike(), false, false);
      return found;
    } finally {
      JniUtils.setGradMode(false);
    }
  }

  /** The native libraries that the lab's build fetches are for one platform. */
  public static void requirePlatform() {
    if (!System.getProperty("os.name").equals("Linux")
        || !System.getProperty("os.arch").equals("amd64")) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          "the lab's networks need Linux on x86-64",
          "\"amaze assess\" runs anywhere.");
    }
  }
}
