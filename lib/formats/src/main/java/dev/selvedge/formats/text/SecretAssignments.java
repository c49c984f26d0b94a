package dev.selvedge.formats.text;

import java.util.BitSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the values that are given to {@linkplain SecretNames secret names} with {@code =} or {@code
 * :}. A quoted value is taken whole. A bare one may be code or prose, which its place tells apart.
 */
final class SecretAssignments {
  /** What a file's name says of its bare values. */
  enum Syntax {
    /** They are data, to the end of the line. */
    SETTINGS,
    /** They are expressions, unless inside a string or a comment. */
    CODE,
    UNKNOWN
  }

  private static final int MAX_NAME = 100;
  private static final int MAX_QUOTED = 8_192;

  /** A bare value is judged by its start, so that refusing one costs little. */
  private static final int MAX_JUDGED = 128;

  private static final Pattern NO_VALUE =
      Pattern.compile(
          "(?i)true|false|null|nil|none|undefined|yes|no|on|off|required|optional|string|str|bytes|int|number|bool(?:ean)?|any"
              + "|text|object|unknown|inherit|include|omit|same-origin|write|read|await|new|async|function|lambda|typeof|self|this|bearer|basic");

  /** Stands for a value that is kept elsewhere, or that was left out. */
  private static final Pattern STAND_IN =
      Pattern.compile(
          String.join(
              "|",
              "(?s)(?:\\w{1,10} )?\\\\?\\$(?:[{(].*|[A-Z_][A-Z0-9_]*+|[a-z_]++[A-Za-z_]*+(?:"
                  + " \\$.*)?|\\d|env:\\w++)",
              "(?:\\w{1,10} )?(?:[#%@]?\\{[^;]*}|\\{\\{.*|<.*>|%\\(?\\w*+\\)?[s%]?) ?",
              "(?:\\w{1,10} )?(?i:\\[redacted[^]]{0,12}]|<redacted.*|your[\\w .-]*+|[*x.•…_"
                  + " -]{3,}+)",
              "(?:env|op|vault|file):.*|process\\.env\\..*|[\\w-]{0,12}(?:\\.\\.\\.|…)",
              "[~^]\\d++\\.[\\dx.]++|(?:Get|New|Read|ConvertTo)-[A-Z][A-Za-z]++"));

  private static final Pattern EXPRESSION =
      Pattern.compile(
          "[!&*@$]?+[A-Za-z_][\\w$]*+(?:(?:\\??\\.|::|->)[A-Za-z_$]++\\d{0,3}+(?:[\\w$]*+(?=[(\\[]))?+)*+(?:!?[(\\[<].*|[!?)\\]}:]*+)");

  private static final Pattern VARIABLE_LIKE =
      Pattern.compile(
          "[!&*@$].*|.*[.(\\[<_>:].*|[a-z]++(?:[A-Z][a-z]++){1,8}+|(?:[A-Z][a-z]++){2,8}+");
  private static final Pattern TYPE = Pattern.compile("[\\w&.|\\[\\] ]{1,40}?= ?(?=[\"'])");
  private static final Pattern LINE_START =
      Pattern.compile(
          "[\\s\\x{FEFF}]*+(?:[^\\s:=]*+:\\d++[:-]|\\d++[:|\\x09→]|[-+#>;])?\\s*+(?:(?:export|set|ENV|ARG)"
              + " )?[\"']?");
  private static final Pattern MORE_WORDS =
      Pattern.compile(
          "(?: (?!(?:psql|mysql|npm|npx|node|python3?|docker|make|go|cargo|git|bash|sh|sudo|curl|rm)\\b)[\\p{L}\\p{N}!]++){1,24}+(?=\\r"
              + "?\\n"
              + "|\\z)");

  private final String text;
  private final Syntax syntax;
  private final BitSet secret;
  private final boolean hasLines;

  private SecretAssignments(String text, Syntax syntax, BitSet secret) {
    this.text = text;
    this.syntax = syntax;
    this.secret = secret;
    this.hasLines = text.indexOf('\n') >= 0;
  }

  /** Sets the bit of each character that is part of such a value. */
  static void mark(String text, Syntax syntax, BitSet secret) {
    SecretAssignments scan = new SecretAssignments(text, syntax, secret);
    for (int at = 1; at < text.length(); at++) {
      if (text.charAt(at) == '=' || text.charAt(at) == ':') {
        at = Math.max(at, scan.readAssignment(at) - 1);
      }
    }
  }

  static boolean isStandIn(String value) {
    return STAND_IN.matcher(value).matches();
  }

  /** Long, without blanks, and with the changes between letters and digits that words lack. */
  static boolean looksGenerated(String value) {
    int changes = 0;
    for (int i = 1; i < value.length(); i++) {
      char a = value.charAt(i - 1);
      char b = value.charAt(i);
      if (b == ' ' || b == '(' || b == '{') {
        return false;
      }
      changes +=
          (Character.isDigit(a) && Character.isLetter(b))
                  || (Character.isLetter(a) && Character.isDigit(b))
              ? 1
              : 0;
    }
    return value.length() >= 12 && changes >= 3;
  }

  /** Returns the place up to which the text has been dealt with. */
  private int readAssignment(int sign) {
    int nameEnd = skipBack(skipBack(sign, " \t", 40), "\"'\\]*`", 3);
    int nameStart = nameEnd;
    while (nameStart > 0
        && nameEnd - nameStart < MAX_NAME
        && isInName(text.charAt(nameStart - 1))) {
      nameStart--;
    }
    char next = charAt(sign + 1);
    if (nameEnd - nameStart < 2 || next == text.charAt(sign) || text.startsWith("//", sign + 1)) {
      return sign;
    }
    String name = text.substring(nameStart, nameEnd);
    SecretNames.Sign strength = SecretNames.signOf(name);
    if (strength == SecretNames.Sign.NONE) {
      if (!name.equalsIgnoreCase("key") && !name.equals("PWD")) {
        return sign;
      }
      // The shell's PWD is a path, and ODBC's a password.
      strength =
          name.equals("PWD") && charAt(nameStart - 1) == ';'
              ? SecretNames.Sign.STRONG
              : SecretNames.Sign.WEAK;
    }
    boolean isDefault = next == '-' && text.startsWith("${", nameStart - 2);
    int start = skip(sign + (next == '>' || next == '=' || isDefault ? 2 : 1), " \t", 40);
    Matcher type = TYPE.matcher(text).region(start, text.length());
    start = text.charAt(sign) == ':' && type.lookingAt() ? type.end() : start;
    Place place =
        new Place(
            name,
            strength,
            text.charAt(sign),
            start == sign + 1 && nameEnd == sign,
            startsLine(nameStart),
            charAt(nameStart - 1));
    int quote = "br\\@".indexOf(charAt(start)) >= 0 ? start + 1 : start;
    if ("\"'`".indexOf(charAt(quote)) >= 0) {
      return quoted(place, quote, charAt(start) == '\\');
    }
    return isDefault
        ? hide(start, find(start, "} \n"), strength == SecretNames.Sign.STRONG)
        : bare(place, start);
  }

  /**
   * Where a value stands.
   *
   * @param tight whether no blank lies around the sign
   * @param before the character before the name
   */
  private record Place(
      String name,
      SecretNames.Sign strength,
      char sign,
      boolean tight,
      boolean startsLine,
      char before) {
    boolean isVariable() {
      return sign == '=' && tight && name.equals(name.toUpperCase(Locale.ROOT));
    }

    /** In a query, a connection string or a flag. */
    boolean isParameter() {
      return sign == '=' && tight && (";?&".indexOf(before) >= 0 || name.startsWith("-"));
    }
  }

  private boolean isSecret(Place place, String value) {
    return switch (place.strength()) {
      case STRONG -> true;
      case KEY ->
          looksGenerated(value)
              || (place.isVariable() && syntax != Syntax.CODE)
              || (syntax == Syntax.SETTINGS && place.name().endsWith("_KEY"));
      case WEAK ->
          looksGenerated(value)
              || (place.isParameter() && place.name().matches("(?i).*sig(nature)?"));
      case NONE -> false;
    };
  }

  private int quoted(Place place, int quote, boolean escaped) {
    char mark = text.charAt(quote);
    boolean triple = charAt(quote + 1) == mark && charAt(quote + 2) == mark;
    int start = quote + (triple ? 3 : 1);
    // The quote may close a string that ends in the name, as in print("Password:", typed).
    if (" ,);+".indexOf(charAt(start)) >= 0 && !place.startsLine() && !place.isVariable()) {
      return start;
    }
    boolean spansLines = triple || (place.isVariable() && place.startsLine());
    int end = start;
    while (end < text.length()
        && end - start < MAX_QUOTED
        && text.charAt(end) != mark
        && (spansLines || text.charAt(end) != '\n')) {
      end += text.charAt(end) == '\\' && !escaped ? 2 : 1;
    }
    if (charAt(end) != mark) {
      int word = find(start, " \t\r\n");
      return hide(
          start,
          word,
          Character.isLetterOrDigit(charAt(start)) && isSecret(place, text.substring(start, word)));
    }
    while (syntax == Syntax.SETTINGS
        && !triple
        && charAt(end + 1) == mark
        && text.indexOf(mark, end + 2, find(end, "\n")) > 0) {
      end = text.indexOf(mark, end + 2); // A quote is written twice in YAML and SQL.
    }
    end -= escaped && end > start ? 1 : 0;
    String value = text.substring(start, end);
    boolean isItsName =
        !place.isVariable()
            && syntax != Syntax.SETTINGS
            && letters(value).equals(letters(place.name()));
    hide(
        start,
        end,
        isSecret(place, value) && !isItsName && !(mark == '`' && !looksGenerated(value)));
    return secret.get(start) ? end : start;
  }

  private int bare(Place place, int start) {
    boolean isSetting =
        place.startsLine()
            && (syntax == Syntax.SETTINGS || (place.isVariable() && syntax != Syntax.CODE));
    int end =
        find(
            start,
            isSetting ? " \t\r\n" : place.isVariable() ? " \t\r\n\"'`;" : " \t\r\n\"'`;&,\\");
    String word = text.substring(start, end);
    if (place.startsLine()
        && word.matches("[|>][+-]?")
        && place.strength() == SecretNames.Sign.STRONG) {
      return block(start, end);
    }

    if (word.isEmpty()
        || isStandIn(word)
        || (word.startsWith("<") && charAt(find(start, ">\n")) == '>')
        || !isSecret(place, word)
        || ("[{(<".indexOf(word.charAt(0)) >= 0 && !place.isVariable() && !place.isParameter())) {
      return start;
    }
    if (isSetting) {
      Matcher more = MORE_WORDS.matcher(text).region(end, text.length());
      return hide(
          start,
          syntax == Syntax.SETTINGS
              ? endOfSetting(start)
              : hasLines && more.lookingAt() ? more.end() : end,
          true);
    }
    if (place.isParameter()) {
      int field = find(start, word.startsWith("{") ? "}\n" : ";\"'\n=");
      return hide(
          start,
          place.before() != ';'
              ? end
              : charAt(field) == '}' ? field + 1 : charAt(field) == ';' ? field : end,
          true);
    }
    boolean endsLine = "\0\r\n#".indexOf(charAt(skip(end, " \t", MAX_NAME))) >= 0;
    if (EXPRESSION.matcher(word).matches() && !looksGenerated(word.replaceFirst("[(\\[].*", ""))) {
      boolean hasDigit = word.chars().anyMatch(Character::isDigit);
      boolean isData =
          syntax != Syntax.CODE
              && !VARIABLE_LIKE.matcher(word).matches()
              && (hasDigit
                  || (!SecretNames.isSecret(word)
                      && !place.name().equals("PASS")
                      && isWhereDataStands(place, endsLine, charAt(end))));
      if (!isData
          && !(syntax != Syntax.CODE
              && (place.isVariable() || (hasDigit && word.matches("[\\w-]++!*+"))))) {
        return start;
      }
    } else if ((syntax == Syntax.CODE && !place.isVariable() && !looksGenerated(word))
        || (place.sign() == ':' && !endsLine && word.chars().noneMatch(Character::isDigit))) {
      return start;
    }
    while (end > start && !word.startsWith("[") && ")]}".indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return hide(start, end, end - start >= 4 && !place.name().equals("PASS"));
  }

  /** A word of letters alone could be a variable, or the start of a sentence. */
  private static boolean isWhereDataStands(Place place, boolean endsLine, char after) {
    return (place.sign() == '=' && place.tight())
        ? after != ','
        : endsLine && (place.startsLine() || letters(place.name()).contains("password"));
  }

  /** The lines of a YAML block, which are indented further than its key. */
  private int block(int start, int headerEnd) {
    int line = text.lastIndexOf('\n', start) + 1;
    int indent = skip(line, " ", MAX_NAME) - line;
    int end = headerEnd;
    while (charAt(end) == '\r' || charAt(end) == '\n') {
      int next = skip(end, "\r\n", 4);
      int first = skip(next, " ", MAX_NAME);
      if (first - next <= indent) {
        break;
      }
      end = find(first, "\r\n", text.length());
      hide(first, end, true);
    }
    return end;
  }

  private int endOfSetting(int start) {
    int end = find(start, "\r\n", text.length());
    int comment = text.indexOf(" #", start, end);
    return Math.max(start, skipBack(comment < 0 ? end : comment, " \t", MAX_NAME));
  }

  private int hide(int start, int end, boolean isSecret) {
    String value = text.substring(start, end);
    if (!isSecret || value.length() < 3 || NO_VALUE.matcher(value).matches() || isStandIn(value)) {
      return start;
    }
    int whole = end - start == MAX_JUDGED ? find(end, " \t\r\n\"'`;&,", text.length()) : end;
    secret.set(start, whole);
    return whole;
  }

  private boolean startsLine(int nameStart) {
    int start = nameStart;
    while (start > 0 && text.charAt(start - 1) != '\n' && nameStart - start < MAX_NAME) {
      start--;
    }
    return nameStart - start < MAX_NAME
        && LINE_START.matcher(text).region(start, nameStart).matches();
  }

  private static String letters(String text) {
    return text.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "").replace(" ", "");
  }

  private static boolean isInName(char c) {
    return (c < 0x80 && Character.isLetterOrDigit(c)) || c == '_' || c == '-' || c == '.';
  }

  private char charAt(int at) {
    return at >= 0 && at < text.length() ? text.charAt(at) : '\0';
  }

  private int find(int from, String stops) {
    return find(from, stops, MAX_JUDGED);
  }

  private int find(int from, String stops, int most) {
    int at = from;
    while (at < text.length() && at - from < most && stops.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return at;
  }

  private int skip(int from, String skipped, int most) {
    int at = from;
    while (at - from < most && skipped.indexOf(charAt(at)) >= 0) {
      at++;
    }
    return Math.min(at, text.length());
  }

  private int skipBack(int from, String skipped, int most) {
    int at = from;
    while (from - at < most && skipped.indexOf(charAt(at - 1)) >= 0) {
      at--;
    }
    return at;
  }
}
