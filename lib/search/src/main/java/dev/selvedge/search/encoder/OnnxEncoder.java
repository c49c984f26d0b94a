package dev.selvedge.search.encoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.selvedge.formats.text.Texts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A BERT-like model run in this process, with mean pooling.
 *
 * <p>Texts run one at a time, on all cores at once. A quantized model scales its activations over
 * the whole batch, so batching would make a vector depend on its neighbours, and on a CPU it gains
 * no speed.
 */
public final class OnnxEncoder implements Encoder {
  public static final String BUILT_IN_ID = "all-minilm-l6-v2-q";

  static final String BUILT_IN_TOKENIZER = "/all-minilm-l6-v2-q-tokenizer.json";
  private static final String BUILT_IN_MODEL = "/all-minilm-l6-v2-q.onnx";
  private static final int QUERY_TOKENS = 256;
  private static final int DOCUMENT_TOKENS = 128;

  /** More than any 256 tokens of prose need; the tokenizer is spared the rest. */
  private static final int MAX_CHARACTERS = 4_000;

  private static @Nullable OnnxEncoder builtIn;

  private final String id;
  private final OrtSession session;
  private final HuggingFaceTokenizer tokenizer;
  private final Set<String> inputs;

  @FunctionalInterface
  private interface Bytes {
    byte[] read() throws IOException;
  }

  private OnnxEncoder(String id, OrtSession session, HuggingFaceTokenizer tokenizer) {
    this.id = id;
    this.session = session;
    this.tokenizer = tokenizer;
    this.inputs = session.getInputNames();
  }

  /**
   * The encoder that ships with Selvedge, loaded once for the process.
   *
   * @param cache where native libraries are unpacked for later starts
   */
  public static synchronized Encoder builtIn(Path cache) {
    if (builtIn == null) {
      builtIn =
          load(
              BUILT_IN_ID,
              () -> resource(BUILT_IN_MODEL),
              () -> resource(BUILT_IN_TOKENIZER),
              cache);
    }
    return builtIn;
  }

  /** A model of the user's, with its Hugging Face {@code tokenizer.json}. */
  public static Encoder fromFiles(String id, Path model, Path tokenizer, Path cache) {
    return load(id, () -> Files.readAllBytes(model), () -> Files.readAllBytes(tokenizer), cache);
  }

  static byte[] resource(String name) throws IOException {
    try (InputStream stream = OnnxEncoder.class.getResourceAsStream(name)) {
      if (stream == null) {
        throw new NoSuchFileException(name);
      }
      return stream.readAllBytes();
    }
  }

  private static OnnxEncoder load(String id, Bytes model, Bytes vocabulary, Path cache) {
    NativeLibraries.prepare(cache);
    CompletableFuture<HuggingFaceTokenizer> tokenizer =
        CompletableFuture.supplyAsync(() -> loadTokenizer(vocabulary), Thread::startVirtualThread);
    try {
      OrtEnvironment runtime =
          OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      runtime.setTelemetry(false);
      try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
        options.setIntraOpNumThreads(1);
        options.setMemoryPatternOptimization(false);
        return new OnnxEncoder(id, runtime.createSession(model.read(), options), tokenizer.join());
      }
    } catch (OrtException | IOException | RuntimeException | LinkageError e) {
      Throwable cause = e instanceof CompletionException ? requireNonNull(e.getCause()) : e;
      throw new EncoderFailure(
          "The encoder could not load: " + Texts.shorten(String.valueOf(cause), 300), e);
    }
  }

  private static HuggingFaceTokenizer loadTokenizer(Bytes vocabulary) {
    try {
      return HuggingFaceTokenizer.newInstance(
          new ByteArrayInputStream(vocabulary.read()),
          Map.of("padding", "false", "truncation", "true", "maxLength", "" + QUERY_TOKENS));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Vector encodeQuery(String text) {
    return encode(text, QUERY_TOKENS);
  }

  @Override
  public List<Vector> encodeDocuments(List<String> texts) {
    Vector[] vectors = new Vector[texts.size()];
    // Each core takes the next text, so that none idles while another has a run of long ones.
    AtomicInteger next = new AtomicInteger();
    IntStream.range(0, Runtime.getRuntime().availableProcessors())
        .parallel()
        .forEach(
            _ -> {
              for (int i = next.getAndIncrement(); i < vectors.length; i = next.getAndIncrement()) {
                vectors[i] = encode(texts.get(i), DOCUMENT_TOKENS);
              }
            });
    return List.of(vectors);
  }

  private Vector encode(String text, int maxTokens) {
    // The native tokenizer aborts on text that is not valid Unicode, such as half a pair.
    String valid = new String(Texts.head(text, MAX_CHARACTERS).getBytes(UTF_8), UTF_8);
    long[] all = tokenizer.encode(valid.replace('\0', ' ')).getIds();
    long[] tokens = Arrays.copyOf(all, Math.min(all.length, maxTokens));
    tokens[tokens.length - 1] = all[all.length - 1];
    long[] attended = new long[tokens.length];
    Arrays.fill(attended, 1);
    try (OnnxTensor ids = tensor(tokens);
        OnnxTensor mask = tensor(attended);
        OnnxTensor types = tensor(new long[tokens.length])) {
      Map<String, OnnxTensor> given =
          new HashMap<>(Map.of("input_ids", ids, "attention_mask", mask, "token_type_ids", types));
      given.keySet().retainAll(inputs);
      try (OrtSession.Result result = session.run(given)) {
        return pooled((OnnxTensor) result.get(0));
      }
    } catch (OrtException e) {
      throw new EncoderFailure("The encoder failed: " + e.getMessage(), e);
    }
  }

  private static OnnxTensor tensor(long[] row) throws OrtException {
    return OnnxTensor.createTensor(
        OrtEnvironment.getEnvironment(), LongBuffer.wrap(row), new long[] {1, row.length});
  }

  private static Vector pooled(OnnxTensor states) {
    long[] shape = states.getInfo().getShape();
    float[] sum = new float[(int) shape[shape.length - 1]];
    float[] token = new float[sum.length];
    FloatBuffer values = states.getFloatBuffer();
    while (values.hasRemaining()) {
      values.get(token);
      for (int i = 0; i < sum.length; i++) {
        sum[i] += token[i];
      }
    }
    return Vector.of(sum);
  }

  @Override
  public void close() {
    if (id.equals(BUILT_IN_ID)) {
      return;
    }
    tokenizer.close();
    try {
      session.close();
    } catch (OrtException e) {
      throw new EncoderFailure("The encoder did not close: " + e.getMessage(), e);
    }
  }
}
