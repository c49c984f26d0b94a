package dev.selvedge.server.pages;

import dev.selvedge.api.web.Notice;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a form that was sent. While it runs it has a {@code progress}; a handler that
 * needs a yes leaves a {@code question}.
 *
 * @param path the page to go on to
 * @param entered the form's fields, if the visitor will need them again
 */
record FormOutcome(
    String path,
    List<Notice> notices,
    Map<String, String> entered,
    @Nullable Running progress,
    @Nullable Question question) {
  /** {@code at} is when the work was last known to be alive. */
  record Running(String stage, long done, long total, Instant at) {}

  /** {@code answers} are those given so far, and a yes to this one. */
  record Question(String text, String action, String answers) {}

  static FormOutcome done(String path, List<Notice> notices) {
    return new FormOutcome(path, notices, Map.of(), null, null);
  }

  boolean isFinished() {
    return progress == null && question == null;
  }
}
