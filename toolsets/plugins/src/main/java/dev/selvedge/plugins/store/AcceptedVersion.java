package dev.selvedge.plugins.store;

import dev.selvedge.audit.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user accepted.
 *
 * @param source where to look for an update; it holds no credentials
 * @param files the SHA-256 of each file
 * @param permissions the host methods and variables that it asked for
 */
public record AcceptedVersion(
    String source,
    @Nullable String commit,
    TrustLevel trust,
    String checksum,
    Map<String, String> files,
    List<String> permissions,
    Verdict verdict,
    Instant at) {

  /** The files that were changed, added or removed since. */
  public List<String> differences(Map<String, String> now) {
    return Stream.concat(files.keySet().stream(), now.keySet().stream())
        .distinct()
        .filter(path -> !Objects.equals(files.get(path), now.get(path)))
        .sorted()
        .toList();
  }
}
