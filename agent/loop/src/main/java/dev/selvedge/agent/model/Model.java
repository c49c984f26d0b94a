package dev.selvedge.agent.model;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.retry.Retry;
import java.time.Duration;
import java.util.Optional;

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
  private final ModelLimitsAndPrices facts;
  private final Lazy<StreamingRequest> dialect;

  Model(
      Models models,
      ToolsetContext context,
      Provider provider,
      String name,
      String key,
      ModelLimitsAndPrices facts) {
    this.models = models;
    this.context = context;
    this.provider = provider;
    this.name = name;
    this.facts = facts;
    this.dialect = new Lazy<>(() -> new StreamingRequest(this, key, context));
  }

  /** Such as {@code openai/gpt-5}. */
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
    return facts;
  }

  /**
   * Builds the HTTP client and loads the provider's library, so that the first request need not
   * wait for it.
   */
  public void prepare() {
    ModelHttpClient.prepare(provider, context.environment());
    dialect.get();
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
                return cancellation.await(() -> dialect.get().ask(prompt, observer));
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
}
