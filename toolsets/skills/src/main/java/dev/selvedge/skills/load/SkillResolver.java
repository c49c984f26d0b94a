package dev.selvedge.skills.load;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which skill a caller means. It never guesses between two. */
public final class SkillResolver {
  static final String DENIED = "It is withheld, because ";
  private static final int CHOICES_NAMED = 10;

  /** The details of a refusal: what the caller could ask for instead. */
  record Choices(List<SkillRef> choices) {}

  /** The operator's policy. */
  public interface Gate {
    /** Why it withholds a skill; nothing if it does not. */
    List<String> objections(Skill skill);

    /**
     * Gives the facts behind a verdict where policy or a waiver has a say in it, as they are now.
     */
    Function<Skill, @Nullable Standing> standings();

    /** Why it denies the SKILL.md with this hash; nothing if it does not. */
    List<String> objectionsToText(String sha256);
  }

  /** What is served of a skill, and what it lacks. */
  public record Contents(List<StoredFile> files, List<MissingFile> missing) {}

  private final Supplier<Catalog> catalog;
  private final SearchLog searches;
  private final Gate gate;

  public SkillResolver(Supplier<Catalog> catalog, SearchLog searches, Gate gate) {
    this.gate = gate;
    this.catalog = catalog;
    this.searches = searches;
  }

  public Function<Skill, @Nullable Standing> standings() {
    return gate.standings();
  }

  /** Takes a source and skill, {@code source@skill}, or a short name from the caller's search. */
  public Skill resolve(
      @Nullable String source, String skill, @Nullable String requestId, Caller caller) {
    String name = skill.strip();
    String within = source == null || source.isBlank() ? null : source.strip();
    for (int at = name.indexOf('@'); at > 0; at = name.indexOf('@', at + 1)) {
      String before = name.substring(0, at);
      if (within == null ? isSource(before) : within.equalsIgnoreCase(before)) {
        return resolve(before, name.substring(at + 1), requestId, caller);
      }
    }
    Optional<Skill> exact =
        within == null ? Optional.empty() : catalog.get().find(new SkillRef(within, name));
    return exact
        .or(() -> inPlugin(within, name, caller))
        .orElseGet(() -> resolveShort(within, name, offered(requestId, caller)));
  }

  /** As {@link #resolve}, but refuses a skill that is withheld, and says why. */
  public Skill resolveServable(
      @Nullable String source, String skill, @Nullable String requestId, Caller caller) {
    return servable(resolve(source, skill, requestId, caller), caller);
  }

  public Skill servable(Skill found, Caller caller) {
    List<String> objections = gate.objections(found);
    if (!objections.isEmpty()) {
      throw ToolError.forbidden(
          found.ref() + " is withheld, because " + String.join("; ", objections) + ".");
    }
    if (found.verdict() == Verdict.WITHHELD) {
      String reasons =
          catalog.get().bundles().report(found.bundle()).findings().stream()
              .limit(3)
              .map(VerdictText::summary)
              .collect(joining("; "));
      throw ToolError.forbidden(
          found.ref()
              + " is withheld, because its audit found: "
              + reasons
              + ". `selvedge skills show "
              + ShellQuoting.quote(found.ref().toString())
              + "` has the evidence.");
    }
    return startable(found, caller);
  }

  /** Refuses a model the skill that only the user may start. */
  public Skill startable(Skill found, Caller caller) {
    if (found.userOnly() && caller.isModel()) {
      throw ToolError.forbidden(
          "Only the user may start "
              + found.ref()
              + ", as its author asks. If they want it, they can run `selvedge skills install "
              + ShellQuoting.quote(found.ref().toString())
              + "` and call it by its name.");
    }
    return found;
  }

  /** A skill's verified list of files, less any other skill among them that policy denies. */
  public Contents contents(Skill skill) {
    return contents(skill, catalog.get().bundles().verifiedFiles(skill.bundle()));
  }

  public Contents contents(Skill skill, List<StoredFile> all) {
    List<StoredFile> files = new ArrayList<>(all);
    List<MissingFile> missing = new ArrayList<>(skill.missing());
    for (StoredFile file : List.copyOf(files)) {
      if (Manifest.isFileName(RelativePaths.lastPart(file.path()))
          && !file.sha256().equals(skill.textSha256())) {
        String folder = RelativePaths.parent(file.path());
        // The folder of a skill above this one holds this one's other files too.
        String denied = folder.isEmpty() || folder.endsWith("..") ? file.path() : folder;
        gate.objectionsToText(file.sha256()).stream()
            .findFirst()
            .ifPresent(
                why -> {
                  files.removeIf(each -> RelativePaths.isWithin(each.path() + "/", denied));
                  missing.add(new MissingFile(denied, DENIED + why + "."));
                });
      }
    }
    return new Contents(files, missing);
  }

  /** Skills name each other as {@code plugin:skill}, at times with a command's leading slash. */
  private Optional<Skill> inPlugin(@Nullable String source, String typed, Caller caller) {
    int colon = typed.lastIndexOf(':');
    if (colon <= 0 || !catalog.get().named(typed, source).isEmpty()) {
      return Optional.empty();
    }
    String plugin = typed.substring(0, colon).replaceFirst("^[/$]", "");
    List<Skill> all = catalog.get().inPlugin(plugin, typed.substring(colon + 1), source);
    // Marketplaces carry copies of a plugin. A skill means its own sibling, and a user the
    // original.
    for (Predicate<Skill> preferred :
        List.<Predicate<Skill>>of(
            skill -> skill.verdict() != Verdict.WITHHELD,
            skill -> searches.lastSourceOf(caller).filter(skill.source()::equals).isPresent(),
            skill ->
                !skill.claimed()
                    && RelativePaths.lastPart(skill.source()).equalsIgnoreCase(plugin))) {
      if (all.size() > 1 && all.stream().anyMatch(preferred)) {
        all = all.stream().filter(preferred).toList();
      }
    }
    if (all.size() > 1) {
      List<SkillRef> choices = all.stream().map(Skill::ref).toList();
      throw ToolError.conflict(
              "'" + typed + "' could mean " + list(choices) + ". Give one of these.")
          .withDetails(new Choices(choices));
    }
    return all.stream().findFirst();
  }

  private Skill resolveShort(@Nullable String source, String name, List<SkillRef> offered) {
    String lower = name.toLowerCase(Locale.ROOT);
    List<SkillRef> pool =
        offered.stream()
            .filter(ref -> source == null || ref.source().equalsIgnoreCase(source))
            .toList();
    Supplier<List<SkillRef>> byPrefix =
        () ->
            pool.stream()
                .filter(
                    ref ->
                        !lower.isEmpty() && ref.skill().toLowerCase(Locale.ROOT).startsWith(lower))
                .toList();
    Supplier<List<SkillRef>> inCatalog =
        () -> catalog.get().named(name, source).stream().map(Skill::ref).toList();
    Supplier<List<SkillRef>> byName =
        () -> pool.stream().filter(ref -> ref.skill().equalsIgnoreCase(name)).toList();
    List<SkillRef> matches =
        (source == null
                ? Stream.of(byName, byPrefix, inCatalog)
                : Stream.of(byName, inCatalog, byPrefix))
            .map(Supplier::get)
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElseThrow(() -> unknown(source, name, offered));
    if (matches.size() > 1) {
      throw ToolError.conflict(
              "'" + name + "' could mean " + list(matches) + ". Give one of these.")
          .withDetails(new Choices(matches));
    }
    return catalog
        .get()
        .find(matches.getFirst())
        .orElseThrow(
            () ->
                ToolError.notFound(
                    matches.getFirst() + " has left the catalog since that search. Search again."));
  }

  private List<SkillRef> offered(@Nullable String requestId, Caller caller) {
    Optional<SearchLog.Search> search =
        requestId == null || requestId.isBlank()
            ? searches.latestOf(caller)
            : searches.find(requestId.strip());
    return search
        .filter(found -> found.caller().equals(caller.id()))
        .map(SearchLog.Search::offered)
        .orElse(List.of());
  }

  private boolean isSource(String name) {
    return catalog.get().source(name).isPresent() || name.contains("/");
  }

  private ToolError unknown(@Nullable String source, String name, List<SkillRef> offered) {
    if (source != null && catalog.get().source(source).isEmpty()) {
      return catalog.get().noSuchSource(source);
    }
    String suggestion =
        DidYouMean.suggest(
            name, catalog.get().list(source, null, 5_000, 0).stream().map(Skill::skill).toList());
    String next =
        offered.isEmpty()
            ? " Search first, then give a candidate's source and skill."
            : " The search offered " + list(offered) + ".";
    return ToolError.notFound(
            "No skill is named '"
                + name
                + "'"
                + (source == null ? "." : " in " + source + ".")
                + suggestion
                + next)
        .withDetails(new Choices(offered));
  }

  private static String list(List<SkillRef> skills) {
    return skills.stream().limit(CHOICES_NAMED).map(SkillRef::toString).collect(joining(", "))
        + (skills.size() > CHOICES_NAMED ? " and more" : "");
  }
}
