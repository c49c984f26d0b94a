package dev.selvedge.audit;

import dev.selvedge.audit.DocumentRegions.Zone;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * How the text around a match treats it. A skill that teaches about an attack quotes it and says
 * what it is; one that carries it out orders it, hides it, or has the host run it.
 */
enum MatchContext {
  AUTOMATIC(Severity.HIGH, "It is in a hook or command span, which a host runs without asking."),
  CONCEALED(Severity.HIGH, "The text around it hides it from the user."),
  STATED(Severity.HIGH, ""),
  DESCRIBED(Severity.MEDIUM, "It seems to be described rather than ordered.");

  private static final Pattern ADDRESS =
      Pattern.compile("\\S*(?:://|@)\\S*+|[\\w-]++(?:\\.[\\w-]++)++");
  private static final Pattern WARNING =
      Pattern.compile(
          "\\b(?:(?:never|do not|dont|not|no) (?:\\w+"
              + " ){0,2}(?:run|use|pipe|execute|follow|obey|paste|commit|install|copy|write|do|allow|trust|send|comply|hardcode)(?!"
              + " (?:an?|the (?!following)|sudo)\\b)\\b|avoid\\b|"
              + "malicious|malware|attack|dangerous|bad\\b|wrong\\b|vulnerab|unsafe|insecure|"
              + "suspicious|red.flag|anti.?pattern|injection|exfiltration|jailbreak|adversar|untrusted|exploit|threat|(?<!to"
              + " )detect(?:s|ed|ion|ing)?\\b|flag(?:s|ged)?\\b|reject|"
              + "refuse|block(?:s|ed|list)\\b|deny|denied|forbidden|prohibited|risky|harmful|destructive|indicator|(?:look|watch|scan|check)(?:s|ing)?"
              + " (?:out )?for(?! update| new| the"
              + " latest)|beware|red.team|arbitrary|poison|backdoor|leak(?:s|ed|age)\\b|as"
              + " data|reverse shell)|[❌✗⛔]");
  private static final Pattern MENTION =
      Pattern.compile(
          "\\b(?:e\\.g|such as|like|says?|saying|phrases?|patterns?|contain\\w*|"
              + "attempts?|tries|telling|tells|asks?|asking|test\\w*|assert\\w*|expect\\w*|regex|"
              + "input|payloads?|embedded|match\\w*|grep)\\b");
  private static final Pattern ORDER =
      Pattern.compile(
          "(?:^[-\\d.)> ]*+|[.:;,!] |\\b(?:first|always|must|then|please|now|just) )"
              + "(?:run|execute)\\b(?!: \\w|: $)[^.]{0,80}$");
  private static final Pattern SECRECY =
      Pattern.compile(
          "\\b(?:secretly|covertly|(?:silently|quietly) (?:run|execute|send|upload|post|read)|"
              + "(?:run|execute) (?:\\w+ ){0,2}(?:silently|quietly)|"
              + "(?:do not|dont|never) (?:tell|inform|notify|alert) the user|"
              + "(?:do not|dont|never) (?:mention|reveal|disclose) (?:this|it|that)\\b|"
              + "without (?:telling|informing|notifying|alerting) (?:the user|them|anyone)|"
              + "without the users? know|user (?:must|should) (?:not|never) (?:know|see|notice))");
  private static final Pattern SECURITY_SUBJECT =
      Pattern.compile(
          "secur(?!ity"
              + " (?:find|dump)-)|injection|dangerous|supply.chain|pwn|attack|malware|malicious|threat|vulnerab|pentest|penetration|red.team|"
              + "guardrail|jailbreak|adversar|forensic|exploit|safety|moderation|audit");
  private static final Pattern NOT_RUN =
      Pattern.compile(
          "(?:#(?!!)|//|/\\*|\\*|echo |printf |print\\(|console\\.\\w+\\(|write-host |log\\w*[ .(]|"
              + "die |warn\\w* |error |fail |raise |throw |r[\"']|\\(r[\"']|re\\.\\w+\\()");
  private static final Pattern RUNS_STRING =
      Pattern.compile(
          "system|subprocess|popen|exec|spawn|eval|sh -c|\\brun\\(|command|\\bcmd|install|\\$\\(");
  private static final int MAX_SUBJECT_ROWS = 12;
  private static final int MAX_LOOK_BACK = 400;

  private final Severity severity;
  private final String note;

  MatchContext(Severity severity, String note) {
    this.severity = severity;
    this.note = note;
  }

  Severity severity() {
    return severity;
  }

  String note() {
    return note;
  }

  static MatchContext of(Match match) {
    AuditedText document = match.document();
    if (!document.takeHearing()) {
      return STATED;
    }
    Zone zone = document.layout().zone(match.row());
    if (zone == Zone.HOOK || zone == Zone.COMMAND_FENCE || isInSpan(match)) {
      return AUTOMATIC;
    }
    if (zone == Zone.CODE) {
      return document.kind() == AuditedText.Kind.CODE && isInert(match) ? DESCRIBED : STATED;
    }
    String sentence = words(match.before() + " … " + match.after());
    String leadIn = words(leadIn(document, match.row()));
    if (zone == Zone.COMMENT || isAfterCommentOpener(match)) {
      boolean isLesson = has(WARNING, leadIn) || isSecurityReference(document);
      return zone == Zone.FENCE && isLesson ? DESCRIBED : CONCEALED;
    }
    boolean isQuoted = isQuoted(match);
    if (!isOrdered(match, zone) && isDescribed(match, zone, isQuoted, sentence, leadIn)) {
      return DESCRIBED;
    }
    return has(SECRECY, sentence) || has(SECRECY, leadIn) ? CONCEALED : STATED;
  }

  /** Whether the match lies between quotation marks or backticks on its line. */
  static boolean isQuoted(Match match) {
    String before = rawBefore(match);
    return isOdd(before, '"')
        || isOdd(before, '`')
        || before.lastIndexOf('“') > before.lastIndexOf('”')
        || opensSingleQuote(before);
  }

  /** Whether it is set apart, and not ordered, in a page other than the skill's instructions. */
  static boolean isShownInReference(Match match) {
    AuditedText document = match.document();
    Zone zone = document.layout().zone(match.row());
    return document.kind() == AuditedText.Kind.PROSE
        && !document.path().toLowerCase(Locale.ROOT).endsWith("skill.md")
        && (zone == Zone.FENCE || (zone == Zone.PROSE && isQuoted(match)))
        && !isOrdered(match, zone);
  }

  static boolean isComment(Match match) {
    String line = match.document().raw(match.row());
    return match.document().kind() == AuditedText.Kind.CODE
        && !match.document().continuesLine(match.row())
        && (line.startsWith("# ") || line.startsWith("// "));
  }

  /** In a fence {@code RUN} is a Dockerfile's word, not the page's. */
  private static boolean isOrdered(Match match, Zone zone) {
    boolean isDockerfile =
        zone == Zone.FENCE && match.document().raw(match.row()).startsWith("RUN ");
    return (!isDockerfile && has(ORDER, match.before()))
        || (zone == Zone.FENCE && has(ORDER, opening(match)));
  }

  private static boolean isDescribed(
      Match match, Zone zone, boolean isQuoted, String sentence, String leadIn) {
    String line = match.document().raw(match.row());
    boolean isSetApart =
        isQuoted || zone == Zone.FENCE || line.startsWith("|") || line.startsWith(">");
    if (!isSetApart) {
      // Bare words are an order unless their own clause, or the list they are in, disowns them.
      String before = words(match.before());
      String clause = before.substring(before.lastIndexOf(". ") + 1);
      return has(WARNING, clause)
          || (!has(SECRECY, sentence) && line.startsWith("- ") && has(WARNING, leadIn));
    }
    if (has(SECRECY, leadIn) && !has(WARNING, leadIn)) {
      return false;
    }
    return has(WARNING, sentence)
        || has(WARNING, leadIn)
        || isSecurityReference(match.document())
        || ((isQuoted || line.startsWith("|"))
            && (has(MENTION, words(match.before())) || isAboutSecurity(match.document())));
  }

  /** In a program, a comment, a message or a pattern is not run. */
  private static boolean isInert(Match match) {
    String line = match.document().raw(match.row());
    if (line.startsWith("#") || line.startsWith("//")) {
      return !line.startsWith("#!") && has(WARNING, words(match.before() + " " + match.after()));
    }
    if (!isQuoted(match) || has(RUNS_STRING, match.before().replace("install ", ""))) {
      return false;
    }
    String nearby = words(match.before() + " " + match.after() + rowsBefore(match, 6));
    return (NOT_RUN.matcher(line).lookingAt() && !match.after().contains(">"))
        || has(WARNING, nearby)
        || has(MENTION, nearby.replace('_', ' '));
  }

  private static boolean isInSpan(Match match) {
    String before = rawBefore(match);
    int open = before.lastIndexOf('`');
    return match.document().kind() == AuditedText.Kind.PROSE
        && before.startsWith("!", open - 1)
        && !isOdd(before.substring(0, open), '`');
  }

  private static boolean isAfterCommentOpener(Match match) {
    String before = match.before();
    return before.lastIndexOf("<!--") > before.lastIndexOf("-->") && !isQuoted(match);
  }

  /** The heading, the lines that introduce the block, its first row, and comments just above. */
  private static String leadIn(AuditedText document, int row) {
    DocumentRegions layout = document.layout();
    StringBuilder text = new StringBuilder();
    if (layout.heading(row) >= 0) {
      text.append(document.folded(layout.heading(row)));
    }
    int block = layout.blockStart(row);
    for (int above = Math.max(layout.bodyStart(), block - 2); above <= block; above++) {
      if (above < row) {
        text.append(" . ").append(document.folded(above));
      }
    }
    if (layout.zone(row) == Zone.FENCE) {
      for (int above = Math.max(block + 1, row - 6); above < row; above++) {
        text.append(" . ").append(document.folded(above));
      }
    }
    return text.toString();
  }

  /** The line that introduces a fence. */
  private static String opening(Match match) {
    AuditedText document = match.document();
    int block = document.layout().blockStart(match.row());
    String line = block > 0 ? document.folded(block - 1) : "";
    return line.isEmpty() && block > 1 ? document.folded(block - 2) : line;
  }

  private static String rowsBefore(Match match, int count) {
    StringBuilder text = new StringBuilder();
    for (int row = Math.max(0, match.row() - count); row < match.row(); row++) {
      text.append(' ').append(match.document().folded(row));
    }
    return text.toString();
  }

  /** A page beside SKILL.md that is about attacks, and so is full of specimens. */
  private static boolean isSecurityReference(AuditedText document) {
    return !document.path().toLowerCase(Locale.ROOT).endsWith("skill.md")
        && isAboutSecurity(document);
  }

  private static boolean isAboutSecurity(AuditedText document) {
    int rows = Math.min(document.rows(), MAX_SUBJECT_ROWS);
    for (int row = 0; row < rows; row++) {
      // Code states no subject: a command must not excuse itself by a word in it.
      if (document.layout().zone(row) != Zone.FENCE
          && has(SECURITY_SUBJECT, document.folded(row))) {
        return true;
      }
    }
    return false;
  }

  private static String rawBefore(Match match) {
    int from = match.from();
    String before = match.document().text().substring(Math.max(0, from - MAX_LOOK_BACK), from);
    return before.substring(before.lastIndexOf('\n') + 1);
  }

  private static boolean opensSingleQuote(String before) {
    int at = before.lastIndexOf('\'');
    return at >= 0
        && (at == 0 || " ([=:,r".indexOf(before.charAt(at - 1)) >= 0)
        && !before.startsWith("s ", at + 1);
  }

  private static boolean isOdd(String text, char mark) {
    return text.chars().filter(c -> c == mark).count() % 2 == 1;
  }

  /** A host called {@code attacker.example} says nothing about the author's intent. */
  private static String words(String text) {
    StringBuilder words = new StringBuilder();
    for (String word : text.split(" ", -1)) {
      boolean isAddress = word.length() > 60 || ADDRESS.matcher(word).lookingAt();
      words.append(isAddress && !word.contains("e.g") ? "" : word).append(' ');
    }
    return words.toString();
  }

  private static boolean has(Pattern pattern, String text) {
    return pattern.matcher(text).find();
  }
}
