package dev.selvedge.formats.text;

import dev.selvedge.api.ToolError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Writes words so that a person can paste them into a POSIX shell. */
public final class ShellQuoting {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_@%+=:,./-]+");

  private ShellQuoting() {}

  /** Splits a line into words as a shell would, expanding nothing. */
  public static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    char quote = 0;
    for (int i = 0; i < line.length(); i++) {
      char next = line.charAt(i);
      if (quote == 0 && Character.isWhitespace(next)) {
        Optional.ofNullable(word).map(String::valueOf).ifPresent(words::add);
        word = null;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      // Only these are escaped, so that a Windows path keeps its backslashes.
      if (next == '\\'
          && quote != '\''
          && i + 1 < line.length()
          && " \"'".indexOf(line.charAt(i + 1)) >= 0) {
        word.append(line.charAt(++i));
      } else if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
        quote = quote == 0 ? next : 0;
      } else {
        word.append(next);
      }
    }
    if (quote != 0) {
      throw ToolError.invalid("A " + quote + " is not closed. Add the other one.");
    }
    Optional.ofNullable(word).map(String::valueOf).ifPresent(words::add);
    return words;
  }

  public static String quote(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
