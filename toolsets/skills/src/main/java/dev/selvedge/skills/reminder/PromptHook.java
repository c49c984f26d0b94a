package dev.selvedge.skills.reminder;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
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
    return !isCommand && !words.isEmpty() && SearchNeedClassifier.deservesSearch(words);
  }
}
