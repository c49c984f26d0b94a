package dev.selvedge.formats.text;

import dev.selvedge.api.Lazy;
import java.util.BitSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The places where a command, a protocol or a file format keeps a secret without assigning it. */
final class SecretContextPatterns {
  /** An argument of a command, with its quotes. */
  private static final String ARGUMENT =
      "(?<secret>\"[^\"\\n]{1,512}+\"|'[^'\\n]{1,512}+'|[^\\s\"'`<#-][^\\s\"'`]*+)";

  private static final String QUOTED = "(?<secret>\"[^\"\\n]{1,512}+\"|'[^'\\n]{1,512}+')";
  private static final String OPTIONS =
      "\\b(?:[^\\n|;&\\\\]{0,160}+\\\\\\n){0,8}?[^\\n|;&]{0,200}?\\s(?=-)";
  private static final String NAME = "(?<name>[\\w.-]{2,80}+)";

  /** Words that follow a flag in a sentence about it. */
  private static final Pattern PROSE =
      Pattern.compile(
          "(?i)(?:true|false|flags?|options?|argument|parameter|is|to|or|and|for|if|in|on|with|the|was|when|string|value|password|token|key|secret|[|\\\\])[.,:;)]?");

  /**
   * A pattern whose group {@code secret} is one, provided that its group {@code name}, if it has
   * one, names a secret. It is tried only where one of its starts stands, in any letter case.
   */
  private record Place(List<String> starts, Lazy<Pattern> pattern) {
    Place(String starts, String pattern) {
      this(List.of(starts.split(",", -1)), new Lazy<>(() -> Pattern.compile(pattern)));
    }
  }

  /** The password of {@code user:password}, which may hold blanks if it is in quotes. */
  private static final String AFTER_USER =
      "[ =]?+(?<quote>[\"'])?+[^\\s:\"']{0,128}+:(?!//)(?<secret>[^\"'\\n"
          + "]{1,256}+(?=\\k<quote>)|[^\\s\"'`]++)";

  private static final List<Place> PLACES =
      List.of(
          new Place(
              "-----begin ",
              "(?<secret>-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?:"
                  + " BLOCK)?-----(?=[^|`]{0,240}?[A-Za-z0-9+/]{16}|[^-]{1,240}+-----END)(?:[^-]++|-(?!----)){0,64}+(?:-----END"
                  + " [A-Z0-9 ]{0,40}-----)?)"),
          new Place(
              "private-lines",
              "Private-Lines: \\d++\\s++(?<secret>[A-Za-z0-9+/=\\s]+?)\\s(?=Private-MAC|\\z)"),
          new Place(
              "://",
              "://(?![^\\s/:@]{0,256}+:\\$\\{\\w{1,80}+}@)"
                  + "(?<secret>[^\\s/:@\\[]{0,256}+:[^\\s/]{1,512}|[A-Za-z0-9_-]{24,256}+)(?=@)"),
          new Place(
              "bearer ,basic ",
              "\\b(?:[Bb]earer|Basic) ++(?=[\\w.~+/-]{0,64}[0-9=])(?<secret>[\\w.~+/=-]{12,}+)"),
          new Place(
              "authorization",
              "(?i)authorization[\"']?: ?[\"']?(?:bearer|basic|token|bot|apikey|key|ssws|splunk)"
                  + " (?<secret>[\\w.~+/=:-]{8,}+)"),
          new Place("cookie:", "(?i)cookie: ?(?<secret>[\\w.-]{1,64}+=[^\\r\\n\"']++)"),
          new Place("--", "(?<![\\w-])--" + NAME + " ++" + ARGUMENT),
          new Place(
              " -pass, -storepass, -keypass",
              " -(?:[pP]assword|passin|passout|pass|storepass|keypass) ++" + ARGUMENT),
          new Place("curl", "curl" + OPTIONS + "-[a-zA-Z]{0,4}[uU]" + AFTER_USER),
          new Place("http ,https ,xh ", "(?:https?|xh)" + OPTIONS + "-a" + AFTER_USER),
          new Place(
              "--user,--proxy-user,--auth",
              "--(?:user|proxy-user|auth)(?=[ =])(?!.(?:\\d++:\\d|\\$|root:root\\b))" + AFTER_USER),
          new Place(
              "curl",
              "curl" + OPTIONS + "(?:-u|--user) ?[\"']?(?<secret>[\\w-]{12,}+):(?![^\\s\"'])"),
          new Place("mysql,mariadb", "\\b(?:mysql|mariadb)[a-z-]{0,8}" + OPTIONS + "-p" + ARGUMENT),
          new Place(
              "sshpass, login,mongo",
              "(?:sshpass|(?<=docker|podman|az|oc|cf|registry)"
                  + " login|mongo(?:sh|dump|restore|export|import)?(?= ))"
                  + OPTIONS
                  + "-p ?(?!\\d++:\\d)"
                  + ARGUMENT),
          new Place("redis-cli,valkey-cli", "(?:redis|valkey)-cli" + OPTIONS + "-a " + ARGUMENT),
          new Place(
              "sqlcmd,mosquitto_,ipmitool,zip ",
              "(?:sqlcmd|mosquitto_[ps]ub|ipmitool|zip)" + OPTIONS + "-P ?" + ARGUMENT),
          new Place("ldap", "\\bldap[a-z]{3,7}" + OPTIONS + "-w ?" + ARGUMENT),
          new Place("smbclient", "smbclient" + OPTIONS + "-U ?[^\\s%]{1,64}+%" + ARGUMENT),
          new Place(
              "identified ,password '",
              "(?i)\\b(?:identified (?:with \\w{1,40} )?by|(?<=with |encrypted |login )password) "
                  + QUOTED),
          new Place(
              "machine ",
              "\\bmachine \\S{1,256}+\\s++(?:login\\s++\\S{1,256}+\\s++)?password\\s++" + ARGUMENT),
          new Place(
              "requirepass,masterauth,env ,set ",
              "(?:(?<![^\\n"
                  + "])(?:ENV |(?=requirepass|masterauth))|(?<=set)env |(?<=config |configure )set"
                  + " )"
                  + NAME
                  + " ++"
                  + ARGUMENT),
          new Place("<", "<(?:\\w{1,20}+:)?" + NAME + ">(?<secret>[^<\\n]{3,512}+)</"),
          new Place(
              "name,key",
              "(?i:name|key)[\"']? ?[:=] ?[\"']?"
                  + NAME
                  + "[\"']?,?\\s{0,40}+[\"']?(?i:value)[\"']? ?[:=] ?"
                  + ARGUMENT),
          new Place(
              "define(,setproperty(,setenv(,putenv(",
              "\\w++\\( ?[\"']" + NAME + "[\"'], ?" + QUOTED));

  /** The Go driver's address of a MySQL server, which has no scheme. */
  private static final Pattern BEFORE_TCP =
      Pattern.compile("\\w:(?<secret>[^\\s:@\"']{1,128}+)@tcp\\(");

  private static final Pattern SECRET_DATA =
      Pattern.compile("(?m)^(?:data|stringData):[ \\t]*+\\r?\\n");
  private static final Pattern SECRET_ENTRY =
      Pattern.compile("[ \\t]++(?:[\\w.-]++:[ \\t]++(?:[|>][+-]?(?=\\s))?)?([^\\r\\n]*+)\\r?\\n?");

  private SecretContextPatterns() {}

  /** Sets the bit of each character that is part of such a secret. */
  static void mark(String text, BitSet secret) {
    String lowerCase = inAsciiLowerCase(text);
    for (Place place : PLACES) {
      for (String start : place.starts()) {
        int at = lowerCase.indexOf(start);
        if (at >= 0) {
          Matcher found = place.pattern().get().matcher(text).useTransparentBounds(true);
          while (at >= 0) {
            boolean isHidden = found.region(at, text.length()).lookingAt() && mark(found, secret);
            at = lowerCase.indexOf(start, isHidden ? found.end() : at + 1);
          }
        }
      }
    }
    if (text.contains("@tcp(")) {
      BEFORE_TCP.matcher(text).results().forEach(found -> mark(found, secret));
    }
    if (text.contains("kind: Secret")) {
      markKubernetesSecrets(text, secret);
    }
  }

  /** Unlike {@link String#toLowerCase}, this keeps every character in its place. */
  private static String inAsciiLowerCase(String text) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      char c = characters[i];
      characters[i] = c >= 'A' && c <= 'Z' ? (char) (c + 32) : c < 0x80 ? c : '?';
    }
    return new String(characters);
  }

  private static boolean mark(MatchResult found, BitSet secret) {
    String value = found.group("secret");
    int quote = value.length() > 2 && "\"'".indexOf(value.charAt(0)) >= 0 ? 1 : 0;
    String bare = value.substring(quote, value.length() - quote);
    if (found.namedGroups().containsKey("name")) {
      String name = found.group("name");
      boolean named =
          switch (SecretNames.signOf(name)) {
            case STRONG -> true;
            case KEY -> name.endsWith("_KEY") || SecretAssignments.looksGenerated(bare);
            case WEAK -> SecretAssignments.looksGenerated(bare);
            case NONE -> false;
          };
      if (!named || (quote == 0 && PROSE.matcher(bare).matches())) {
        return false;
      }
    }
    if (SecretAssignments.isStandIn(bare)) {
      return false;
    }
    secret.set(found.start("secret") + quote, found.end("secret") - quote);
    return true;
  }

  /** Every value of a Secret is one, whatever its key is called. */
  private static void markKubernetesSecrets(String text, BitSet secret) {
    for (int start = 0; start < text.length(); ) {
      int next = text.indexOf("\n---", start + 1);
      int end = next < 0 ? text.length() : next;
      if (text.indexOf("kind: Secret", start, end) >= 0) {
        for (Matcher data = SECRET_DATA.matcher(text).region(start, end); data.find(); ) {
          Matcher entry = SECRET_ENTRY.matcher(text).region(data.end(), end);
          for (; entry.lookingAt(); entry.region(entry.end(), end)) {
            if (!SecretAssignments.isStandIn(entry.group(1))) {
              secret.set(entry.start(1), entry.end(1));
            }
          }
        }
      }
      start = end;
    }
  }
}
