package dev.selvedge.gateway.report.advisory;

import dev.selvedge.api.ToolError;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads ranges of releases as bulletins write them. One that is not certain is refused. */
final class VersionRangeParser {
  /** Such as 9.4.1 or 9.3.x.x; the first group is the part before any wildcard. */
  private static final Pattern RELEASE =
      Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9}){0,5})(?:_\\d+)?((?:\\.[xX*]){0,5})");

  private static final Pattern DOWNWARDS =
      Pattern.compile("(?i)below|prior|earlier|before|older|lower|<");
  private static final Pattern CONSTRAINT = Pattern.compile("\\s*(>=|<=|<|>|=?)\\s*(\\d\\S*)\\s*");

  private VersionRangeParser() {}

  /** The vendor often writes a train and a remark for the start, as in "ECOS 9.3.x.x: all". */
  static VersionRange ofCveRecord(String start, String lessThan, String lessThanOrEqual) {
    Matcher first = RELEASE.matcher(start);
    if (!first.find()) {
      throw unreadable(start);
    }
    String from = first.group(1);
    boolean isTrain = !first.group(2).isEmpty();
    String fixed = releaseIn(lessThan);
    String through = releaseIn(lessThanOrEqual);
    if (!isTrain && DOWNWARDS.matcher(start).find()) {
      throw unreadable(start);
    }
    if (fixed != null || through != null) {
      return new VersionRange(from, fixed, through);
    }
    if (first.find()) {
      throw unreadable(start);
    }
    boolean isOpen = !isTrain && !(lessThan + lessThanOrEqual).isEmpty();
    return new VersionRange(from, null, isOpen ? null : from);
  }

  /** One release, or constraints in rising order such as {@code vers:semver/>=9.4.0|<=9.4.4}. */
  static List<VersionRange> ofCsaf(String text) {
    List<VersionRange> ranges = new ArrayList<>();
    String from = null;
    for (String part : text.replaceFirst("^vers:[^/]*/", "").split("\\|", -1)) {
      Matcher constraint = CONSTRAINT.matcher(part);
      if (!constraint.matches() || !RELEASE.matcher(constraint.group(2)).matches()) {
        throw unreadable(text);
      }
      String release = releaseIn(constraint.group(2));
      switch (constraint.group(1)) {
        // Counting the release at an open start errs on the side of a warning.
        case ">=", ">" -> from = release;
        case "<" -> ranges.add(new VersionRange(from, release, null));
        case "<=" -> ranges.add(new VersionRange(from, null, release));
        default -> ranges.add(new VersionRange(release, null, release));
      }
      from = constraint.group(1).startsWith("<") ? null : from;
    }
    if (from != null) {
      ranges.add(new VersionRange(from, null, null));
    }
    return ranges;
  }

  private static @Nullable String releaseIn(String text) {
    Matcher release = RELEASE.matcher(text);
    return release.find() ? release.group(1) : null;
  }

  private static ToolError unreadable(String text) {
    return ToolError.invalid(
        "'" + text + "' is no certain range of releases. Enter the advisory in advisories.yaml.");
  }
}
