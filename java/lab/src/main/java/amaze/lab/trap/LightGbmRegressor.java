package amaze.lab.trap;

import static com.microsoft.ml.lightgbm.lightgbmlibConstants.C_API_DTYPE_FLOAT32;
import static com.microsoft.ml.lightgbm.lightgbmlibConstants.C_API_DTYPE_FLOAT64;
import static com.microsoft.ml.lightgbm.lightgbmlibConstants.C_API_PREDICT_NORMAL;
import static java.util.Objects.requireNonNull;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_double;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_float;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_int;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_long_long;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_p_void;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_void;
import com.microsoft.ml.lightgbm.lightgbmlib;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** LightGBM's regression, through the C interface that its makers' jar wraps. */
final class LightGbmRegressor implements AutoCloseable {
  private static final int TREES = 150;
  private static final String SETTINGS =
      "objective=regression learning_rate=0.04 num_leaves=8 min_data_in_leaf=20 feature_fraction=0.3"
          + " num_threads=1 deterministic=true force_row_wise=true seed=1 verbosity=-1";

  private static boolean loaded;

  private final SWIGTYPE_p_void dataset;
  private final SWIGTYPE_p_void booster;
  private final SWIGTYPE_p_long_long count;
  private final SWIGTYPE_p_double prediction;

  /** Minimises the mean square error. */
  LightGbmRegressor(List<double[]> rows, List<Double> targets) {
    load();
    int width = rows.get(0).length;
    SWIGTYPE_p_double matrix = lightgbmlib.new_doubleArray((long) rows.size() * width);
    SWIGTYPE_p_float labels = lightgbmlib.new_floatArray(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      lightgbmlib.floatArray_setitem(labels, row, targets.get(row).floatValue());
      for (int i = 0; i < width; i++) {
        lightgbmlib.doubleArray_setitem(matrix, (long) row * width + i, rows.get(row)[i]);
      }
    }
    SWIGTYPE_p_p_void made = lightgbmlib.voidpp_handle();
    check(
        lightgbmlib.LGBM_DatasetCreateFromMat(
            lightgbmlib.double_to_voidp_ptr(matrix),
            C_API_DTYPE_FLOAT64,
            rows.size(),
            width,
            1,
            SETTINGS,
            null,
            made));
    dataset = lightgbmlib.voidpp_value(made);
    check(
        lightgbmlib.LGBM_DatasetSetField(
            dataset,
            "label",
            lightgbmlib.float_to_voidp_ptr(labels),
            rows.size(),
            C_API_DTYPE_FLOAT32));
    check(lightgbmlib.LGBM_BoosterCreate(dataset, SETTINGS, made));
    booster = lightgbmlib.voidpp_value(made);
    SWIGTYPE_p_int finished = lightgbmlib.new_intp();
    for (int tree = 0; tree < TREES; tree++) {
      check(lightgbmlib.LGBM_BoosterUpdateOneIter(booster, finished));
    }
    lightgbmlib.delete_intp(finished);
    lightgbmlib.delete_voidpp(made);
    lightgbmlib.delete_doubleArray(matrix);
    lightgbmlib.delete_floatArray(labels);
    count = lightgbmlib.new_int64_tp();
    prediction = lightgbmlib.new_doubleArray(1);
  }

  synchronized double predict(double[] row) {
    check(
        lightgbmlib.LGBM_BoosterPredictForMatSingle(
            row,
            booster,
            C_API_DTYPE_FLOAT64,
            row.length,
            1,
            C_API_PREDICT_NORMAL,
            0,
            -1,
            "num_threads=1",
            count,
            prediction));
    return lightgbmlib.doubleArray_getitem(prediction, 0);
  }

  @Override
  public void close() {
    check(lightgbmlib.LGBM_BoosterFree(booster));
    check(lightgbmlib.LGBM_DatasetFree(dataset));
    lightgbmlib.delete_int64_tp(count);
    lightgbmlib.delete_doubleArray(prediction);
  }

  private static void check(int status) {
    if (status != 0) {
      throw new AmazeException(
          SqlState.INTERNAL, "LightGBM failed: " + lightgbmlib.LGBM_GetLastError(), null);
    }
  }

  /** The jar holds its libraries, but no code that loads them. */
  private static synchronized void load() {
    if (loaded) {
      return;
    }
    try {
      Path folder = Files.createTempDirectory("lightgbm");
      for (String name : List.of("lib_lightgbm.so", "lib_lightgbm_swig.so")) {
        try (InputStream library =
            requireNonNull(lightgbmlib.class.getResourceAsStream("linux/x86_64/" + name))) {
          Files.copy(library, folder.resolve(name));
          System.load(folder.resolve(name).toString());
        } finally {
          Files.deleteIfExists(folder.resolve(name));
        }
      }
      Files.delete(folder);
      loaded = true;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
