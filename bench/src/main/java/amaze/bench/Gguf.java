package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a SmolLM2 model's own files into the GGUF file that llama.cpp runs. */
final class Gguf {
  private static final int ALIGNMENT = 32;

  /** The codes of values. */
  private static final int UINT32 = 4;

  private static final int INT32 = 5;
  private static final int FLOAT32 = 6;
  private static final int STRING = 8;
  private static final int ARRAY = 9;

  /** The codes of tensors. */
  private static final int F32 = 0;

  private static final int BF16 = 30;

  /** The codes of tokens. */
  private static final int NORMAL = 1;

  private static final int CONTROL = 3;

  private static final Map<String, String> NAMES =
      Map.ofEntries(
          Map.entry("embed_tokens", "token_embd"),
          Map.entry("norm", "output_norm"),
          Map.entry("input_layernorm", "attn_norm"),
          Map.entry("post_attention_layernorm", "ffn_norm"),
          Map.entry("q_proj", "attn_q"),
          Map.entry("k_proj", "attn_k"),
          Map.entry("v_proj", "attn_v"),
          Map.entry("o_proj", "attn_output"),
          Map.entry("gate_proj", "ffn_gate"),
          Map.entry("up_proj", "ffn_up"),
          Map.entry("down_proj", "ffn_down"));
  private static final Pattern TENSOR =
      Pattern.compile("model\\.(?:layers\\.(\\d+)\\.)?(?:\\w+\\.)?(\\w+)\\.weight");

  /** A vector has no rows. Its source is in bfloat16. */
  private record Tensor(String name, int rows, int width, long source) {
    int bytes() {
      return rows == 0 ? 4 * width : 2 * rows * width;
    }
  }

  private final ByteBuffer head = ByteBuffer.allocate(16 << 20).order(ByteOrder.LITTLE_ENDIAN);
  private final Path folder;
  private final JsonNode config;
  private long keys;

  Gguf(Path folder) throws IOException {
    this.folder = folder;
    config = json("config.json");
  }

  void write(Path file) throws IOException {
    try (FileChannel in = FileChannel.open(folder.resolve("model.safetensors"));
        OutputStream out = Files.newOutputStream(file)) {
      List<Tensor> tensors = tensors(in);
      head.put("GGUF".getBytes(UTF_8)).putInt(3).putLong(tensors.size()).putLong(0);
      describeModel();
      describeTokenizer();
      head.putLong(16, keys);
      long offset = 0;
      for (Tensor tensor : tensors) {
        text(tensor.name()).putInt(tensor.rows() == 0 ? 1 : 2).putLong(tensor.width());
        (tensor.rows() == 0 ? head.putInt(F32) : head.putLong(tensor.rows()).putInt(BF16))
            .putLong(offset);
        offset += aligned(tensor.bytes());
      }
      out.write(head.array(), 0, aligned(head.position()));
      for (Tensor tensor : tensors) {
        out.write(data(in, tensor));
      }
    }
  }

  private void describeModel() {
    key("general.architecture", STRING);
    text("llama");
    Map.of(
            "llama.context_length", "max_position_embeddings",
            "llama.embedding_length", "hidden_size",
            "llama.block_count", "num_hidden_layers",
            "llama.feed_forward_length", "intermediate_size",
            "llama.attention.head_count", "num_attention_heads",
            "llama.attention.head_count_kv", "num_key_value_heads",
            "tokenizer.ggml.bos_token_id", "bos_token_id",
            "tokenizer.ggml.eos_token_id", "eos_token_id")
        .forEach((name, source) -> key(name, UINT32).putInt(config.path(source).asInt()));
    key("llama.attention.layer_norm_rms_epsilon", FLOAT32)
        .putFloat(config.path("rms_norm_eps").floatValue());
    key("llama.rope.freq_base", FLOAT32).putFloat(config.path("rope_theta").floatValue());
  }

  private void describeTokenizer() throws IOException {
    Map.of(
            "tokenizer.ggml.model", "gpt2",
            "tokenizer.ggml.pre", "smollm",
            "tokenizer.chat_template", json("tokenizer_config.json").path("chat_template").asText())
        .forEach(
            (name, value) -> {
              key(name, STRING);
              text(value);
            });
    JsonNode tokenizer = json("tokenizer.json");
    Map<Integer, String> tokens = new TreeMap<>();
    tokenizer.at("/model/vocab").forEachEntry((token, id) -> tokens.put(id.asInt(), token));
    List<String> added = tokenizer.path("added_tokens").findValuesAsText("content");
    key("tokenizer.ggml.tokens", ARRAY).putInt(STRING).putLong(tokens.size());
    tokens.values().forEach(this::text);
    key("tokenizer.ggml.token_type", ARRAY).putInt(INT32).putLong(tokens.size());
    tokens.values().forEach(token -> head.putInt(added.contains(token) ? CONTROL : NORMAL));
    JsonNode merges = tokenizer.at("/model/merges");
    key("tokenizer.ggml.merges", ARRAY).putInt(STRING).putLong(merges.size());
    merges.forEach(
        merge -> text(merge.isArray() ? String.join(" ", Json.texts(merge)) : merge.asText()));
  }

  private static List<Tensor> tensors(FileChannel in) throws IOException {
    long length = read(in, 0, 8).getLong();
    ObjectNode index = (ObjectNode) Json.parse(UTF_8.decode(read(in, 8, length)).toString());
    index.remove("__metadata__");
    List<Tensor> tensors = new ArrayList<>();
    index.forEachEntry(
        (name, entry) -> {
          Matcher parts = TENSOR.matcher(name);
          if (!parts.matches()
              || !NAMES.containsKey(parts.group(2))
              || !entry.path("dtype").asText().equals("BF16")) {
            throw AmazeException.invalid(
                "cannot convert the tensor " + Phrases.quoted(name),
                "Use a SmolLM2 model in bfloat16.");
          }
          JsonNode shape = entry.path("shape");
          tensors.add(
              new Tensor(
                  (parts.group(1) == null ? "" : "blk." + parts.group(1) + ".")
                      + NAMES.get(parts.group(2))
                      + ".weight",
                  shape.size() == 1 ? 0 : shape.path(0).asInt(),
                  shape.path(shape.size() - 1).asInt(),
                  8 + length + entry.at("/data_offsets/0").asLong()));
        });
    return tensors;
  }

  private byte[] data(FileChannel in, Tensor tensor) throws IOException {
    int row = 2 * tensor.width();
    ByteBuffer source = read(in, tensor.source(), (long) row * Math.max(1, tensor.rows()));
    ByteBuffer data = ByteBuffer.allocate(aligned(tensor.bytes())).order(ByteOrder.LITTLE_ENDIAN);
    while (tensor.rows() == 0 && source.hasRemaining()) {
      data.putInt(source.getShort() << 16);
    }
    // The rotary embedding pairs neighbouring rows in llama.cpp, and the halves of a head in the
    // source.
    boolean rotary = tensor.name().matches(".*attn_[qk]\\.weight");
    int size = config.path("hidden_size").asInt() / config.path("num_attention_heads").asInt();
    for (int i = 0; i < tensor.rows(); i++) {
      int within = i % size;
      int from = rotary ? i - within + within / 2 + (within % 2) * (size / 2) : i;
      data.put(source.slice(from * row, row));
    }
    return data.array();
  }

  private ByteBuffer key(String name, int type) {
    keys++;
    return text(name).putInt(type);
  }

  private ByteBuffer text(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return head.putLong(bytes.length).put(bytes);
  }

  private JsonNode json(String file) throws IOException {
    return Json.parse(Files.readString(folder.resolve(file)));
  }

  private static ByteBuffer read(FileChannel in, long start, long length) throws IOException {
    return in.map(FileChannel.MapMode.READ_ONLY, start, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static int aligned(int bytes) {
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  }
}
