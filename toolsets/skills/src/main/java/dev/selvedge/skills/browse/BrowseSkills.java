package dev.selvedge.skills.browse;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.audit.Verdict;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.skills.browse.CatalogOutline.Entry;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.EarlierVersion;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.index.SkillIndex;
import dev.selvedge.skills.learning.Usage;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.source.Origin;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the skills that have some words, with no judgement of whether they fit a task. */
public final class BrowseSkills {
  public static final String NAME = "browse_skills";
  public static final String SOURCES = "browse_skill_sources";
  private static final int USUAL_LIMIT = 24;

  /**
   * The orders of a list. {@code MATCH} puts skills that are named after the words first, then goes
   * by use.
   */
  public enum Order {
    MATCH,
    USE,
    RATING,
    RECENT,
    NAME
  }

  record Input(
      @Doc("Words that must all be in the name or description") @Range(max = 200)
          @Nullable String words,
      @Doc("One of the topics, or any other word") @Range(max = 100) @Nullable String topic,
      @Doc("Only this source") @Range(max = 400) @Nullable String source,
      @Doc("Only this verdict; by default all that are not withheld") @Nullable Verdict verdict,
      @Doc("Only these skills") @Range(max = 500) List<SkillRef> among,
      @Doc("The order; match by default") @Nullable Order sort,
      @Doc("How many to pass over first") @Range(min = 0) @Nullable Integer offset,
      @Doc("How many to list; 24 by default") @Range(min = 1, max = 100) @Nullable Integer limit) {}

  /** One skill of a list. */
  public record Item(
      @Doc("Where it comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("What it does, in its author's words") @Untrusted String description,
      @Doc("The result of its audit, after policy and waivers") Verdict verdict,
      @Doc("Its audit, policy and waivers, where the verdict is not the audit's alone")
          @Nullable Standing standing,
      @Doc("How the team uses and rates it") Usage usage,
      @Doc("When its content last changed here, if it has") @Nullable Instant changedAt) {
    public SkillRef ref() {
      return new SkillRef(source, skill);
    }
  }

  /** A page of a list. */
  public record Output(
      @Doc("The skills") List<Item> skills,
      @Doc("How many there are in all") long total,
      @Doc("What the skills of the catalog, or of the source, are most often named after")
          List<String> topics,
      @Doc("Those of 'among' that are not in the catalog") List<SkillRef> removed) {}

  record Which(@Doc("Only this source") @Range(max = 400) @Nullable String source) {}

  /** What anyone may know of a source. */
  public record SourceSummary(
      @Doc("Its name") String source,
      @Doc("How it is read") Origin.Kind kind,
      @Doc("The branch, tag or commit that it follows, if one was given") @Nullable String ref,
      @Doc("The commit that was last read") @Nullable String commit,
      @Doc("When it was last read") Instant syncedAt,
      @Doc("Its skills on offer") long skills,
      @Doc("Its withheld skills") long withheld,
      @Doc("Loads of its skills in the last 30 days") long loads) {}

  /** The sources. */
  public record Sources(
      @Doc("The most used first, then the largest") List<SourceSummary> sources) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillIndex index;
  private final SkillResolver.Gate gate;
  private @Nullable CatalogOutline outline;

  public BrowseSkills(
      ToolsetContext context,
      Supplier<Catalog> catalog,
      SkillIndex index,
      SkillResolver.Gate gate) {
    this.context = context;
    this.catalog = catalog;
    this.index = index;
    this.gate = gate;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named(NAME, Input.class, Output.class)
            .description(
                "Lists skills by keyword, topic and source, in order of use, rating or change.")
            .effect(Effect.READ)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS, Trait.ANONYMOUS)
            .handler(this::browse),
        Tool.named(SOURCES, Which.class, Sources.class)
            .description(
                "Lists the catalog's sources with their sizes and use, and without their"
                    + " addresses.")
            .effect(Effect.READ)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS, Trait.ANONYMOUS)
            .handler((which, _) -> sources(which.source())));
  }

  private synchronized CatalogOutline outline() {
    long generation = catalog.get().generation();
    if (outline == null || outline.generation != generation) {
      outline = new CatalogOutline(context.database(), generation);
    }
    return outline;
  }

  private Output browse(Input input, Call call) {
    CatalogOutline all = outline();
    Order order = requireNonNullElse(input.sort(), Order.MATCH);
    String words = requireNonNullElse(input.words(), "");
    String source = input.source() == null ? null : source(input.source()).name();
    List<Entry> within =
        (switch (order) {
              case RECENT -> all.newestFirst;
              case NAME -> all.byName.get();
              case MATCH, USE, RATING -> all.bySourceInTurn.get();
            })
            .stream()
                .filter(entry -> source == null || entry.ref().source().equals(source))
                .toList();
    Set<SkillRef> among = Set.copyOf(input.among());
    List<Entry> matches =
        within.stream()
            .filter(
                entry ->
                    input.verdict() == null
                        ? entry.verdict() != Verdict.WITHHELD
                        : entry.verdict() == input.verdict())
            .filter(entry -> among.isEmpty() || among.contains(entry.ref()))
            .filter(having(requireNonNullElse(input.topic(), ""), false, call))
            .filter(having(words, true, call))
            .toList();
    Map<SkillRef, Usage> usage = Usage.bySkill(context);
    List<Long> page =
        sorted(
                matches,
                order,
                usage,
                words.isBlank() ? requireNonNullElse(input.topic(), "") : words)
            .skip(requireNonNullElse(input.offset(), 0))
            .limit(requireNonNullElse(input.limit(), USUAL_LIMIT))
            .map(Entry::id)
            .toList();
    Function<Skill, @Nullable Standing> standings = gate.standings();
    return new Output(
        catalog.get().byIds(page).stream()
            .map(
                skill ->
                    new Item(
                        skill.source(),
                        skill.skill(),
                        skill.description(),
                        skill.verdict(),
                        standings.apply(skill),
                        usage.getOrDefault(skill.ref(), Usage.NONE),
                        EarlierVersion.of(context.database(), skill).stream()
                            .findFirst()
                            .map(EarlierVersion::replacedAt)
                            .orElse(null)))
            .toList(),
        matches.size(),
        source == null ? all.topics.get() : Topics.of(within),
        input.among().stream().filter(skill -> catalog.get().find(skill).isEmpty()).toList());
  }

  /**
   * Words count in any of their forms. One that is still being typed may be the start of a word in
   * a name.
   */
  private Predicate<Entry> having(String text, boolean typed, Call call) {
    List<String> words = TermTokenizer.of(text);
    if (text.isBlank()) {
      return _ -> true;
    }
    List<String> terms = TermTokenizer.terms(words);
    long[] ids =
        terms.isEmpty()
            ? new long[0]
            : LongStream.of(index.read(call.progress(), snapshot -> snapshot.idsHeadedBy(terms)))
                .map(SkillDocuments::skillId)
                .toArray();
    List<String> starts = typed ? startsOf(text) : List.of();
    return entry -> Arrays.binarySearch(ids, entry.id()) >= 0 || isNamedAfter(entry, starts);
  }

  private static List<String> startsOf(String text) {
    return Pattern.compile("[\\s_-]+")
        .splitAsStream(text.toLowerCase(Locale.ROOT))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static boolean isNamedAfter(Entry entry, List<String> starts) {
    for (String start : starts) {
      int at = entry.name().indexOf(start);
      while (at > 0 && Character.isLetterOrDigit(entry.name().charAt(at - 1))) {
        at = entry.name().indexOf(start, at + 1);
      }
      if (at < 0) {
        return false;
      }
    }
    return !starts.isEmpty();
  }

  private static Stream<Entry> sorted(
      List<Entry> matches, Order order, Map<SkillRef, Usage> usage, String words) {
    record Scored(Entry entry, double first, double second) {}
    if (order == Order.RECENT || order == Order.NAME) {
      return matches.stream();
    }
    List<String> starts = startsOf(words);
    List<String> stems = TermTokenizer.terms(TermTokenizer.of(words));
    String whole = String.join("-", starts);
    return matches.stream()
        .map(
            entry -> {
              Usage used = usage.getOrDefault(entry.ref(), Usage.NONE);
              double first =
                  order == Order.RATING
                      ? used.rating()
                      : order == Order.USE
                          ? 0
                          : entry.name().equals(whole)
                              ? 2
                              : isNamedAfter(entry, starts) || isNamedAfter(entry, stems) ? 1 : 0;
              return new Scored(entry, first, used.loads());
            })
        .sorted(
            Comparator.comparingDouble(Scored::first)
                .thenComparingDouble(Scored::second)
                .reversed())
        .map(Scored::entry);
  }

  private Source source(String name) {
    return catalog.get().source(name).orElseThrow(() -> catalog.get().noSuchSource(name));
  }

  private Sources sources(@Nullable String only) {
    Map<String, Long> offered = new HashMap<>();
    Map<String, Long> withheld = new HashMap<>();
    Map<String, Long> loads = new HashMap<>();
    outline()
        .newestFirst
        .forEach(
            entry ->
                (entry.verdict() == Verdict.WITHHELD ? withheld : offered)
                    .merge(entry.ref().source(), 1L, Long::sum));
    Usage.bySkill(context)
        .forEach((skill, usage) -> loads.merge(skill.source(), usage.loads(), Long::sum));
    return new Sources(
        (only == null ? catalog.get().sources() : List.of(source(only)))
            .stream()
                .map(
                    each ->
                        new SourceSummary(
                            each.name(),
                            each.origin().kind(),
                            each.origin().ref(),
                            each.commit(),
                            each.syncedAt(),
                            offered.getOrDefault(each.name(), 0L),
                            withheld.getOrDefault(each.name(), 0L),
                            loads.getOrDefault(each.name(), 0L)))
                .sorted(
                    Comparator.comparingLong(SourceSummary::loads)
                        .thenComparingLong(SourceSummary::skills)
                        .reversed())
                .toList());
  }
}
