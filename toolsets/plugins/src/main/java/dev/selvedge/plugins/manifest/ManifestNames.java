package dev.selvedge.plugins.manifest;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The rules for the names that a manifest gives. */
public final class ManifestNames {
  /** The host methods that a plugin must declare. */
  public static final List<String> GUARDED_METHODS =
      List.of(
          "host:memory_read",
          "host:memory_write",
          "host:session_search",
          "host:secret_get",
          "host:inject_message",
          "host:tool_call");

  public static final List<String> OPEN_METHODS = List.of("host:platform_info", "host:log");

  private static final Pattern PLUGIN = Pattern.compile("[a-z0-9][a-z0-9._-]{0,63}");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");

  /** Backups leave out folders of these names. */
  private static final Set<String> RESERVED = Set.of("cache", "index", "scratch", "tmp");

  private ManifestNames() {}

  /** A name in its plain form, which is also fit to name a folder. */
  public static String plugin(String written) {
    String name = ControlCodes.oneLine(written).toLowerCase(Locale.ROOT).replace(' ', '-');
    if (!PLUGIN.matcher(name).matches() || RESERVED.contains(name)) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(written, 80)
              + "' cannot name a plugin. Use up to 64 letters, digits, dots, dashes and"
              + " underscores, and none of cache, index, scratch and tmp.");
    }
    return name;
  }

  public static String variable(String name) {
    if (!VARIABLE.matcher(name).matches()) {
      throw ToolError.invalid(
          "A variable's name has only letters, digits and underscores. Give the name alone, without"
              + " a value.");
    }
    if (name.toUpperCase(Locale.ROOT).startsWith("SELVEDGE_")) {
      throw ToolError.invalid(name + " is Selvedge's own variable, which no plugin is given.");
    }
    return name;
  }

  /** {@code host/a/b} is another spelling of {@code host:a_b}. */
  public static String method(String written) {
    return written.startsWith("host/")
        ? "host:" + written.substring("host/".length()).replace('/', '_')
        : written;
  }
}
