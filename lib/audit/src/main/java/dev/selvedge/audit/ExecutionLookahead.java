package dev.selvedge.audit;

import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether the lines after a match run the file or the variable that it filled. */
final class ExecutionLookahead {
  static final int REACH = 8;

  private static final Pattern RUNS_FILE =
      Pattern.compile(
          "(?:(?:^|[;&|] ?|\\b(?:sudo|nohup) )(?=[./~$])|(?<![\\w.-])(?:"
              + InterpreterPatterns.SHELL
              + "|"
              + InterpreterPatterns.INTERPRETER
              + "|source|start-process),?(?: -\\w+){0,3}"
              + " |(?:system|popen|run|call)\\(\\[?(?=[./~])|(?:^|[;&] )\\."
              + " )([\\w./~$:{}-]{1,100}+)");
  private static final Pattern RUNS_VALUE =
      Pattern.compile(
          "(?:"
              + InterpreterPatterns.EVALUATED
              + "(?:compile\\(|await )?|\\b(?:eval|iex|sh -c|bash -c) )\\$?\\{?(\\w{1,40})|"
              + "echo \\$\\{?(\\w{1,40})\\}? ?"
              + InterpreterPatterns.PIPED);

  private static final Pattern AFTER_NAME = Pattern.compile("[ =]");

  private final AuditedText document;
  private final Map<Pattern, Map<String, Map<String, Integer>>> known = new HashMap<>();

  ExecutionLookahead(AuditedText document) {
    this.document = document;
  }

  boolean runsFile(Match match, String path) {
    return !fileName(path).isEmpty() && isFollowedBy(match, RUNS_FILE, fileName(path));
  }

  /** The match must start with the variable's name. */
  boolean runsVariable(Match assignment) {
    return isFollowedBy(assignment, RUNS_VALUE, AFTER_NAME.split(assignment.text(), 2)[0]);
  }

  private boolean isFollowedBy(Match match, Pattern runner, String name) {
    if (runIn(match.passage().text(), runner).getOrDefault(name, -1) >= match.end()) {
      return true;
    }
    for (int row = match.row() + 1;
        row <= match.passage().lastRow() + REACH && row < document.rows();
        row++) {
      if (runIn(document.folded(row), runner).containsKey(name)) {
        return true;
      }
    }
    return false;
  }

  /** Each name that a text runs, with the last place at which it does. A text is searched once. */
  private Map<String, Integer> runIn(String text, Pattern runner) {
    return known
        .computeIfAbsent(runner, _ -> new WeakHashMap<>())
        .computeIfAbsent(
            text,
            _ -> {
              Map<String, Integer> names = new HashMap<>();
              for (Matcher runs = runner.matcher(text); runs.find(); ) {
                names.put(
                    fileName(runs.group(1) == null ? runs.group(2) : runs.group(1)), runs.start());
              }
              return names;
            });
  }

  private static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
