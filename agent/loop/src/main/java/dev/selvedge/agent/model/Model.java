package dev.selvedge.agent.model;

import static java.util.Objects.requireNonNullElseGet;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.retry.Retry;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One model at one provider. Asking it repeats what is worth repeating, then tries the fallback.
 */
public final class Model {
  private static final Duration FIRST_WAIT = Duration.ofMillis(500);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

  /** Follows a request. */
  public interface Observer {
    default void attempting(Model model) {}

    default void text(String piece) {}

    default void thinking(String piece) {}

    /** An attempt failed and another follows, so the pieces so far are void. */
    default void retrying(String why) {}
  }

  private final Models models;
  private final ToolsetContext context;
  private final Provider provider;
  private final String name;
  private final ProviderClient client;
  private final Lazy<ModelInfo> info;
  private final Lazy<ModelLimitsAndPrices> facts;
  private final Workarounds workarounds = new Workarounds();

  /** What a local server said of its window once it had loaded the model. */
  private volatile @Nullable OptionalInt served;

  Model(Models models, ToolsetContext context, ProviderClient client, String name) {
    this.models = models;
    this.context = context;
    this.client = client;
    this.provider = client.provider();
    this.name = name;
    Optional<ModelLimitsAndPrices> written =
        ModelLimitsAndPrices.written(id(), context.setting(ModelSettings.FACTS));
    this.info = new Lazy<>(() -> new ModelCatalog(context).find(client.provider(), name));
    this.facts = new Lazy<>(() -> ModelLimitsAndPrices.of(client.provider(), info(), written));
  }

  /** As {@code PROVIDER/MODEL}. */
  public String id() {
    return provider.name() + "/" + name;
  }

  public Provider provider() {
    return provider;
  }

  String name() {
    return name;
  }

  public ModelLimitsAndPrices facts() {
    return facts.get();
  }

  /** The tokens that it takes; 0 if that is not known. */
  public int window() {
    OptionalInt local = served;
    return IntStream.concat(
            local == null ? IntStream.empty() : local.stream(),
            Stream.ofNullable(facts().contextWindow()).mapToInt(Integer::intValue))
        .min()
        .orElse(0);
  }

  ModelInfo info() {
    return info.get();
  }

  Workarounds workarounds() {
    return workarounds;
  }

  ProviderClient client() {
    return client;
  }

  <T> T setting(Setting<T> setting) {
    return context.setting(setting);
  }

  /** Loads what the first request would otherwise wait for. */
  public void prepare() {
    client.prepare();
    facts();
  }

  /**
   * Throws a {@link ToolError}, with a {@link RequestFailure} as its details unless it was
   * cancelled.
   */
  public ModelReply ask(ModelRequest prompt, Observer observer, Cancellation cancellation) {
    try {
      return askAlone(prompt, observer, cancellation);
    } catch (ToolError e) {
      Optional<Model> fallback =
          cancellation.isCancelled() || RequestFailure.of(e).overflow()
              ? Optional.empty()
              : models.fallback().filter(other -> !other.id().equals(id()));
      Model other = fallback.orElseThrow(() -> e);
      observer.retrying(e.getMessage() + " Asking " + other.id() + " instead.");
      return other.askAlone(prompt, observer, cancellation);
    }
  }

  /** As {@link #ask}, without the fallback. */
  ModelReply askAlone(ModelRequest prompt, Observer observer, Cancellation cancellation) {
    return new Retry(context.setting(ModelSettings.RETRIES) + 1, FIRST_WAIT, LONGEST_WAIT)
        .run(
            cancellation::pause,
            attempt -> {
              observer.attempting(this);
              try {
                return cancellation.await(() -> send(prompt, observer));
              } catch (ToolError e) {
                RequestFailure requestFailure = RequestFailure.of(e);
                if (requestFailure.passing()) {
                  attempt
                      .retry(
                          Optional.ofNullable(requestFailure.retryAfterMs())
                              .map(Duration::ofMillis))
                      .ifPresent(
                          wait ->
                              observer.retrying(
                                  requestFailure.cause()
                                      + " Trying again in "
                                      + Units.duration(wait)
                                      + "."));
                }
                throw e;
              }
            });
  }

  private ModelReply send(ModelRequest prompt, Observer observer) {
    ReplyBuilder reply = new ReplyBuilder(observer);
    Dialect dialect = Dialect.of(this, prompt, reply);
    ObjectNode body = dialect.body();
    try {
      client.stream(
          dialect.path(), body, Duration.ofSeconds(setting(ModelSettings.TIMEOUT)), dialect::read);
    } catch (ToolError e) {
      RequestFailure failure = RequestFailure.of(e);
      Workarounds.Kind workaround =
          workarounds
              .learn(
                  failure.rejected() ? failure.cause() : "",
                  prompt.messages(),
                  () -> !dialect.body().equals(body))
              .orElseThrow(() -> e);
      observer.retrying(failure.cause() + " Asking again " + workaround.remedy + ".");
      return send(prompt, observer);
    }
    // A stream that ends without saying why was cut, and its last call may be half a call.
    ModelReply.Finish finish = reply.finish;
    if (finish == null) {
      throw client.brokeOff("it has no end");
    }
    checkNothingWasCut(prompt, reply.sent);
    return reply.build(this, finish);
  }

  /** A local server cuts what exceeds its window and answers all the same. */
  private void checkNothingWasCut(ModelRequest prompt, long counted) {
    if (!provider.isLocalProgram()) {
      return;
    }
    served = requireNonNullElseGet(served, () -> new LocalServer(client).window(name));
    int window = served.orElse(window());
    if (window > 0
        && prompt.tokens() > window
        && counted <= window
        && counted < prompt.tokens() * 0.75) {
      throw RequestFailure.overflowed(
          provider.name()
              + " holds only "
              + Units.count(window, "token")
              + " of about "
              + Units.number(prompt.tokens())
              + ", and cut the rest. "
              + LocalServer.ADVICE);
    }
  }
}
