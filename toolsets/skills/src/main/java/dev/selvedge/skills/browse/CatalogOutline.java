package dev.selvedge.skills.browse;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Verdict;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names of all skills at one generation of the catalog, small enough to filter in memory. */
final class CatalogOutline {
  /** {@code name} is in lower case. */
  record Entry(long id, SkillRef ref, String name, Verdict verdict) {}

  final long generation;
  final Lazy<List<String>> topics;
  final Lazy<List<Entry>> byName;

  /** An id changes with the content, and later ids are greater. */
  final List<Entry> newestFirst;

  /** One skill of each source in turn, so that no publisher fills the first pages. */
  final Lazy<List<Entry>> bySourceInTurn;

  CatalogOutline(Sql sql, long generation) {
    this.generation = generation;
    Map<String, String> sources = new HashMap<>();
    List<Entry> all =
        sql.list(
            "SELECT id, source, skill, verdict FROM skill ORDER BY id DESC",
            row -> {
              String skill = row.text("skill");
              return new Entry(
                  row.number("id"),
                  new SkillRef(sources.computeIfAbsent(row.text("source"), name -> name), skill),
                  skill.toLowerCase(Locale.ROOT),
                  row.choice("verdict", Verdict.class));
            });
    newestFirst = all;
    topics = new Lazy<>(() -> Topics.of(all));
    byName = new Lazy<>(() -> all.stream().sorted(Comparator.comparing(Entry::name)).toList());
    bySourceInTurn = new Lazy<>(() -> inTurn(all));
  }

  private static List<Entry> inTurn(List<Entry> newestFirst) {
    Map<String, Integer> taken = new HashMap<>();
    List<List<Entry>> rounds = new ArrayList<>();
    for (Entry entry : newestFirst.reversed()) {
      int round = taken.merge(entry.ref().source(), 1, Integer::sum) - 1;
      if (round == rounds.size()) {
        rounds.add(new ArrayList<>());
      }
      rounds.get(round).add(entry);
    }
    return rounds.stream().flatMap(List::stream).toList();
  }
}
