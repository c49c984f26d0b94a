package dev.selvedge.agent.model;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Units;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One model at one provider. Asking it repeats what is worth repeating, then tries the fallback.
 */
public final class Model {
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
  private final ModelFacts facts;
  private final Lazy<Dialect> dialect;

  Model(
      Models models,
      ToolsetContext context,
      Provider provider,
      String name,
      String key,
      ModelFacts facts) {
    this.models = models;
    this.context = context;
    this.provider = provider;
    this.name = name;
    this.facts = facts;
    this.dialect = new Lazy<>(() -> new Dialect(this, key, context));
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

  public ModelFacts facts() {
    return facts;
  }

  /** Loads the provider's library, so that the first request need not wait for it. */
  public void prepare() {
    dialect.get();
  }

  /** Throws a {@link ToolError}, with a {@link Setback} as its details unless it was cancelled. */
  public Answer ask(Prompt prompt, Observer observer, Cancellation cancellation) {
    try {
      return askAlone(prompt, observer, cancellation);
    } catch (ToolError e) {
      Optional<Model> fallback =
          cancellation.isCancelled() || Setback.of(e).overflow()
              ? Optional.empty()
              : models.fallback().filter(other -> !other.id().equals(id()));
      Model other = fallback.orElseThrow(() -> e);
      observer.retrying(e.getMessage() + " Asking " + other.id() + " instead.");
      return other.askAlone(prompt, observer, cancellation);
    }
  }

  /** As {@link #ask}, without the fallback. */
  Answer askAlone(Prompt prompt, Observer observer, Cancellation cancellation) {
    for (int repeats = 0; ; repeats++) {
      observer.attempting(this);
      try {
        return cancellation.await(() -> dialect.get().ask(prompt, observer));
      } catch (ToolError e) {
        Setback setback = Setback.of(e);
        Duration wait =
            setback.retryAfterMs() != null
                ? Duration.ofMillis(setback.retryAfterMs())
                : backoff(repeats);
        if (!setback.passing()
            || repeats >= context.setting(ModelSettings.RETRIES)
            || wait.compareTo(LONGEST_WAIT) > 0) {
          throw e;
        }
        observer.retrying(setback.cause() + " Trying again in " + Units.duration(wait) + ".");
        cancellation.pause(wait);
      }
    }
  }

  private static Duration backoff(int repeats) {
    return Duration.ofMillis(
        (500L << Math.min(repeats, 6)) + ThreadLocalRandom.current().nextLong(250));
  }
}
