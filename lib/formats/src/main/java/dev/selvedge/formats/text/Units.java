package dev.selvedge.formats.text;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Writes quantities for people, the same way in every locale. */
public final class Units {
  private static final List<String> SIZES = List.of("KiB", "MiB", "GiB", "TiB");

  private Units() {}

  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** Such as "1 skill" or "1,200 skills", for a noun whose plural adds an s. */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    double size = bytes / 1024.0;
    int unit = 0;
    for (; size >= 1024 && unit < SIZES.size() - 1; unit++) {
      size /= 1024;
    }
    return String.format(
        Locale.ROOT,
        size >= 10 || size == Math.rint(size) ? "%.0f %s" : "%.1f %s",
        size,
        SIZES.get(unit));
  }

  public static String duration(Duration duration) {
    if (duration.toMinutes() < 1) {
      return duration.toSeconds() + "s";
    }
    if (duration.toHours() < 1) {
      return duration.toMinutes() + "m " + duration.toSecondsPart() + "s";
    }
    return duration.toDays() < 2
        ? duration.toHours() + "h " + duration.toMinutesPart() + "m"
        : duration.toDays() + "d";
  }
}
