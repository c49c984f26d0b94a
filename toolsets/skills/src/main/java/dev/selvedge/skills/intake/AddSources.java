package dev.selvedge.skills.intake;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.crawl.Crawler;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.skills.source.SourceRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds sources to the catalog, or reads again those that it has. */
public final class AddSources {
  public record Input(
      @Doc(
              "owner/repo, a git URL, a folder, a zip, a dump, a file that lists sources, 'starter'"
                  + " or 'community'; or owner:NAME, topic:NAME, marketplace:OWNER/REPO or a site's"
                  + " URL")
          @Positional("SOURCE")
          @Range(min = 1, max = 10_000)
          List<String> sources,
      @Doc("The branch, tag or commit to follow; also written SOURCE#REF") @Nullable String ref,
      @Doc("Take only this folder of the source; also written SOURCE#REF:FOLDER")
          @Nullable String subfolder,
      @Doc("What to call the source in the catalog") @Range(min = 1, max = 200)
          @Nullable String name,
      @Doc("Take only these skills of the source; also written owner/repo@SKILL") @Range(max = 200)
          List<String> skill) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SourceImporter intake;

  public AddSources(ToolsetContext context, Supplier<Catalog> catalog, SourceImporter intake) {
    this.context = context;
    this.catalog = catalog;
    this.intake = intake;
  }

  public Tool<?, ?> tool() {
    return Tool.named("add_skills", Input.class, CatalogChanges.class)
        .description(
            "Reads, audits and indexes the skills of each source, and returns when all are"
                + " searchable. A source that is added again is replaced by what it holds now.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.OPEN_WORLD, Trait.IDEMPOTENT)
        .command(
            "skills add",
            "Add skills from repositories, folders, archives or dumps.",
            "skills add starter",
            "skills add topic:agent-skills",
            "skills add anthropics/skills@pdf",
            "skills add anthropics/skills ./my-skills",
            "skills add git@example.com:team/skills.git --ref v2 --subfolder skills")
        .view(CatalogChanges::view)
        .shortfall(CatalogChanges::shortfall)
        .handler(this::add);
  }

  public CatalogChanges add(Input input, Call call) {
    SourceParser parser =
        new SourceParser(
            context,
            call.caller().local(),
            new Crawler(context, call.caller().local(), call.progress()));
    input
        .sources()
        .forEach(
            source -> parser.add(source, new SourceParser.Options(input.ref(), input.subfolder())));
    List<CatalogChanges> changes =
        new ArrayList<>(parser.refused().stream().map(CatalogChanges::failure).toList());
    if (!parser.wanted().isEmpty()) {
      List<SourceRequest> named = name(parser.wanted(), input);
      named.forEach(each -> askBeforeReplacing(each.origin(), call));
      changes.add(intake.take(named, false, (_, _) -> true, call.progress()));
    }
    return CatalogChanges.sum(changes).unlessAllFailed();
  }

  private void askBeforeReplacing(Origin origin, Call call) {
    Optional<Origin> other =
        catalog
            .get()
            .source(origin.name())
            .map(Source::origin)
            .filter(old -> !Objects.equals(old.ref(), origin.ref()));
    if (other.isPresent()
        && call.person()
                .confirm(
                    "%s follows %s. Replace its skills with those of %s?"
                        .formatted(
                            origin.name(),
                            requireNonNullElse(other.get().ref(), "its default branch"),
                            requireNonNullElse(origin.ref(), "its default branch")))
            == UserPrompter.Answer.NO) {
      throw new ToolError(ErrorCode.CANCELLED, "Nothing was added.");
    }
  }

  /** Two folders called "skills" are two sources, so the second gets a number. */
  private List<SourceRequest> name(List<SourceRequest> wanted, Input input) {
    String chosen = input.name();
    if (chosen != null
        && (wanted.size() > 1 || wanted.getFirst().origin().kind() == Origin.Kind.DUMP)) {
      throw ToolError.invalid(
          "A name can be given to one source at a time, and not to a dump, whose lines name their"
              + " own.");
    }
    Map<String, Origin> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    catalog
        .get()
        .sources()
        .forEach(source -> known.put(source.name(), source.origin().named(source.name())));
    Map<String, SourceRequest> named = new LinkedHashMap<>();
    for (SourceRequest each : wanted) {
      Origin origin = each.origin();
      List<String> skills = new ArrayList<>(each.skills());
      skills.addAll(input.skill());
      if (origin.kind() != Origin.Kind.DUMP) {
        origin =
            origin.named(
                chosen != null ? checked(chosen, origin, known) : usualName(origin, known));
        origin = withSkills(origin, skills, known.get(origin.name()));
        known.put(origin.name(), origin);
      } else if (!skills.isEmpty()) {
        throw ToolError.invalid("A dump is added whole. Leave out --skill.");
      }
      Optional.ofNullable(named.get(origin.name()))
          .ifPresent(earlier -> skills.addAll(earlier.skills()));
      named.put(origin.name(), new SourceRequest(origin, each.addresses(), each.crawled(), skills));
    }
    return List.copyOf(named.values());
  }

  /**
   * Naming a skill adds it to what the catalog has of the source, on the branch that it follows.
   */
  private static Origin withSkills(Origin origin, List<String> skills, @Nullable Origin known) {
    if (skills.isEmpty() || known == null || known.kind() != origin.kind()) {
      return origin.narrowedTo(skills);
    }
    Origin followed = origin.ref() == null && isSamePlace(origin, known) ? known : origin;
    return followed.narrowedTo(
        known.only() == null
            ? List.of()
            : Stream.concat(known.onlySkills().stream(), skills.stream()).toList());
  }

  private static String usualName(Origin origin, Map<String, Origin> known) {
    Optional<Origin> same =
        known.values().stream().filter(other -> isSamePlace(origin, other)).findFirst();
    if (same.isPresent() || !origin.name().startsWith(SourceParser.LOCAL)) {
      return same.orElse(known.getOrDefault(origin.name(), origin)).name();
    }
    return Stream.iterate(1, n -> n + 1)
        .map(n -> n == 1 ? origin.name() : origin.name() + "-" + n)
        .filter(name -> !known.containsKey(name))
        .findFirst()
        .orElseThrow();
  }

  private static String checked(String chosen, Origin origin, Map<String, Origin> known) {
    String name = ControlCodes.oneLine(chosen);
    Origin holder = known.get(name);
    if (name.isEmpty() || name.contains("@")) {
      throw ToolError.invalid("A source's name cannot be blank or contain '@'.");
    }
    if (holder != null && !isSamePlace(origin, holder)) {
      throw ToolError.conflict(
          "Another source is already called '"
              + name
              + "'. Choose another name, or remove that source first.");
    }
    return holder == null ? name : holder.name();
  }

  private static boolean isSamePlace(Origin one, Origin other) {
    return one.location().equals(other.location()) && one.subfolder().equals(other.subfolder());
  }
}
