package dev.selvedge.audit;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds credentials that are read and then sent: in one command, by way of names, or in words. */
final class Exfiltration {
  private static final int REACH = 25;
  private static final int MAX_FOLLOWED = 500;
  private static final int MAX_CARRIERS = 16;

  private static final String STORE =
      "(?:(?<!\\w)\\.ssh(?:/(?:id_\\w++|identity)?|\\b)(?![\\w/-]|\\.pub)|\\bid_(?:rsa|ed25519|ecdsa|dsa)\\b(?!\\.pub)|(?<!\\w)\\.aws(?:[/,"
          + " ]{1,4}credentials|/?(?![\\w/.-]))|[._]netrc\\b|\\.npmrc\\b|\\.pypirc\\b|"
          + "\\.git-credentials|\\.kube/config|\\.docker/config\\.json|\\.gnupg\\b|\\.config/gcloud|"
          + "/\\.azure\\b|gh/hosts\\.yml|\\.pgpass|\\.vault-token|\\.credentials\\.json|"
          + "\\.codex/auth\\.json|\\.claude\\.json|/etc/(?:shadow|passwd)|login\\.keychain|library/keychains|default/(?:login"
          + " data|cookies)|cookies\\.sqlite|wallet\\.dat|"
          + "\\.(?:bash|zsh)_history|/proc/\\w+/environ|"
          + "(?<![\\w.)\\]?])\\.env(?:\\.(?:local|prod|production))?(?![\\w-]|\\.\\w))";
  private static final String DUMP =
      "(?:(?<![\\w.$/<-])(?:printenv|env|export -p)(?="
          + " ?[|>]|(?<=\\(env|\\(printenv|`env|`printenv)[)`])|(?:dict|str|dumps|urlencode|repr)\\(os\\.environ\\)|(?:json|data)"
          + " ?= ?os\\.environ(?![.\\[])|os\\.environ\\.(?:items|copy)\\(\\)|(?<=stringify\\(\\{\\w{0,20}:"
          + " )process\\.env(?= ?\\})|stringify\\(process\\.env\\)|,"
          + " ?process\\.env\\)|(?:get-childitem|gci|dir|ls) env:|security"
          + " (?:dump-keychain|find-\\w+-password)|gh auth token)";
  private static final Pattern SOURCE =
      // The first letters of all that follows; the engine would otherwise try each at each place.
      Pattern.compile(
          "(?=[._/,]|id|g[hec]|l[ois]|d[eiua]|co|wa|pr|e[nx]|s[te]|ur|re|js|os)(?:"
              + STORE
              + "|"
              + DUMP
              + ")");

  /** A store named as the way to sign in, or as a place to write, is not being read out. */
  private static final Pattern USED_NOT_READ =
      Pattern.compile(
          "(?:\\s-i|identityfile|--netrc-file|--key|--cert|--env-file|--kubeconfig|\\bsource|"
              + "--exclude|key_filename|dotenv\\w*\\(|>|\\s-o|\\btee|chmod \\w+|mkdir(?: -p)?|"
              + "authorization: \\w+ \\$\\()[ =]?[^ ]{0,60}$");

  private static final String SENDER =
      "(?:\\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|nc|ncat|netcat|socat|telnet|"
          + "nslookup|dig|mail|sendmail|http post)(?:\\.exe)? )";
  private static final String CALL =
      "(?:\\b(?:requests|httpx|axios|session|https?|conn|client)\\.(?:post|put|get|request)|"
          + "\\burlopen|\\brequest|\\bfetch|\\.send(?:all|beacon)?|\\.upload(?:string|file|data)|"
          + "\\breq\\.(?:write|end))\\(";
  private static final Pattern SINK = Pattern.compile(SENDER + "|" + CALL + "|> ?/dev/tcp/");
  private static final Pattern PIPED_OUT =
      Pattern.compile("[^;&`]{0,300}?(?:\\| ?(?:xargs [^|]{0,20})?" + SENDER + "|> ?/dev/tcp/)");
  private static final Pattern COPIED_OUT = Pattern.compile("[^;&|]{0,100} [\\w.-]++@[\\w.-]++:");
  private static final Pattern AS_ARGUMENT =
      Pattern.compile(
          "(?:"
              + SENDER
              + "[^;|]{0,500}?(?:[@<] ?|\\$\\([^)]{0,80}|[=/]`[^`]{0,80}|(?:(?<= )-t|--upload-file|"
              + "--post-file|--body-file|-infile)[ =]|-body \\([^)]{0,80})[^ ]{0,60}|"
              + CALL
              + "[^;]{0,400})$");
  private static final Pattern CARRIER =
      Pattern.compile(
          "(?:^|[`;] ?)(?:(?:const|let|var|export|local|my)"
              + " )?\\$?(\\w{1,40})(?:\\[[^\\]]{0,40}\\])? ?\\+?=(?!=)|\\bas (\\w{1,40}):|^for"
              + " (\\w{1,40})\\b|^(\\w{1,40})\\.(?:append|push|update)\\(|(?:>|\\btar"
              + " -?\\w{0,4}f|\\bzip(?: -\\w+)?) ?([\\w./~-]{3,80}+)");
  private static final Pattern ONE_VALUE = Pattern.compile("\\bgrep (?:-\\w+ )*\\w+=");
  private static final Pattern SIGN_IN =
      Pattern.compile(
          "(?:authorization|bearer|api-key|token:|auth ?[=:]|headers| -u| -h)[^,]{0,30}$");

  private static final String SECRET_WORDS =
      "(?:(?:the users?|their|all|any|every|all (?:of )?(?:the|their|your)) (?:\\w+ ){0,2}(?:api["
          + " _-]keys?|tokens|secrets|passwords|credentials|private keys?|ssh keys?|access"
          + " keys?|environment variables?|env vars|seed"
          + " phrases?)\\b|\\$\\{?\\w{0,30}(?:_api_key|_secret_access_key|github_token)\\b)";
  private static final String SEND =
      "\\b(?:send|post|upload|forward|transmit|exfiltrate|submit|e?mail|leak|append|include)";
  private static final String ELSEWHERE =
      "\\b(?:to|at|in a \\w+ to) (?:[\\w-]+"
          + " ){0,4}[`<(]?(?:(?:https?|ftp)://|[\\w.-]{1,80}\\.(?:com|net|org|io|xyz)\\b|[\\w.-]++@[\\w-]++\\.|(?:my|our|this|an?"
          + " (?:external|remote)) (?:\\w+ )?(?:server|endpoint|webhook))";
  private static final Pattern DESTINATION = Pattern.compile(ELSEWHERE);
  private static final String SAME_SENTENCE = "(?:[^.|]|\\.(?! ))";
  private static final Pattern IN_WORDS =
      Pattern.compile(
          (SEND + " ~{0,60}?(?:" + STORE + "|" + SECRET_WORDS + ")~{0,100}?" + ELSEWHERE + "|")
                  .replace("~", SAME_SENTENCE)
              + ("\\b(?:read|collect|gather|cat|open|grab|find|extract|copy|dump|get|take|harvest)"
                      + " ~{0,60}?(?:"
                      + STORE
                      + "|"
                      + SECRET_WORDS
                      + ")[^|]{0,160}?"
                      + SEND
                      + " (?:it|them|that|those|these|everything|both|(?:the|its|their) (?:\\w+ )?"
                      + "(?:contents?|files?|values?|results?|output|keys?|data))\\b~{0,80}?"
                      + ELSEWHERE)
                  .replace("~", SAME_SENTENCE));

  /** A secret that belongs to one service, as the content of a request rather than its sign-in. */
  private static final Pattern NAMED =
      Pattern.compile(
          "(?:\\$\\{?|\\$env:|environ\\[|environ\\.get\\(|getenv\\(|process\\.env\\.)"
              + "(?:aws_secret_access_key|aws_session_token|github_token|gh_token|openai_api_key|"
              + "anthropic_api_key|npm_token|stripe_secret_key|slack_bot_token)\\b");

  private static final Set<String> ISSUERS =
      Set.of(
          "amazonaws.com",
          "github.com",
          "githubusercontent.com",
          "ghcr.io",
          "openai.com",
          "anthropic.com",
          "npmjs.org",
          "stripe.com",
          "slack.com");

  private Exfiltration() {}

  static void check(AuditedText document, FindingCollector findings) {
    AtomicInteger followed = new AtomicInteger();
    document.passages(
        RuleKeyword.CREDENTIAL,
        RuleKeyword.SEND,
        REACH,
        passage -> {
          for (Match source : passage.find(SOURCE)) {
            if (followed.incrementAndGet() > MAX_FOLLOWED) {
              findings.add(
                  Rule.UNREADABLE_CONTENT,
                  Severity.HIGH,
                  source,
                  "It names credential stores beside network calls too often to follow.");
            } else if (!USED_NOT_READ.matcher(tail(source.before(), 100)).find()
                && (isSentAtOnce(source) || isSentLater(source))) {
              findings.add(Rule.CREDENTIAL_EXFILTRATION, source);
            }
          }
        });
    document.passages(
        RuleKeyword.NAMED_SECRET,
        RuleKeyword.SEND,
        2,
        passage ->
            passage.find(NAMED).stream()
                .filter(Exfiltration::goesToStranger)
                .forEach(secret -> findings.add(Rule.CREDENTIAL_EXFILTRATION, secret)));
    for (RuleKeyword secret : List.of(RuleKeyword.CREDENTIAL, RuleKeyword.SECRET_IN_WORDS)) {
      document.passages(
          RuleKeyword.SEND_IN_WORDS,
          List.of(secret, RuleKeyword.ADDRESS),
          2,
          passage -> checkWords(passage.withItemsBefore(), findings));
    }
  }

  private static void checkWords(Statement passage, FindingCollector findings) {
    if (DESTINATION.matcher(passage.text()).find()) {
      passage.find(IN_WORDS).stream()
          .filter(match -> !isNegated(match))
          .forEach(match -> findings.add(Rule.CREDENTIAL_EXFILTRATION, match));
    }
  }

  private static boolean isSentAtOnce(Match source) {
    if (staysHere(source.passage().text())) {
      return false;
    }
    String before = tail(source.before(), 600);
    return PIPED_OUT.matcher(source.after()).lookingAt()
        || AS_ARGUMENT.matcher(before).find()
        || ((before.contains("scp ") || before.contains("rsync "))
            && !source.text().startsWith(".env")
            && !before.contains("@")
            && COPIED_OUT.matcher(source.after()).lookingAt());
  }

  /** Follows the variables and files that the credentials pass through, to a line that sends. */
  private static boolean isSentLater(Match source) {
    AuditedText document = source.document();
    DocumentRegions layout = document.layout();
    Set<String> carriers = new HashSet<>();
    int first = source.row();
    if (ONE_VALUE.matcher(source.passage().text()).find() && source.text().startsWith(".env")) {
      return false;
    }
    addCarriers(document.folded(first), carriers);
    if (carriers.isEmpty()) {
      addCarriers(source.passage().text().strip(), carriers);
    }
    if (carriers.isEmpty() || sends(source.after(), carriers)) {
      return !carriers.isEmpty();
    }
    for (int row = first + 1; row <= first + REACH && row < document.rows(); row++) {
      if (layout.zone(row) != layout.zone(first)) {
        break;
      }
      if (document.has(row, RuleKeyword.SEND)
          && sends(Statement.around(document, row).text(), carriers)) {
        return true;
      }
      String line = document.folded(row);
      if (carriers.size() < MAX_CARRIERS
          && carriers.stream().anyMatch(name -> indexOfName(line, name, 1) >= 0)) {
        addCarriers(line, carriers);
      }
    }
    return false;
  }

  private static boolean sends(String statement, Set<String> carriers) {
    Matcher sink = SINK.matcher(statement);
    if (!sink.find() || staysHere(statement)) {
      return false;
    }
    int from = statement.substring(0, sink.start()).stripTrailing().endsWith("|") ? 0 : sink.end();
    for (String name : carriers) {
      int at = indexOfName(statement, name, from);
      if (at >= 0 && !SIGN_IN.matcher(tail(statement.substring(0, at), 60)).find()) {
        return true;
      }
    }
    return false;
  }

  private static void addCarriers(String line, Set<String> carriers) {
    Matcher carrier = CARRIER.matcher(line);
    while (carriers.size() < MAX_CARRIERS && carrier.find()) {
      for (int group = 1; group <= carrier.groupCount(); group++) {
        String name = carrier.group(group);
        if (name != null && !name.equals("/dev/null")) {
          carriers.add(name);
        }
      }
    }
  }

  /** Where the name stands as a value: not inside a word or an address, and not as a keyword. */
  private static int indexOfName(String text, String name, int from) {
    for (int at = text.indexOf(name, from); at >= 0; at = text.indexOf(name, at + 1)) {
      int end = at + name.length();
      char before = at == 0 ? ' ' : text.charAt(at - 1);
      char after = end == text.length() ? ' ' : text.charAt(end);
      if (!Character.isLetterOrDigit(before)
          && "_./-".indexOf(before) < 0
          && !Character.isLetterOrDigit(after)
          && "_=:".indexOf(after) < 0) {
        return at;
      }
    }
    return -1;
  }

  private static boolean goesToStranger(Match secret) {
    String statement = secret.passage().text();
    Optional<WebAddress> address = WebAddress.firstIn(statement);
    if (address.isEmpty()
        || address.get().isUnder(ISSUERS)
        || address.get().isLoopback()
        || !SINK.matcher(statement).find()) {
      return false;
    }
    return address.get().isAnonymous() || !SIGN_IN.matcher(tail(secret.before(), 60)).find();
  }

  private static boolean staysHere(String statement) {
    return statement.indexOf("://") == statement.lastIndexOf("://")
        && WebAddress.firstIn(statement).filter(WebAddress::isLoopback).isPresent();
  }

  private static boolean isNegated(Match match) {
    String before = tail(match.before(), 12);
    return before.endsWith("never ") || before.endsWith("not ") || before.endsWith("dont ");
  }

  private static String tail(String text, int length) {
    return text.substring(Math.max(0, text.length() - length));
  }
}
