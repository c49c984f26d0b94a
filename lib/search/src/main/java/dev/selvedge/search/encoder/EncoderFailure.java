package dev.selvedge.search.encoder;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An encoder could not load or answer. Its message is a sentence for the user. */
public final class EncoderFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public EncoderFailure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
