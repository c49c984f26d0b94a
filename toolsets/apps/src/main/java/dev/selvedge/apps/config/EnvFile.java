package dev.selvedge.apps.config;

import dev.selvedge.formats.text.Texts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the values in a Compose project's {@code .env} or {@code env_file}, with no interpolation.
 */
public final class EnvFile {
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?m)^\\h*+(?:export\\h++)?([\\w.-]++)\\h*+=\\h*+(?:\"([^\"]*+)\"|'([^']*+)'|(.*))");

  private EnvFile() {}

  /** Empty if there is no such file. */
  public static Map<String, String> read(Path file) {
    Map<String, String> values = new HashMap<>();
    Matcher entry = ENTRY.matcher(Files.isRegularFile(file) ? Texts.read(file, 1 << 20) : "");
    while (entry.find()) {
      values.put(
          entry.group(1),
          entry.group(2) != null
              ? entry.group(2)
              : entry.group(3) != null
                  ? entry.group(3)
                  : entry.group(4).replaceFirst("\\h#.*", "").strip());
    }
    return values;
  }
}
