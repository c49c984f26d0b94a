package dev.selvedge.skills.index;

import dev.selvedge.api.ToolsetContext;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The encoders of one process. Settings are read at each use, so a change needs no restart. */
public final class Encoders implements AutoCloseable {
  private final ToolsetContext context;
  private final Map<EncoderSettings, ChosenEncoder> known = new ConcurrentHashMap<>();

  public Encoders(ToolsetContext context) {
    this.context = context;
  }

  /** The encoder that the settings add to the built-in table, if any. */
  public Optional<ChosenEncoder> configured() {
    return EncoderSettings.of(context)
        .map(
            settings -> known.computeIfAbsent(settings, _ -> new ChosenEncoder(settings, context)));
  }

  /** The space of its vectors, or {@link CommitMetadata#NO_ENCODER}. */
  String space() {
    return configured().map(ChosenEncoder::space).orElse(CommitMetadata.NO_ENCODER);
  }

  /** Whether an index can hold its vectors. Without an encoder, any index will do. */
  public boolean suit(CommitMetadata notes) {
    return configured().map(encoder -> encoder.space().equals(notes.space())).orElse(true);
  }

  @Override
  public void close() {
    known.values().forEach(ChosenEncoder::close);
  }
}
