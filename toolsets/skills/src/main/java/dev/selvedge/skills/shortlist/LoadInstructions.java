package dev.selvedge.skills.shortlist;

import dev.selvedge.api.Setting;

/** How a search result hands over to loading, in what a model reads. */
public enum LoadInstructions {
  /** It ends with the exact call that loads the best candidate. */
  DIRECTIVE,
  /** It only lists the candidates. */
  LIST,
  /** It carries the best candidate's instructions, if that skill's audit passed. */
  INLINE;

  public static final Setting<LoadInstructions> SETTING =
      new Setting<>(
          "skills.load_policy",
          LoadInstructions.class,
          DIRECTIVE,
          "How a search hands over to loading: directive, list or inline.");
}
