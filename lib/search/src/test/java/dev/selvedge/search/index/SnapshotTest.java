package dev.selvedge.search.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.text.SearchDocument;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
  @TempDir Path folder;

  private static List<Long> find(Snapshot snapshot, String query, Vector vector)
      throws IOException {
    return snapshot
        .search(Query.of(List.of(query), 10).encodedBy(() -> Optional.ofNullable(vector)))
        .matches()
        .stream()
        .map(Match::id)
        .toList();
  }

  private static Vector pointing(float... values) {
    return Vector.of(values);
  }

  @Test
  void wordsAndMeaningAreFoundAtOnceAndAnEncodersVectorOnceItIsAttached() throws IOException {
    try (EntryWriter writer = EntryWriter.open(folder)) {
      writer.add(new SearchDocument(1, "bread", "Bakes loaves", "Knead the dough"), null);
      writer.add(new SearchDocument(2, "taps", "Fixes leaks", "Replace the washer"), null);
      writer.commit(Map.of());
      try (Snapshot before = Snapshot.open(folder)) {
        assertThat(find(before, "kneading", null)).startsWith(1L);
        assertThat(find(before, "plumbing repair", null)).startsWith(2L);
        assertThat(find(before, "", pointing(0, 1))).isEmpty();
        assertThat(before.unencodedIds(0)).containsExactly(1, 2);

        writer.attach(1, pointing(1, 0));
        writer.attach(2, pointing(0, 1));
        writer.remove(1);
        assertThat(before.newer()).isEmpty();
        writer.commit(Map.of("by", "test"));

        try (Snapshot after = before.newer().orElseThrow()) {
          assertThat(find(after, "", pointing(0, 1))).containsExactly(2L);
          assertThat(after.notes()).containsEntry("by", "test");
        }
      }
    }
  }

  @Test
  void aPhraseCountsOnlyWhereItsWordsAreAdjacent() throws IOException {
    try (EntryWriter writer = EntryWriter.inMemory()) {
      writer.add(new SearchDocument(1, "a", "b", "request review branch pull"), null);
      writer.add(new SearchDocument(2, "a", "b", "review branch pull request"), null);
      writer.commit(Map.of());
      try (Snapshot snapshot = writer.snapshot()) {
        assertThat(snapshot.search(Query.of(List.of("pull request"), 10)).matches())
            .hasSize(2)
            .allSatisfy(
                match -> assertThat(match.signal(Signal.PHRASES) > 0).isEqualTo(match.id() == 2));
      }
    }
  }

  @Test
  void aWordCountsMostInTheTitleAndLeastInTheBodyAndARareOneMoreThanACommonOne()
      throws IOException {
    try (EntryWriter writer = EntryWriter.inMemory()) {
      writer.add(new SearchDocument(1, "loom", "yarn", "yarn"), null);
      writer.add(new SearchDocument(2, "yarn", "loom", "yarn"), null);
      writer.add(new SearchDocument(3, "yarn", "yarn", "loom"), null);
      writer.add(new SearchDocument(4, "yarn", "yarn", "heddle"), null);
      writer.commit(Map.of());
      try (Snapshot snapshot = writer.snapshot()) {
        Map<Long, Float> scores = new HashMap<>();
        snapshot
            .search(Query.of(List.of("loom heddle"), 10))
            .matches()
            .forEach(match -> scores.put(match.id(), match.signal(Signal.WORDS)));
        assertThat(scores.get(1L)).isGreaterThan(scores.get(2L));
        assertThat(scores.get(2L)).isGreaterThan(scores.get(3L));
        assertThat(scores.get(4L)).isGreaterThan(scores.get(3L));
      }
    }
  }

  @Test
  void marksHideDocumentsOrGiveThemPlacesOfTheirOwn() throws IOException {
    try (EntryWriter writer = EntryWriter.inMemory()) {
      for (int id = 0; id < 400; id++) {
        writer.add(
            new SearchDocument(id, "invoice " + id, "Writes an invoice", "", 1 << id % 2, ""),
            null);
      }
      writer.add(
          new SearchDocument(400, "billing", "Bills", "Send an invoice and wait", 0, "a"), null);
      writer.add(
          new SearchDocument(
              401, "dunning", "Reminds", "Chase what is owed, or an invoice", 4, "b"),
          null);
      writer.commit(Map.of());
      try (Snapshot snapshot = writer.snapshot()) {
        List<Match> matches =
            snapshot
                .search(Query.of(List.of("invoice"), 1).with(Set.of(), new Query.Marks(1, 2, 4)))
                .matches();

        assertThat(matches).extracting(Match::marks).containsExactlyInAnyOrder(2, 2, 2, 0, 4);
        assertThat(matches).extracting(Match::label).contains("a", "b");
      }
    }
  }

  @Test
  void aThousandCopiesDoNotHideAnotherDocument() throws IOException {
    try (EntryWriter writer = EntryWriter.inMemory()) {
      for (int id = 1; id <= 1000; id++) {
        writer.add(
            new SearchDocument(id, "invoice", "Writes an invoice", "Invoice the client"), null);
      }
      writer.add(new SearchDocument(0, "billing", "Bills", "Send an invoice and then wait"), null);
      writer.commit(Map.of());
      try (Snapshot snapshot = writer.snapshot()) {
        List<Match> matches = snapshot.search(Query.of(List.of("an invoice"), 10)).matches();

        assertThat(matches).extracting(Match::id).contains(0L);
        assertThat(snapshot.lookalikes(matches.getFirst())).hasSize(999);
      }
    }
  }

  @Test
  void anyTextIsAQueryAndAnyTitleIsFound() {
    Property.check(
        40,
        random -> {
          String title = "the " + Property.awkwardText(random, 30);
          try (EntryWriter writer = EntryWriter.inMemory()) {
            writer.add(new SearchDocument(1, title, "", Property.awkwardText(random, 300)), null);
            writer.add(new SearchDocument(2, "other", title, title.repeat(3)), null);
            writer.commit(Map.of());
            try (Snapshot snapshot = writer.snapshot()) {
              assertThat(find(snapshot, title, null)).startsWith(1L);
              assertThat(find(snapshot, Property.awkwardText(random, 300), null))
                  .isSubsetOf(1L, 2L);
            }
          }
        });
  }

  @Test
  void theShortlistIsTheTopOfAFullSort() {
    Property.check(
        200,
        random -> {
          float[] scores = new float[random.nextInt(2000)];
          BitSet eligible = new BitSet();
          for (int doc = 0; doc < scores.length; doc++) {
            scores[doc] = random.nextInt(3) == 0 ? 0 : random.nextInt(500) / 7f;
            eligible.set(doc, random.nextInt(4) > 0);
          }
          int size = 1 + random.nextInt(100);

          assertThat(
                  TopDocuments.best(
                      scores, eligible, IntStream.range(0, scores.length).toArray(), size))
              .isEqualTo(
                  eligible.stream()
                      .filter(doc -> scores[doc] > 0)
                      .boxed()
                      .sorted(Comparator.comparingDouble(doc -> -scores[doc]))
                      .limit(size)
                      .mapToInt(doc -> doc)
                      .toArray());
        });
  }

  @Test
  void threeGenerationsAreKeptAndAFlippedByteIsNoticed() throws IOException {
    IndexVersions generations = new IndexVersions(folder);
    for (int build = 0; build < 4; build++) {
      try (EntryWriter writer = EntryWriter.open(generations.draft())) {
        writer.add(new SearchDocument(build, "title", "summary", "body"), null);
        writer.commit(Map.of());
      }
      generations.promote();
    }
    assertThat(generations.kept()).containsExactly(4, 3, 2);
    assertThat(generations.current()).hasValue(4);
    IndexVersions.verify(generations.folder(4));

    Path file = generations.folder(4).resolve("_0.cfs");
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);

    assertThatThrownBy(() -> IndexVersions.verify(generations.folder(4)))
        .isInstanceOf(IOException.class);
  }
}
