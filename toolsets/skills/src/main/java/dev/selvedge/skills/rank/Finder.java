package dev.selvedge.skills.rank;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Units;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillText;
import dev.selvedge.skills.index.ChosenEncoder;
import dev.selvedge.skills.index.CommitMetadata;
import dev.selvedge.skills.index.Encoders;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.index.SkillIndex;
import dev.selvedge.skills.project.TechStack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a task to the skills that are worth offering for it. */
public final class Finder {
  /** Matches that are read closely and judged. */
  public static final int POOL = 64;

  /** A part of a task earns a place for its own best skill with this chance that there is one. */
  private static final double MIN_PART_COVER = 0.5;

  /**
   * And with this chance that it calls for one, which a step such as "then send it to me" lacks.
   */
  private static final double MIN_PART_NEED = 0.9;

  /** A skill on offer, with the copies that it stands for. */
  public record Candidate(
      Skill skill, List<Skill> copies, double fit, Supplier<Explanation> explanation) {
    public Stream<Skill> family() {
      return Stream.concat(Stream.of(skill), copies.stream());
    }

    Candidate withFit(double other) {
      return new Candidate(skill, copies, other, explanation);
    }
  }

  /** Why a task that seems to call for a skill got none. */
  public enum Gap {
    NONE,
    NO_SKILL,
    UNREADABLE
  }

  /**
   * What a search came to.
   *
   * @param candidates best first; empty when nothing fits
   * @param favourites the best few of those that were wished for and are no candidates
   * @param withheld the best match, if audit or policy withholds it
   * @param notices what made this answer worse than it can be, as sentences
   */
  public record Answer(
      List<Candidate> candidates,
      List<Candidate> favourites,
      Ranker.Chances chances,
      @Nullable Skill withheld,
      Gap gap,
      List<String> notices) {
    Answer with(List<Candidate> others, List<String> otherNotices) {
      return new Answer(
          others, favourites, chances, withheld, others.isEmpty() ? gap : Gap.NONE, otherNotices);
    }
  }

  /**
   * What a caller wants of a search.
   *
   * @param favourites skills to judge wherever they rank, by their keys in the index
   * @param forModel leaves out the skills that only a person may start
   * @param mayRerank asked only when a reranker is about to be paid for
   */
  public record Wishes(
      int limit, Set<Long> favourites, boolean forModel, BooleanSupplier mayRerank) {
    public static Wishes builtInOrder(int limit) {
      return new Wishes(limit, Set.of(), false, () -> false);
    }
  }

  private final Supplier<Catalog> catalog;
  private final SkillIndex index;
  private final Encoders encoders;
  private final DuplicateGrouper copies;
  private final Reranker reranker;
  private final Supplier<Weights> weights;
  private final Unlisted.Cache joined = new Unlisted.Cache();

  public Finder(
      ToolsetContext context,
      Supplier<Catalog> catalog,
      SkillIndex index,
      Encoders encoders,
      Supplier<Weights> weights) {
    this.catalog = catalog;
    this.index = index;
    this.encoders = encoders;
    this.copies = new DuplicateGrouper(catalog);
    this.reranker = new Reranker(context);
    this.weights = weights;
  }

  /** Searches as a person at the command line does, outside any project. */
  public Answer find(String query, List<String> keywords, int limit, Progress progress) {
    return find(
        new Task(query, keywords, TechStack.NONE),
        new Wishes(limit, Set.of(), false, () -> true),
        progress);
  }

  public Answer find(Task asked, Wishes wishes, Progress progress) {
    return find(asked, wishes, Unlisted.NONE, progress);
  }

  /** The place, from 1, of the first unlisted skill among all matches, whether offered or not. */
  public OptionalInt placeOf(Task task, Unlisted unlisted, Progress progress) {
    long key = SkillDocuments.key(unlisted.entries().getFirst().skill());
    return index.read(
        progress,
        base -> {
          try (Snapshot snapshot = joined.join(base, unlisted)) {
            ScoredMatches pool =
                new Search(catalog.get(), snapshot, copies, Wishes.builtInOrder(1), unlisted)
                    .pool(task, null);
            int at =
                new Ranker(weights.get())
                    .order(pool).stream()
                        .filter(it -> !Ranker.isWithheld(it.match()))
                        .map(it -> it.match().id())
                        .toList()
                        .indexOf(key);
            return at < 0 ? OptionalInt.empty() : OptionalInt.of(at + 1);
          }
        });
  }

  public Answer find(Task asked, Wishes wishes, Unlisted unlisted, Progress progress) {
    Task task = inEnglishIfGiven(asked);
    // Started first, so that an encoder loads and works while the index opens and is searched.
    Optional<TaskEmbedding> encoding =
        encoders.configured().map(encoder -> new TaskEmbedding(encoder, task));
    try {
      boolean rerank = reranker.isConfigured();
      int depth = rerank ? Math.max(wishes.limit(), Reranker.DEPTH) : wishes.limit();
      Answer answer =
          index.read(
              progress, snapshot -> search(snapshot, task, encoding, wishes, unlisted, depth));
      return rerank ? reranked(answer, task.text(), wishes) : answer;
    } finally {
      // The process must not end while native code is loading.
      encoding.ifPresent(TaskEmbedding::await);
    }
  }

  /** English keywords stand in for a query in another language, with the product names in it. */
  private static Task inEnglishIfGiven(Task task) {
    String keywords = String.join(", ", task.keywords());
    return keywords.isEmpty()
            || LanguageDetector.isEnglish(task.query())
            || !LanguageDetector.isEnglish(keywords)
        ? task
        : new Task(keywords, LanguageDetector.namesIn(task.query()), task.stack());
  }

  private Answer search(
      Snapshot snapshot,
      Task task,
      Optional<TaskEmbedding> started,
      Wishes wishes,
      Unlisted unlisted,
      int depth)
      throws IOException {
    List<String> notices = new ArrayList<>();
    TaskEmbedding encoding = started.filter(_ -> suits(snapshot, notices)).orElse(null);
    Answer answer;
    try (Snapshot all = unlisted.isEmpty() ? snapshot.share() : joined.join(snapshot, unlisted)) {
      Search search = new Search(catalog.get(), all, copies, wishes, unlisted);
      answer =
          LanguageDetector.isEnglish(task.query())
              ? inEnglish(search, task, encoding, depth)
              : inAnotherLanguage(search, task, encoding, depth);
    }
    if (encoding != null) {
      shortcoming(encoding, snapshot).ifPresent(notices::add);
    }
    return answer.with(answer.candidates(), notices);
  }

  /** The whole task's best skill, then the best for each of its needs, then the whole's others. */
  private Answer inEnglish(Search search, Task task, @Nullable TaskEmbedding encoding, int depth)
      throws IOException {
    Ranker judge = new Ranker(weights.get());
    Answer whole = search.answer(search.pool(task, encoding), judge, depth);
    if (whole.chances().need() < Ranker.MIN_NEED) {
      return whole;
    }
    List<Candidate> forParts = new ArrayList<>();
    for (String need : TaskSplitter.of(task.query())) {
      Task part = new Task(need, List.of(), task.stack().orLanguages(task.languages()));
      Answer answer = search.answer(search.pool(part, null), judge, 1);
      if (answer.chances().cover() >= MIN_PART_COVER && answer.chances().need() >= MIN_PART_NEED) {
        forParts.add(answer.candidates().getFirst());
      }
    }
    return forParts.isEmpty()
        ? whole
        : whole.with(merged(whole.candidates(), forParts, depth), List.of());
  }

  private static List<Candidate> merged(
      List<Candidate> whole, List<Candidate> forParts, int depth) {
    Map<Long, Candidate> distinct = new LinkedHashMap<>();
    Stream.of(whole.stream().limit(1).toList(), forParts, whole)
        .flatMap(List::stream)
        .forEach(
            next ->
                distinct.merge(
                    next.skill().id(),
                    next,
                    (first, other) -> first.withFit(Math.max(first.fit(), other.fit()))));
    List<Candidate> merged = new ArrayList<>();
    for (Candidate next : distinct.values().stream().limit(depth).toList()) {
      merged.add(
          merged.isEmpty() ? next : next.withFit(Math.min(next.fit(), merged.getLast().fit())));
    }
    return merged;
  }

  private Answer inAnotherLanguage(
      Search search, Task task, @Nullable TaskEmbedding encoding, int depth) throws IOException {
    boolean read =
        encoding != null
            && encoding.await().isPresent()
            && encoders.configured().filter(ChosenEncoder::isMultilingual).isPresent();
    Answer answer =
        search.answer(
            search.pool(task, read ? encoding : null), new NonEnglishRanker(weights.get()), depth);
    return read || !answer.candidates().isEmpty()
        ? answer
        : new Answer(
            List.of(),
            List.of(),
            Ranker.Chances.NONE,
            answer.withheld(),
            Gap.UNREADABLE,
            List.of());
  }

  /** An index may predate a change of encoder. */
  private boolean suits(Snapshot snapshot, List<String> notices) {
    boolean suits = encoders.suit(CommitMetadata.of(snapshot));
    if (!suits) {
      notices.add(
          "The index was not made with the encoder that the settings name, so this search went"
              + " without it. `selvedge skills index rebuild` makes it again.");
    }
    return suits;
  }

  private static Optional<String> shortcoming(TaskEmbedding encoding, Snapshot snapshot) {
    int waiting = snapshot.unencoded(SkillDocuments.WITHHELD);
    if (encoding.failure().isPresent() || waiting == 0) {
      return encoding.failure().map(why -> why + " This search went without it.");
    }
    return Optional.of(
        Units.number(waiting)
            + " of "
            + Units.count(snapshot.sizeWithout(SkillDocuments.WITHHELD), "skill")
            + " have no vectors yet from the encoder. Unless an add is running, `selvedge skills"
            + " sync` finishes them.");
  }

  private Answer reranked(Answer answer, String query, Wishes wishes) {
    List<Candidate> candidates = answer.candidates();
    List<String> notices = new ArrayList<>(answer.notices());
    List<SkillText> texts =
        candidates.stream().map(candidate -> catalog.get().text(candidate.skill())).toList();
    if (candidates.size() > 1 && !wishes.mayRerank().getAsBoolean()) {
      notices.add("Today's allowance for reranking is used up, so this is the built-in order.");
    } else if (candidates.size() > 1) {
      try {
        candidates = reranker.order(query, texts).stream().map(candidates::get).toList();
      } catch (IOException e) {
        notices.add("The reranker " + e.getMessage() + ", so this is the built-in order.");
      }
    }
    return answer.with(candidates.stream().limit(wishes.limit()).toList(), notices);
  }
}
