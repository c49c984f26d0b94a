package dev.selvedge.search.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;

class WordCacheTest {
  @Test
  void itGivesTheWordsAndTermsThatAQueryGets() {
    WordCache cache = new WordCache();
    Property.check(
        300,
        random -> {
          String text =
              Property.awkwardText(random, 100) + Property.text(random, "aAbBnNeEtTcC01 .#+", 400);
          List<WordCache.Word> words = TermTokenizer.of(text, cache);

          assertThat(words.stream().map(WordCache.Word::text).toList())
              .isEqualTo(TermTokenizer.of(text));
          assertThat(words).allMatch(word -> word.term().equals(TermTokenizer.stem(word.text())));
        });
  }
}
