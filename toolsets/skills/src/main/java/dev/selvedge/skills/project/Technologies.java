package dev.selvedge.skills.project;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Resources;
import dev.selvedge.search.text.TermTokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The programming languages that a search tells apart, and the libraries that go with each. */
public final class Technologies {
  /** A set of languages is a number with a bit for each; this many bits are used at most. */
  public static final int MAX_LANGUAGES = 24;

  /** "Go" as a language, and not as in "Go to", "Go-live" or "go/no-go". */
  private static final Pattern GO =
      Pattern.compile(
          "(?<=[\\w,] |\\()Go\\b(?![-/ ](?i:to|live|no)\\b)|\\bgo(?:\\.mod| (?:test|vet|mod|module|"
              + "code|service|project|program|cli|struct|interface|function|package)s?\\b)|"
              + "\\bin go\\b|^Go (?!to|ahead|through|over|back|on|for|and|with)");

  private static final Pattern NAMED_GO =
      Pattern.compile("(?<![^-]|no-)go(?![^-]|-(?:to|live|no)\\b)");

  private static final Lazy<Technologies> SHIPPED = new Lazy<>(Technologies::new);

  /**
   * One row of the list.
   *
   * @param libraries the name of each, by the word that a manifest has for it
   */
  record Language(String name, Pattern manifests, Map<String, String> libraries) {}

  private final List<Language> languages = new ArrayList<>();
  private final Map<String, String> anyLanguage = new HashMap<>();
  private final Map<String, Integer> implied = new HashMap<>();
  private final Map<String, Integer> bits = new HashMap<>();
  private final Set<String> names = new HashSet<>();

  private Technologies() {
    for (String line : Resources.text(Technologies.class, "technologies.tsv").lines().toList()) {
      if (!line.startsWith("#")) {
        read(Arrays.copyOf(line.split("\t", -1), 4));
      }
    }
  }

  private void read(String[] cells) {
    Map<String, String> libraries = new HashMap<>();
    for (String word : split(cells[2] + " " + requireNonNullElse(cells[3], ""))) {
      libraries.put(word.split("=", -1)[0], word.substring(word.indexOf('=') + 1));
    }
    names.addAll(libraries.values());
    if (cells[0].equals("-")) {
      anyLanguage.putAll(libraries);
      return;
    }
    int bit = 1 << languages.size();
    String manifests = cells[1].replace(".", "\\.").replace("*", ".*").replace(' ', '|');
    languages.add(new Language(cells[0], Pattern.compile(manifests), libraries));
    names.add(cells[0]);
    bits.put(cells[0], bit);
    split(cells[2]).forEach(word -> implied.put(word, bit));
    implied.put(cells[0], cells[0].equals("go") ? 0 : bit);
  }

  private static List<String> split(String words) {
    return Stream.of(words.split(" ")).filter(word -> !word.isEmpty()).toList();
  }

  public static Technologies shipped() {
    return SHIPPED.get();
  }

  /** The languages that a task or a description names, or implies by naming their libraries. */
  public int languagesIn(String text) {
    List<String> words = TermTokenizer.of(text);
    int found = words.contains("go") && GO.matcher(text).find() ? languagesOf(List.of("go")) : 0;
    for (String word : words) {
      found |= implied.getOrDefault(word, 0);
    }
    return found;
  }

  /** The languages that a skill is written for; none if it suits any. */
  public int languagesOfSkill(String name, String description) {
    String spaced = name.replaceAll("(?<=\\p{L})\\d+", "");
    int named =
        languagesIn(spaced) | (NAMED_GO.matcher(name).find() ? languagesOf(List.of("go")) : 0);
    if (named != 0) {
      return named;
    }
    int described = languagesIn(description);
    return Integer.bitCount(described) == 1 ? described : 0;
  }

  int languagesOf(List<String> stack) {
    return stack.stream().mapToInt(name -> bits.getOrDefault(name, 0)).reduce(0, (a, b) -> a | b);
  }

  List<String> namesOf(int set) {
    return languages.stream()
        .map(Language::name)
        .filter(name -> (bits.getOrDefault(name, 0) & set) != 0)
        .toList();
  }

  boolean knows(String name) {
    return names.contains(name);
  }

  Optional<Language> byManifest(String fileName) {
    return languages.stream().filter(it -> it.manifests().matcher(fileName).matches()).findFirst();
  }

  /** The names of the libraries among the words of a manifest. */
  Stream<String> libraries(Language language, List<String> words) {
    return words.stream()
        .map(word -> language.libraries().getOrDefault(word, anyLanguage.get(word)))
        .filter(Objects::nonNull);
  }
}
