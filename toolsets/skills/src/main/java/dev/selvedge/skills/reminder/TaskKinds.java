package dev.selvedge.skills.reminder;

import dev.selvedge.api.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A fixed list of specialist kinds of task, each with the words that give it away. */
final class TaskKinds {
  /**
   * One kind of task.
   *
   * @param query what is searched for on its behalf, in place of anything that the user typed
   */
  record Kind(String id, String query) {}

  /** A kind, and the word of the list that pointed to it. */
  record Hit(Kind kind, String word) {}

  private static final int MAX_READ = 20_000;
  private static final int MAX_PHRASE_WORDS = 4;

  private final List<Kind> kinds = new ArrayList<>();
  private final Map<String, Kind> byPhrase = new HashMap<>();

  TaskKinds() {
    for (String line : Resources.text(TaskKinds.class, "task-kinds.tsv").strip().split("\n", -1)) {
      String[] columns = line.split("\t", -1);
      Kind kind = new Kind(columns[0], columns[1]);
      kinds.add(kind);
      for (String phrase : columns[2].split(",", -1)) {
        byPhrase.put(phrase, kind);
      }
    }
  }

  List<Kind> all() {
    return kinds;
  }

  List<Hit> in(List<String> words) {
    List<Hit> hits = new ArrayList<>();
    for (int start = 0; start < words.size(); start++) {
      for (int end = start + 1; end <= Math.min(words.size(), start + MAX_PHRASE_WORDS); end++) {
        String phrase = String.join(" ", words.subList(start, end));
        if (!byPhrase.containsKey(phrase) && phrase.endsWith("s")) {
          phrase = phrase.substring(0, phrase.length() - 1);
        }
        Kind kind = byPhrase.get(phrase);
        if (kind != null) {
          hits.add(new Hit(kind, phrase));
        }
      }
    }
    return hits;
  }

  static List<String> words(String prompt) {
    List<String> words = new ArrayList<>();
    int length = Math.min(prompt.length(), MAX_READ);
    for (int at = 0, start = 0; at <= length; at++) {
      if (at == length || !Character.isLetterOrDigit(prompt.charAt(at))) {
        if (at > start) {
          words.add(prompt.substring(start, at).toLowerCase(Locale.ROOT));
        }
        start = at + 1;
      }
    }
    return words;
  }
}
