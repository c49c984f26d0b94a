package dev.selvedge.skills.intake;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.skills.index.Encoders;
import dev.selvedge.skills.index.VectorCache;
import dev.selvedge.sources.Entry;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the vectors that a dump carries, so that its skills need not be embedded again. */
public final class VectorImport {
  private static final Logger log = LoggerFactory.getLogger(VectorImport.class);
  private static final int PER_TRANSACTION = 2_000;

  private final ToolsetContext context;
  private final Encoders encoders;

  public VectorImport(ToolsetContext context, Encoders encoders) {
    this.context = context;
    this.encoders = encoders;
  }

  /** A vector of another encoder, or of the wrong length, is ignored and later made afresh. */
  void adopt(List<Staging.Ready> skills) throws IOException {
    List<Staging.Ready> carrying =
        skills.stream()
            .filter(skill -> skill.extras() != null && skill.extras().space() != null)
            .toList();
    if (carrying.isEmpty()) {
      return;
    }
    try {
      VectorCache cache = new VectorCache(context.database(), encoders.configured().space());
      int length = 2 * encoders.configured().encodeQuery("length").dimensions();
      for (List<Staging.Ready> some :
          carrying.stream().gather(Gatherers.windowFixed(PER_TRANSACTION)).toList()) {
        Map<String, byte[]> vectors = new HashMap<>();
        for (Staging.Ready skill : some) {
          Entry.Extras extras = requireNonNull(skill.extras());
          byte[] vector = extras.vector().read();
          if (cache.space().equals(extras.space()) && vector.length == length) {
            vectors.put(VectorCache.key(skill.textSha256(), skill.name()), vector);
          }
        }
        cache.write(vectors);
      }
    } catch (EncoderFailure e) {
      log.debug("Without an encoder the dump's vectors cannot be checked, or used", e);
    }
  }
}
