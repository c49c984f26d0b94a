package dev.selvedge.api.web;

import dev.selvedge.api.View;
import org.jspecify.annotations.Nullable;

/**
 * What a page says once, above its content.
 *
 * @param secret something to copy, such as a new key, which a reload does not show again
 */
public record Notice(View.Tone tone, String text, @Nullable String secret) {
  public Notice(View.Tone tone, String text) {
    this(tone, text, null);
  }
}
