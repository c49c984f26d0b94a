package dev.selvedge.skills.habits;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * The UserPromptSubmit hook of Claude Code and Codex: reminds the model to look for a skill when a
 * prompt is specialist work. It opens no home and stores nothing.
 */
public final class PromptHook {
  static final String ADVICE =
      "This looks like specialist work. Before you start, call Selvedge's find_skill with the task"
          + " in one sentence, and load a skill with use_skill if one clearly fits. Choosing none"
          + " is valid.";

  private static final String REMINDER =
      "{\"hookSpecificOutput\":{\"hookEventName\":\"UserPromptSubmit\",\"additionalContext\":\""
          + ADVICE
          + "\"}}";

  private static final int LEAST_WORDS = 3;
  private static final int CLAUSE = 8;
  private static final int SENTENCE = 14;
  private static final int BRIEF = 40;

  private static final Set<String> MAKING =
      set(
          "create build write draft design make generate develop implement set prepare produce plan"
              + " analyze analyse audit review optimize optimise convert migrate configure automate"
              + " evaluate integrate predict provision");
  private static final Set<String> WORKING =
      set(
          "add fix debug improve help how need want extract fill merge edit deploy test investigate"
              + " diagnose refactor tune speed scrape translate turn summarize summarise compare"
              + " assess train transcribe visualize why update run draw find check");
  private static final Set<String> ASKING =
      set("what whats who when where which define is does did ok okay yes no");
  private static final Set<String> TRIFLES =
      set("typo typos rename whitespace indentation semicolon thanks thank undo revert");

  private PromptHook() {}

  /** Reads the host's event and prints a reminder, or nothing. A failure prints nothing. */
  public static void run(InputStream event, PrintStream out) {
    try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), event)) {
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        if (parser.nextToken() == JsonToken.VALUE_STRING && name.equals("prompt")) {
          if (isSpecialist(parser.getString())) {
            out.println(REMINDER);
            out.flush();
          }
        }
        parser.skipChildren();
      }
    } catch (RuntimeException _) {
      // The reminder is advice; no fault of ours may come between the user and their prompt.
    }
  }

  static boolean isSpecialist(String prompt) {
    String text = prompt.stripLeading();
    List<String> words = TaskKinds.words(text);
    boolean isCommand = text.startsWith("/") || text.startsWith("!") || text.startsWith("$");
    if (isCommand
        || words.size() < LEAST_WORDS
        || (words.size() < SENTENCE && !Collections.disjoint(TRIFLES, words))) {
      return false;
    }
    boolean makes = !Collections.disjoint(MAKING, words);
    boolean works = makes || !Collections.disjoint(WORKING, words);
    if (new TaskKinds().in(words).isEmpty()) {
      return words.size() >= (makes ? CLAUSE : works ? SENTENCE : BRIEF);
    }
    return works || words.size() >= SENTENCE || !ASKING.contains(words.getFirst());
  }

  private static Set<String> set(String words) {
    return Set.of(words.split(" ", -1));
  }
}
