package dev.selvedge.skills.index;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.NativeCache;
import dev.selvedge.search.encoder.CentredEncoder;
import dev.selvedge.search.encoder.Encoder;
import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.search.encoder.EndpointEncoder;
import dev.selvedge.search.encoder.JsonEndpoint;
import dev.selvedge.search.encoder.OnnxEncoder;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.skills.load.QueryScrubber;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The encoder that some settings describe, which loads when it is first used. */
public final class ChosenEncoder implements AutoCloseable {
  /** After a failure, searches go without the encoder for this long instead of waiting on it. */
  private static final Duration REST = Duration.ofSeconds(30);

  /** What an endpoint is sent of a query, before scrubbing. */
  private static final int MAX_SENT = 2_000;

  /** One sentence in two languages, which only a multilingual encoder finds alike. */
  private static final List<String> TRANSLATED =
      List.of("The children are playing in the garden", "Дети играют в саду");

  private record Failed(Instant at, EncoderFailure failure) {}

  private final EncoderSettings settings;
  private final Environment environment;
  private final Lazy<String> id = new Lazy<>(this::identify);
  private final Lazy<Encoder> encoder = new Lazy<>(this::load);
  private final Lazy<Boolean> multilingual =
      new Lazy<>(
          () -> encodeQuery(TRANSLATED.getFirst()).cosine(encodeQuery(TRANSLATED.getLast())) > 0.5);
  private final @Nullable HubModel hub;
  private volatile @Nullable Failed failed;

  ChosenEncoder(EncoderSettings settings, ToolsetContext context) {
    this.settings = settings;
    this.environment = context.environment();
    this.hub =
        settings.hubModel().isEmpty()
            ? null
            : new HubModel(settings.hubModel(), context.folder().resolve("models"), environment);
  }

  /** Fetches a model of the hub, which no search would wait for. Callers hold the index's lock. */
  void prepare(Progress progress) {
    if (hub != null && !hub.isFetched()) {
      hub.fetch(progress);
      failed = null;
    }
  }

  public boolean isMultilingual() {
    return multilingual.get();
  }

  /** Whether it works without the network. */
  boolean isAtHand() {
    try {
      return !isRemote() && (hub == null || hub.isFetched());
    } catch (EncoderFailure _) {
      return false;
    }
  }

  private boolean isRemote() {
    return !settings.url().isEmpty();
  }

  /** The name under which its vectors are cached and indexed. */
  public String space() {
    return id.get();
  }

  Encoder get() {
    return encoder.get();
  }

  /** The vector of a query, which is scrubbed first if it leaves this machine. */
  public Vector encodeQuery(String text) {
    Failed last = failed;
    Instant now = environment.clock().instant();
    if (last != null && Elapsed.isUnder(REST, last.at(), now)) {
      throw last.failure();
    }
    try {
      return get().encodeQuery(isRemote() ? QueryScrubber.scrub(text, MAX_SENT) : text);
    } catch (EncoderFailure e) {
      failed = new Failed(now, e);
      throw e;
    }
  }

  private String identify() {

    String origin =
        isRemote() || hub != null
            ? settings.url() + "\n" + settings.model() + settings.hubModel()
            : contentOf(modelFile()) + contentOf(tokenizerFile());
    String hash =
        Sha256.of(origin + "\n" + settings.queryPrefix() + "\n" + settings.documentPrefix());
    return (isRemote() ? "endpoint-" : "onnx-") + hash.substring(0, 16);
  }

  /** A file that cannot be read will fail to load as well, and that failure is reported. */
  private static String contentOf(Path file) {
    try {
      return Sha256.of(file);
    } catch (IOException _) {
      return "unreadable";
    }
  }

  private Encoder load() {
    if (hub != null && !hub.isFetched()) {
      throw new EncoderFailure(
          "The encoder "
              + hub.name()
              + " is not here yet; `selvedge skills index rebuild` fetches it.",
          null);
    }
    Encoder raw =
        isRemote()
            ? new EndpointEncoder(
                id.get(),
                new JsonEndpoint(
                    settings.url(),
                    environment.variable(settings.keyVariable()).orElse(null),
                    environment),
                settings.model(),
                Duration.ofMillis(settings.timeoutMillis()))
            : OnnxEncoder.fromFiles(
                id.get(), modelFile(), tokenizerFile(), NativeCache.in(environment));
    return new CentredEncoder(raw, settings.queryPrefix(), settings.documentPrefix());
  }

  private Path modelFile() {
    return hub == null ? environment.resolve(settings.model()) : hub.model();
  }

  private Path tokenizerFile() {
    return settings.tokenizer().isEmpty()
        ? modelFile().resolveSibling("tokenizer.json")
        : environment.resolve(settings.tokenizer());
  }

  @Override
  public void close() {
    encoder.ifMade(Encoder::close);
  }
}
