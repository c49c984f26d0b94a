package dev.selvedge.skills.source;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.text.Texts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A path that a skill's text or script names.
 *
 * @param base what the path starts from
 * @param path as written, after any variable
 * @param certain whether the way it is written shows that a file is meant, and no mere example
 */
public record PathMention(Base base, String path, boolean certain) {
  private static final int MAX_TEXT = 2 << 20;
  private static final int MAX_PATH = 400;
  private static final int MAX_VARIABLE = 60;
  private static final Pattern DOCUMENT = Pattern.compile("(?i).*\\.(?:mdx?|markdown|txt)");
  private static final Pattern SCRIPT =
      Pattern.compile("(?i).*\\.(?:py|sh|bash|zsh|[mc]?js|[mc]?ts|rb|pl|php|ps1|r|lua)");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(?:\\$?\\{\\{?([\\w.]++)(?::-[^{}]*+)?\\}\\}?|<([\\w -]++)>|\\$(\\w++))\"?$");
  private static final Pattern PLUGIN_VARIABLE =
      Pattern.compile("(?i)plugin[ _-]?(?:root|dir|path)|extensionPath");
  private static final Pattern SKILL_VARIABLE = Pattern.compile("(?i)skill|^base_?dir$");

  /**
   * How scripts put a path together: {@code join(here, "..", "lib")}, {@code here.parent / "lib"}.
   */
  private static final Pattern JOINT = Pattern.compile("[\"']\\s{0,8}[,/]\\s{0,8}[\"']");

  private static final Pattern PARENTS =
      Pattern.compile("(?:\\.parents\\[(\\d)\\]|((?:\\.parent){2,8}+))\\s{0,8}/\\s{0,8}[\"']");

  /** What a path starts from. */
  public enum Base {
    /** The folder of the file that names it, or that of the skill. */
    HERE,
    SKILL,
    PLUGIN
  }

  static boolean isScript(String path, byte[] bytes) {
    return SCRIPT.matcher(path).matches()
        || (bytes.length > 2 && bytes[0] == '#' && bytes[1] == '!');
  }

  /** Each path that a document or script names, once. Any other file names none. */
  public static List<PathMention> in(String file, byte[] bytes) {
    boolean isScript = isScript(file, bytes);
    if (bytes.length > MAX_TEXT || !(isScript || DOCUMENT.matcher(file).matches())) {
      return List.of();
    }
    String text = isScript ? joined(Texts.decode(bytes)) : Texts.decode(bytes);
    Set<PathMention> found = new LinkedHashSet<>();
    for (int slash = text.indexOf('/'); slash >= 0; ) {
      int start = slash;
      int end = slash;
      while (start > 0 && isInPath(text.charAt(start - 1))) {
        start--;
      }
      while (end < text.length() && isInPath(text.charAt(end))) {
        end++;
      }
      if (end - start <= MAX_PATH && !text.startsWith("//", start)) {
        read(text, start, slash, end).ifPresent(found::add);
      }
      slash = text.indexOf('/', end);
    }
    return List.copyOf(found);
  }

  public boolean climbs() {
    return path.startsWith("../") || path.contains("/../");
  }

  private static Optional<PathMention> read(String text, int start, int slash, int end) {
    char before = start == 0 ? ' ' : text.charAt(start - 1);
    int last = end;
    while (text.charAt(last - 1) == '.' && !text.startsWith("/..", last - 3)) {
      last--;
    }
    if (start < slash && before != '$') {
      String path = text.substring(start, last).replace("%20", " ");
      // In a code sample, '../lib/a.js' is the reader's own file.
      boolean certain = before != '\'' && before != '"';
      return Optional.of(new PathMention(Base.HERE, path, certain));
    }
    String path = text.substring(Math.min(slash + 1, last), last).replace("%20", " ");
    Matcher variable = VARIABLE.matcher(text).region(Math.max(0, slash - MAX_VARIABLE), slash);
    String name =
        "$}>\"".indexOf(before) >= 0 && variable.find()
            ? requireNonNullElse(
                variable.group(1),
                requireNonNullElse(variable.group(2), requireNonNullElse(variable.group(3), "")))
            : "";
    if (PLUGIN_VARIABLE.matcher(name).find()) {
      return Optional.of(new PathMention(Base.PLUGIN, path, true));
    }
    if (SKILL_VARIABLE.matcher(name).find()) {
      return Optional.of(new PathMention(Base.SKILL, path, true));
    }
    // As in $(dirname "$0")/../lib/x.sh.
    return Optional.of(new PathMention(Base.HERE, path, false)).filter(PathMention::climbs);
  }

  private static String joined(String script) {
    String climbing =
        PARENTS
            .matcher(script)
            .replaceAll(
                found ->
                    " \""
                        + "../"
                            .repeat(
                                found.group(1) != null
                                    ? Integer.parseInt(found.group(1))
                                    : found.group(2).length() / ".parent".length() - 1));
    return JOINT.matcher(climbing).replaceAll("/");
  }

  private static boolean isInPath(char c) {
    return c == '/'
        || c == '.'
        || c == '-'
        || c == '_'
        || c == '%'
        || c == '+'
        || Character.isLetterOrDigit(c);
  }
}
