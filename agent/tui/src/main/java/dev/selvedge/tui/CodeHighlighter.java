package dev.selvedge.tui;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Colours the comments, strings, numbers and keywords of code. It never changes the text. */
final class CodeHighlighter {
  private static final AttributedStyle KEYWORD = Screen.PLAIN.foreground(AttributedStyle.MAGENTA);
  private static final String QUOTED =
      "\"(?:\\\\.|[^\"\\\\\\n])*+\"|(?<!\\w)'(?:\\\\.|[^'\\\\\\n])*+'";
  private static final String HASH = "(?<!\\S)#[^\\n]*";
  private static final String BLOCK = "/\\*[\\s\\S]*?(?:\\*/|\\z)";
  private static final String TRIPLE = "\"{3}[\\s\\S]*?(?:\"{3}|\\z)|'{3}[\\s\\S]*?(?:'{3}|\\z)|";

  private record Language(String names, Pattern tokens) {
    Language(String names, String comment, String string, String keywords) {
      this(
          names,
          Pattern.compile(
              "("
                  + comment
                  + ")|("
                  + string
                  + ")|(\\b\\d[\\w.]*)|(?<![\\w.$-])("
                  + keywords.replace(' ', '|')
                  + ")(?![\\w-])"));
    }
  }

  private static final List<Language> LANGUAGES =
      List.of(
          new Language(
              "java|kotlin|kt|scala|groovy|c|h|cpp|c\\+\\+|cs|csharp|go|rust|rs|swift|dart|php|zig|[jt]sx?|[cm]js|javascript|typescript",
              "//[^\\n]*|" + BLOCK,
              TRIPLE + "`[^`]*+`|" + QUOTED,
              "abstract as async await bool boolean break case catch char class const continue"
                  + " default defer do double else enum export extends false final finally float fn"
                  + " for from fun func function go if impl implements import in int interface let"
                  + " long match mod mut namespace new nil null of override package private"
                  + " protected pub public record return sealed self static struct super switch"
                  + " this throw throws trait true try type typedef undefined use using val var"
                  + " void while yield"),
          new Language(
              "py|python\\d?|rb|ruby|perl|r|elixir",
              HASH,
              TRIPLE + QUOTED,
              "and as assert async await begin break case class continue def del do elif else elsif"
                  + " end except False false finally for from global if import in is lambda match"
                  + " module nil None not or pass raise rescue return self True true try unless"
                  + " while with yield"),
          new Language(
              "sh|bash|zsh|shell|console|make|makefile|dockerfile",
              HASH,
              QUOTED,
              "case do done elif else esac export fi for function if in local return set then until"
                  + " while FROM RUN COPY CMD ENV WORKDIR"),
          new Language("json[c5l]?|ya?ml|toml|ini", HASH, QUOTED, "true false null"),
          new Language(
              "sql|psql|postgresql|mysql|sqlite",
              "--[^\\n]*|" + BLOCK,
              QUOTED,
              "(?i:add alter and as by case create delete distinct drop else end from group having"
                  + " in index inner insert into is join key left limit not null on or order"
                  + " primary select set table then union update values when where with)"),
          new Language(
              "html|xml|svg|vue",
              "<!--[\\s\\S]*?(?:-->|\\z)",
              QUOTED,
              "(?:(?<=<)|(?<=</))[\\w:.-]+"),
          new Language("s?css", BLOCK, QUOTED, "[a-z-]++(?=:\\s)"));

  private CodeHighlighter() {}

  /** {@code info} is what follows a fence. Code in an unknown language has one colour. */
  static List<AttributedString> lines(String code, String info) {
    String name = info.strip().toLowerCase(Locale.ROOT).split("[\\s,{]", 2)[0];
    if (name.equals("diff") || name.equals("patch")) {
      return code.lines().map(CodeHighlighter::diffLine).toList();
    }
    return LANGUAGES.stream()
        .filter(language -> name.matches(language.names()))
        .findFirst()
        .map(language -> colour(code, language.tokens()))
        .orElseGet(() -> code.lines().map(each -> Screen.line(Screen.CODE, each)).toList());
  }

  static AttributedString diffLine(String text) {
    boolean isHeader =
        Stream.of("@@", "+++ ", "--- ", "diff ", "index ").anyMatch(text::startsWith);
    return Screen.line(
        isHeader
            ? Screen.FAINT
            : text.startsWith("+") ? Screen.GOOD : text.startsWith("-") ? Screen.BAD : Screen.PLAIN,
        text);
  }

  private static List<AttributedString> colour(String code, Pattern tokens) {
    List<AttributedStringBuilder> lines = new ArrayList<>(List.of(new AttributedStringBuilder()));
    int done = 0;
    for (Matcher token = tokens.matcher(code); token.find(); done = token.end()) {
      add(lines, Screen.PLAIN, code.substring(done, token.start()));
      add(
          lines,
          token.group(1) != null
              ? Screen.FAINT
              : token.group(2) != null
                  ? Screen.GOOD
                  : token.group(3) != null ? Screen.CODE : KEYWORD,
          token.group());
    }
    add(lines, Screen.PLAIN, code.substring(done));
    if (lines.getLast().isEmpty()) {
      lines.removeLast();
    }
    return lines.stream().map(AttributedStringBuilder::toAttributedString).toList();
  }

  private static void add(List<AttributedStringBuilder> lines, AttributedStyle style, String text) {
    String[] pieces = text.split("\n", -1);
    for (int i = 0; i < pieces.length; i++) {
      if (i > 0) {
        lines.add(new AttributedStringBuilder());
      }
      lines.getLast().append(Screen.line(style, pieces[i]));
    }
  }
}
