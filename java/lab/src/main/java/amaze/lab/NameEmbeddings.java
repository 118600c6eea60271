package amaze.lab;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import amaze.indicator.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.tribuo.util.tokens.impl.wordpiece.Wordpiece;

/** Names as all-MiniLM-L6-v2 embeds them: the mean of their tokens' vectors, at length 1. */
final class NameEmbeddings implements AutoCloseable {
  static final int WIDTH = 384;

  private final OrtEnvironment runtime = OrtEnvironment.getEnvironment();
  private final OrtSession session;
  private final List<String> vocabulary;
  private final Wordpiece pieces;
  private final Map<String, double[]> known = new HashMap<>(Map.of("", new double[WIDTH]));

  /** The folder holds the model's model.onnx and vocab.txt. */
  NameEmbeddings(Path folder) throws IOException, OrtException {
    vocabulary = Files.readAllLines(folder.resolve("vocab.txt"));
    pieces = new Wordpiece(Set.copyOf(vocabulary));
    runtime.setTelemetry(false);
    session = runtime.createSession(folder.resolve("model.onnx").toString());
  }

  synchronized double[] of(String name) {
    return known.computeIfAbsent(name, this::embed);
  }

  @Override
  public void close() throws OrtException {
    session.close();
  }

  private double[] embed(String name) {
    List<String> tokens = new ArrayList<>(List.of("[CLS]"));
    Stream.of(name.toLowerCase(Locale.ROOT).split("_"))
        .map(pieces::wordpiece)
        .forEach(tokens::addAll);
    tokens.add("[SEP]");
    try (OnnxTensor ids = tensor(tokens.stream().mapToLong(vocabulary::indexOf));
        OnnxTensor mask = tensor(tokens.stream().mapToLong(any -> 1));
        OnnxTensor types = tensor(tokens.stream().mapToLong(any -> 0));
        OrtSession.Result result =
            session.run(
                Map.of("input_ids", ids, "attention_mask", mask, "token_type_ids", types))) {
      double[] sum = new double[WIDTH];
      for (float[] token : ((float[][][]) result.get(0).getValue())[0]) {
        Arrays.setAll(sum, i -> sum[i] + token[i]);
      }
      double length = Math.sqrt(Vectors.dot(sum, sum));
      return Arrays.stream(sum).map(value -> value / length).toArray();
    } catch (OrtException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private OnnxTensor tensor(LongStream values) throws OrtException {
    return OnnxTensor.createTensor(runtime, new long[][] {values.toArray()});
  }
}
