package dev.selvedge.skills.rank;

import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Resources;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.text.SearchDocument;
import dev.selvedge.search.text.Shingles;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillText;
import dev.selvedge.skills.source.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers a skill with its copies, and picks the one of them that is likeliest the original. */
final class DuplicateGrouper {
  private static final double MIN_JACCARD = 0.95;

  /** An estimate this low is over four standard errors from a copy's. */
  private static final double MIN_ESTIMATE = 0.82;

  private static final int MAX_LISTED = 200;

  /** Differing texts that are read to confirm the copies of one skill. */
  private static final int MAX_COMPARED = 24;

  private static final int MAX_REMEMBERED = 50_000;

  /** Folders into which other people's skills are installed. */
  private static final Pattern INSTALLED =
      Pattern.compile("(^|/)(\\.[^/]+|vendor|node_modules|third[-_]party)/");

  /** A skill as it is offered. */
  record Family(Skill original, List<Skill> copies) {
    Stream<Skill> members() {
      return Stream.concat(Stream.of(original), copies.stream());
    }
  }

  private record Pair(String textSha256, String otherTextSha256) {}

  private final Supplier<Catalog> catalog;
  private final Map<Pair, Boolean> confirmed = new ConcurrentHashMap<>();
  private final Lazy<Set<String>> reputable = new Lazy<>(DuplicateGrouper::readStarterList);

  DuplicateGrouper(Supplier<Catalog> catalog) {
    this.catalog = catalog;
  }

  /** Leaves out the skills in {@code taken}, which belong to a better candidate's family. */
  Family of(
      Skill skill,
      Match match,
      Snapshot snapshot,
      Set<Long> taken,
      Function<List<Long>, List<Skill>> offerable)
      throws IOException {
    List<Long> keys =
        snapshot.lookalikes(match).stream()
            .filter(other -> other.similarity() >= MIN_ESTIMATE && !taken.contains(other.id()))
            .limit(MAX_LISTED)
            .map(Snapshot.Lookalike::id)
            .toList();
    Lazy<Shingles> shingles = new Lazy<>(() -> shingles(skill));
    Set<String> compared = new HashSet<>(Set.of(skill.textSha256()));
    List<Skill> family = new ArrayList<>(List.of(skill));
    for (Skill other : offerable.apply(keys)) {
      if (compared.size() <= MAX_COMPARED) {
        compared.add(other.textSha256());
      }
      if (compared.contains(other.textSha256()) && areCopies(skill, shingles, other)) {
        family.add(other);
      }
    }
    family.sort(originality(skill, match.isExactTitle()));
    return new Family(family.getFirst(), List.copyOf(family.subList(1, family.size())));
  }

  /** For a match that a family too large to list may have left out. */
  boolean areCopies(Skill skill, Match match, Skill other, Match otherMatch) {
    return match.sketch().similarity(otherMatch.sketch()) >= MIN_ESTIMATE
        && areCopies(skill, () -> shingles(skill), other);
  }

  private boolean areCopies(Skill skill, Supplier<Shingles> shingles, Skill other) {
    if (skill.textSha256().equals(other.textSha256())) {
      return true;
    }
    Pair pair = new Pair(skill.textSha256(), other.textSha256());
    Boolean known = confirmed.get(pair);
    if (known != null) {
      return known;
    }
    boolean copies = shingles.get().jaccard(shingles(other)) >= MIN_JACCARD;
    if (confirmed.size() >= MAX_REMEMBERED) {
      confirmed.clear();
    }
    confirmed.put(pair, copies);
    return copies;
  }

  private Shingles shingles(Skill skill) {
    SkillText text = catalog.get().text(skill);
    return Shingles.of(
        TermTokenizer.of(
            text.name()
                + "\n"
                + text.description()
                + "\n"
                + text.whenToUse()
                + "\n"
                + Texts.head(text.body(), SearchDocument.MAX_BODY)));
  }

  /**
   * A copy may carry other scripts than its original, so the audit comes first. Collections that
   * gather other people's skills are large, which is why the smaller source wins.
   */
  private Comparator<Skill> originality(Skill matched, boolean named) {
    Map<String, Long> sizes = new HashMap<>();
    return Comparator.<Skill, Boolean>comparing(skill -> skill.verdict() != Verdict.PASS)
        .thenComparing(skill -> skill.id() < Unlisted.FIRST_ID)
        .thenComparing(skill -> named && !skill.name().equals(matched.name()))
        .thenComparing(
            skill ->
                skill.claimed()
                    || !reputable.get().contains(skill.source().toLowerCase(Locale.ROOT)))
        .thenComparing(skill -> INSTALLED.matcher(skill.path()).find())
        .thenComparingLong(
            skill -> sizes.computeIfAbsent(skill.source(), name -> catalog.get().count(name, null)))
        .thenComparingLong(skill -> skill.path().chars().filter(letter -> letter == '/').count())
        .thenComparingLong(Skill::id);
  }

  private static Set<String> readStarterList() {
    return Stream.concat(
            Stream.of(Origin.BUILT_IN.name()), Resources.text(Origin.class, "starter.txt").lines())
        .map(line -> line.strip().toLowerCase(Locale.ROOT))
        .collect(toSet());
  }
}
