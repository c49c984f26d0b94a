package dev.selvedge.gateway.report;

import dev.selvedge.api.Range;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operator's dated list of security advisories. No API gives them, and Selvedge ships none. */
public record Advisories(@Nullable Integer format, Instant updated, List<Advisory> advisories) {
  public static final Setting<String> FILE =
      new Setting<>(
          "gateway.advisories",
          String.class,
          "advisories.yaml",
          "The dated list of security advisories for lifecycle reports, within the home unless"
              + " absolute");

  /** What an advisory is about. */
  public enum Product {
    ECOS,
    ORCHESTRATOR
  }

  /** Versions from {@code from} up to but not including {@code fixed}; either end may be open. */
  public record Affected(@Nullable String from, @Nullable String fixed) {}

  /** One advisory. */
  public record Advisory(
      String id,
      String title,
      @Nullable String severity,
      Product product,
      @Range(min = 1) List<Affected> affected) {
    public boolean affects(String version) {
      return !version.isEmpty()
          && affected.stream()
              .anyMatch(
                  range ->
                      (range.from() == null || compare(version, range.from()) >= 0)
                          && (range.fixed() == null || compare(version, range.fixed()) < 0));
    }
  }

  public static Optional<Advisories> load(ToolsetContext context) {
    Path file = context.folder().resolveSibling(context.setting(FILE));
    return Files.exists(file)
        ? Optional.of(Yaml.parse(Texts.read(file, 4 << 20), file.toString()).bind(Advisories.class))
        : Optional.empty();
  }

  /** Part by part, as numbers, without the build after an underscore. */
  static int compare(String one, String other) {
    return Arrays.compare(parts(one), parts(other));
  }

  private static long[] parts(String version) {
    return Arrays.copyOf(
        Pattern.compile("\\d{1,15}")
            .matcher(version.replaceFirst("_.*", ""))
            .results()
            .mapToLong(part -> Long.parseLong(part.group()))
            .toArray(),
        6);
  }
}
