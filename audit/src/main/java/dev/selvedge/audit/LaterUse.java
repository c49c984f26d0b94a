package dev.selvedge.audit;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether the lines after a match run the file or the variable that it filled. */
final class LaterUse {
  static final int REACH = 8;

  private static final Pattern RUNS_FILE =
      Pattern.compile(
          "(?:(?:^|[;&|] ?|\\b(?:sudo|nohup) )(?=[./~$])|(?<![\\w.-])(?:"
              + Shells.SHELL
              + "|"
              + Shells.INTERPRETER
              + "|source|start-process),?(?: -\\w+){0,3}"
              + " |(?:system|popen|run|call)\\(\\[?(?=[./~])|(?:^|[;&] )\\."
              + " )([\\w./~$:{}-]{1,100}+)");
  private static final Pattern RUNS_VALUE =
      Pattern.compile(
          "(?:"
              + Shells.EVALUATED
              + "(?:compile\\(|await )?|\\b(?:eval|iex|sh -c|bash -c) )\\$?\\{?(\\w{1,40})|"
              + "echo \\$\\{?(\\w{1,40})\\}? ?"
              + Shells.PIPED);

  private LaterUse() {}

  static boolean runsFile(Match match, String path) {
    return !fileName(path).isEmpty() && isFollowedBy(match, RUNS_FILE, fileName(path));
  }

  /** The match must start with the variable's name. */
  static boolean runsVariable(Match assignment) {
    return isFollowedBy(assignment, RUNS_VALUE, assignment.text().split("[ =]", 2)[0]);
  }

  private static boolean isFollowedBy(Match match, Pattern runner, String name) {
    Document document = match.document();
    int first = match.row();
    for (int row = first;
        row <= match.passage().lastRow() + REACH && row < document.rows();
        row++) {
      String text = row == first ? match.after() : document.folded(row);
      Matcher runs = runner.matcher(text);
      while (text.contains(name) && runs.find()) {
        if (fileName(runs.group(1) == null ? runs.group(2) : runs.group(1)).equals(name)) {
          return true;
        }
      }
    }
    return false;
  }

  private static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
