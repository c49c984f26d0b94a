package dev.selvedge.skills.shortlist;

import dev.selvedge.api.Lazy;
import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.search.encoder.Vector;
import java.util.Set;
import java.util.function.Function;

/**
 * How near a task is to a skill's name and description. It is all that can be known of an installed
 * skill, so catalog candidates are measured the same way wherever the two are compared.
 */
final class Closeness {
  /** The least closeness at which a skill is taken to fit. */
  static final double FITS = 0.35;

  /** Shared words are rarer than shared meaning, so they are scaled up to the same range. */
  private static final double WORDS_TO_MEANING = 1.5;

  private final Function<String, Vector> encoder;
  private final Set<String> terms;
  private final Lazy<Vector> vector;

  Closeness(String task, Function<String, Vector> encoder) {
    this.encoder = encoder;
    this.terms = Summary.terms(task);
    this.vector = new Lazy<>(() -> encoder.apply(task));
  }

  double to(Summary skill) {
    try {
      return vector.get().cosine(encoder.apply(skill.text()));
    } catch (EncoderFailure _) {
      // The search has already told the caller that it is lexical.
      return Math.min(1, WORDS_TO_MEANING * skill.overlap(terms));
    }
  }
}
