package dev.selvedge.api;

import java.time.Duration;

/**
 * The two steps of a change that needs consent: a preview is given a code, and the commit spends
 * it. A code works once, for ten minutes, for that request and that caller, in any process.
 */
public interface Confirmations {
  Duration LIFETIME = Duration.ofMinutes(10);

  /** {@code request} is text that differs whenever what would happen does; it is not stored. */
  String issue(Caller caller, String request);

  /** Spends the code, or throws a {@link ToolError} that says why it does not hold. */
  void consume(Caller caller, String request, String code);
}
