package dev.selvedge.skills.index;

import dev.selvedge.api.ToolsetContext;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The encoders of one process. Settings are read at each use, so a change needs no restart. */
public final class Encoders implements AutoCloseable {
  private final ToolsetContext context;
  private final Map<EncoderSettings, ChosenEncoder> known = new ConcurrentHashMap<>();

  public Encoders(ToolsetContext context) {
    this.context = context;
  }

  public ChosenEncoder configured() {
    return of(EncoderSettings.of(context));
  }

  public ChosenEncoder builtIn() {
    return of(EncoderSettings.BUILT_IN);
  }

  /** The encoder at hand whose vectors lie in a space. */
  public Optional<ChosenEncoder> forSpace(String space) {
    return Stream.of(configured(), builtIn())
        .filter(encoder -> encoder.space().equals(space))
        .findFirst();
  }

  private ChosenEncoder of(EncoderSettings settings) {
    return known.computeIfAbsent(settings, _ -> new ChosenEncoder(settings, context.environment()));
  }

  @Override
  public void close() {
    known.values().forEach(ChosenEncoder::close);
  }
}
