package dev.selvedge.api.web;

import dev.selvedge.api.Caller;
import java.util.Optional;

/** Makes links that sign a browser in as a caller, once and within ten minutes. */
@FunctionalInterface
public interface SignInLinks {
  SignInLinks NONE = (_, _) -> Optional.empty();

  /** A form posted here signs its sender out of every other browser and connected program. */
  String END_OTHER_SESSIONS = "/sign-out-others";

  /**
   * A link that ends at {@code path}, or nothing when no server is running. A model may read it, so
   * the browser gets the reader's role and no more.
   */
  Optional<String> to(String path, Caller caller);
}
