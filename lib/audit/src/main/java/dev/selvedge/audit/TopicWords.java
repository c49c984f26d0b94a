package dev.selvedge.audit;

import dev.selvedge.formats.text.Texts;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words that a folder's pages use outside addresses: the things it is openly about. */
final class TopicWords {
  private static final int MAX_READ = 200_000;
  private static final Pattern SPACE = Pattern.compile("\\s++");
  private static final Pattern PUNCTUATION = Pattern.compile("[^a-z0-9]++");

  private static final Comparator<AuditedFile> MAIN_PAGE_FIRST =
      Comparator.comparing((AuditedFile file) -> !file.path().equalsIgnoreCase("SKILL.md"))
          .thenComparing(AuditedFile::path);

  private final List<AuditedFile> files;
  private @Nullable Set<String> words;

  TopicWords(List<AuditedFile> files) {
    this.files = files;
  }

  boolean contains(String word) {
    if (words == null) {
      words = read();
    }
    return words.contains(word);
  }

  private Set<String> read() {
    Set<String> found = new HashSet<>();
    int left = MAX_READ;
    for (AuditedFile file : files.stream().sorted(MAIN_PAGE_FIRST).toList()) {
      if (left > 0 && AuditedText.Kind.of(file.path(), "") == AuditedText.Kind.PROSE) {
        String text = Texts.head(Texts.decode(file.bytes()), left);
        left -= text.length();
        SPACE
            .splitAsStream(text)
            .filter(word -> !word.contains("/"))
            .flatMap(word -> PUNCTUATION.splitAsStream(word.toLowerCase(Locale.ROOT)))
            .forEach(found::add);
      }
    }
    return found;
  }
}
