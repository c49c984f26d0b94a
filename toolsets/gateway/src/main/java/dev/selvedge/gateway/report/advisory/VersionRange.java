package dev.selvedge.gateway.report.advisory;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A range of releases; an end that is left out is open.
 *
 * @param fixed the first release past the range
 * @param through the last release in it, with all its builds: 9.4 includes 9.4.2.1
 */
public record VersionRange(
    @Nullable String from, @Nullable String fixed, @Nullable String through) {
  private static final Pattern PART = Pattern.compile("\\d{1,15}");
  private static final int ALL_PARTS = 6;
  private static final int TRAIN_PARTS = 2;

  boolean include(String version) {
    return (from == null || compare(version, from, ALL_PARTS) >= 0)
        && (fixed == null || compare(version, fixed, ALL_PARTS) < 0)
        && (through == null || compare(version, through, parts(through).length) <= 0);
  }

  boolean beginAfter(String version) {
    return from != null && compare(version, from, ALL_PARTS) < 0;
  }

  /** Whether the range begins or ends in a release's train, such as 9.4. */
  boolean touchTrainOf(String version) {
    return Stream.of(from, fixed, through)
        .anyMatch(end -> end != null && compare(version, end, TRAIN_PARTS) == 0);
  }

  String label() {
    String end = fixed != null ? "before " + fixed : through != null ? "to " + through : "onwards";
    if (from == null) {
      return fixed == null && through == null ? "all" : end.replaceFirst("^to", "up to");
    }
    return from.equals(through) ? from : from + (fixed != null ? " to " : " ") + end;
  }

  private static int compare(String one, String other, int length) {
    return Arrays.compare(Arrays.copyOf(parts(one), length), Arrays.copyOf(parts(other), length));
  }

  /** As numbers, without the build after an underscore. */
  private static long[] parts(String version) {
    return PART.matcher(version.replaceFirst("_.*", ""))
        .results()
        .mapToLong(part -> Long.parseLong(part.group()))
        .toArray();
  }
}
