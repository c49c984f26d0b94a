package dev.selvedge.workspace.read;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file's text with a mark in place of each credential. A mark names its value by a keyed hash, so
 * an edit that quotes it, in any order and after any restart, gets the real value back.
 */
public final class RedactedText {
  private static final Pattern MARK = Pattern.compile("\\[redacted#[0-9a-f]{8}]");
  private static final Pattern LINE = Pattern.compile("[^\\n]+");

  private final ToolsetContext context;
  private final String name;
  private final String original;
  private final Map<String, String> values = new HashMap<>();
  private final String shown;

  public RedactedText(ToolsetContext context, String name, String text) {
    this.context = context;
    this.name = name;
    this.original = text;
    String masked = ControlCodes.strip(text);
    for (String secret : EnvironmentAllowlist.secretValues(context.environment())) {
      masked = masked.contains(secret) ? masked.replace(secret, marks(secret)) : masked;
    }
    this.shown = CredentialRedactor.replaceInFile(name, masked, this::marks);
  }

  /** The text for a model, with as many lines as the file. */
  public String shown() {
    return shown;
  }

  /** Puts this file's real values back into what a model wrote. */
  public String unmask(String text) {
    return MARK.matcher(text)
        .replaceAll(
            mark -> Matcher.quoteReplacement(values.getOrDefault(mark.group(), mark.group())));
  }

  /** Refuses new content in which a mark would stand where a real value belongs. */
  public void checkNoMarkIn(String edited) {
    boolean strayMark =
        MARK.matcher(edited).results().anyMatch(mark -> !original.contains(mark.group()));
    boolean valueLost =
        plainMarks(edited) > plainMarks(original)
            && !values.values().stream().allMatch(edited::contains);
    if (strayMark || valueLost) {
      throw ToolError.invalid(
          "Nothing was written: the edit would put a [redacted] mark into "
              + name
              + " in place of a real value. Read the file with read_file and copy its marks"
              + " exactly; a mark holds only in the file that it came from.");
    }
  }

  private String marks(String found) {
    return LINE.matcher(found)
        .replaceAll(
            line -> {
              String value = unmask(line.group());
              String mark =
                  "[redacted#"
                      + Sha256.of(context.secrets().fingerprint("workspace mark", value))
                          .substring(0, 8)
                      + "]";
              values.put(mark, value);
              return mark;
            });
  }

  private static long plainMarks(String text) {
    return Pattern.compile("(?i)\\[redacted").matcher(text).results().count();
  }
}
