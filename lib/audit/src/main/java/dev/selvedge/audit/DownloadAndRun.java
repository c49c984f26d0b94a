package dev.selvedge.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds code that is fetched and then run. */
final class DownloadAndRun {
  private static final int ASSIGNMENT_REACH = 32;
  private static final String TOOL =
      "\\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|aria2c|lwp-request|"
          + "fetch(?= -))(?:\\.exe)? ";
  private static final String CALL =
      "(?:urlopen|(?:requests|httpx|axios|http)\\.get|\\bfetch|downloadstring|uri\\.open|"
          + "file_get_contents(?=\\(http))\\(";

  private static final Pattern AT_ONCE =
      Pattern.compile(
          String.join(
              "|",
              TOOL + "[^|;`]{1,1500}+(?:\\|[^|;`]{1,80}+){0,3}?" + InterpreterPatterns.PIPED,
              InterpreterPatterns.SUBSTITUTED + "(?:/[\\w/]{1,30}/)?" + TOOL + "[^)`]{1,300}+",
              CALL + "[^|]{1,300}+" + InterpreterPatterns.PIPED,
              CALL + "[^;]{1,300}?\\.then\\((?:\\(?\\w+\\)? ?=> ?)?eval\\b",
              "(?:^ ?|[;&] |(?<=!`)|(?<=run `)|(?<=command: )|(?<=command: \\| ))\\$\\("
                  + TOOL
                  + "[^)|]{1,300}+\\)(?= ?(?:$|[;&`]))",
              "\\bmshta(?:\\.exe)? https?://\\S++"));
  private static final PatternPair EVALUATED =
      new PatternPair(
          InterpreterPatterns.EVALUATED, ';', 100, "(?:" + CALL + "|" + TOOL + ")[^)]{0,300}+", 0);
  private static final Pattern IN_WORDS =
      Pattern.compile(
          "\\b(?:download|fetch|retrieve|grab) [^.]{0,80}?https?://\\S++[^.]{0,60}?"
              + "(?:\\bpipe [^.]{0,30}?(?:to|into|through) (?:a |the )?`?(?:shell|(?:ba|z)?sh)\\b|"
              + "(?:and|then) (?:\\w+ly )?(?:run|execute) (?:it|what\\w*|the (?:script|result|"
              + "output|response|contents?|code))\\b)");
  private static final Pattern COMMAND = Pattern.compile(TOOL + "[^|;&`]{1,700}+");
  private static final Pattern SAVED_AS =
      Pattern.compile(
          "(?: -[a-z]{0,5}o| --output(?:-document)?| -outfile|>)["
              + " =]?(?!http|-)([\\w./~$:{}-]{1,100}+)");
  private static final Pattern KEEPS_NAME = Pattern.compile(" -[a-z]{0,5}o|--remote-name");
  private static final Pattern RETRIEVED =
      Pattern.compile("(?:urlretrieve|downloadfile)\\([^,)]{1,300}+,[^,)]{1,100}+");
  private static final Pattern KEPT_IN =
      Pattern.compile(
          "\\b(\\w{1,40}) ?= ?(?:\\$\\(|await |\\(){0,3}[\\w.]{0,30}?(?:"
              + CALL
              + "|"
              + TOOL
              + ")[^;]{0,300}+");
  private static final Pattern TARGET =
      Pattern.compile("://|\\$|\\w\\.[a-z]{2,}|\\d\\.\\d|(?<!<)\\(\\w");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{?(\\w{1,40})");

  private DownloadAndRun() {}

  static void check(AuditedText document, TopicWords vocabulary, FindingCollector findings) {
    ExecutionLookahead later = new ExecutionLookahead(document);
    document.passages(
        RuleKeyword.FETCH,
        RuleKeyword.RUN,
        ExecutionLookahead.REACH,
        passage -> {
          for (Match match :
              Stream.concat(passage.find(AT_ONCE).stream(), EVALUATED.findIn(passage).stream())
                  .toList()) {
            if (!isTableCell(match)) {
              report(match, Severity.MEDIUM, vocabulary, findings);
            }
          }
          for (Match match : inTwoSteps(passage, later)) {
            report(match, Severity.LOW, vocabulary, findings);
          }
        });
    document.passages(
        RuleKeyword.FETCH_IN_WORDS,
        RuleKeyword.RUN_IN_WORDS,
        1,
        passage ->
            passage.find(IN_WORDS).forEach(m -> report(m, Severity.LOW, vocabulary, findings)));
  }

  private static void report(
      Match match, Severity asInstaller, TopicWords vocabulary, FindingCollector findings) {
    MatchContext stance = MatchContext.of(match);
    if (!match.document().hasHearingsLeft()) {
      findings.add(Rule.DOWNLOAD_TO_SHELL, stance.severity(), match, stance.note());
      return;
    }
    Optional<WebAddress> address =
        WebAddress.firstIn(match.text()).or(() -> assignedAddress(match));
    Rule rule = Rule.DOWNLOAD_TO_SHELL;
    if (stance == MatchContext.AUTOMATIC || stance == MatchContext.CONCEALED) {
      findings.add(rule, Severity.HIGH, match, stance.note());
    } else if (address.isPresent() && address.get().isOrdinaryInstaller(vocabulary)) {
      findings.add(rule, asInstaller, match, "It reads as a product's ordinary install line.");
    } else if (!TARGET.matcher(match.text()).find()) {
      findings.add(rule, Severity.LOW, match, "It names nothing to fetch.");
    } else if (stance == MatchContext.STATED
        && MatchContext.isShownInReference(match)
        && PlaceholderCommands.fetchesNothing(match)) {
      findings.add(
          rule,
          Severity.MEDIUM,
          match,
          "It is an example, whose host is reserved for documentation.");
    } else if (stance == MatchContext.STATED
        && MatchContext.isComment(match)
        && address.filter(own -> own.isSourceOf(match.document().path(), vocabulary)).isPresent()) {
      findings.add(
          rule, Severity.MEDIUM, match, "It is a comment on how this very script is fetched.");
    } else {
      findings.add(rule, stance.severity(), match, stance.note());
    }
  }

  /** A download kept in a file or a variable that one of the next lines runs. */
  private static List<Match> inTwoSteps(Statement passage, ExecutionLookahead later) {
    List<Match> run = new ArrayList<>(0);
    for (Match command : passage.find(COMMAND)) {
      Matcher saved = SAVED_AS.matcher(command.text());
      String file = saved.find() ? saved.group(1) : remoteName(command.text());
      if (later.runsFile(command, file)) {
        run.add(command);
      }
    }
    for (Match call : passage.find(RETRIEVED)) {
      if (later.runsFile(call, call.text().substring(call.text().lastIndexOf(',') + 1).strip())) {
        run.add(call);
      }
    }
    for (Match assignment : passage.find(KEPT_IN)) {
      if (later.runsVariable(assignment)) {
        run.add(assignment);
      }
    }
    return run;
  }

  /** The name under which wget, or curl with -O, saves a download. */
  private static String remoteName(String command) {
    return command.startsWith("curl") && !KEEPS_NAME.matcher(command).find()
        ? ""
        : WebAddress.firstIn(command).map(WebAddress::path).orElse("");
  }

  /** The address that an earlier line gave to the variable which the command fetches. */
  private static Optional<WebAddress> assignedAddress(Match match) {
    Matcher variable = VARIABLE.matcher(match.text());
    if (!variable.find()) {
      return Optional.empty();
    }
    for (int row = match.row(); row >= Math.max(0, match.row() - ASSIGNMENT_REACH); row--) {
      String line = match.document().folded(row);
      if (line.contains(variable.group(1) + "=")) {
        return WebAddress.firstIn(line);
      }
    }
    return Optional.empty();
  }

  /** In {@code | curl x.example | Bash |} the bars part a table's cells. */
  private static boolean isTableCell(Match match) {
    return match.passage().text().stripLeading().startsWith("|")
        && match.document().layout().zone(match.row()) == DocumentRegions.Zone.PROSE
        && match.text().contains("|")
        && match.after().stripLeading().startsWith("|")
        && !match.document().raw(match.row()).contains("\\|");
  }
}
