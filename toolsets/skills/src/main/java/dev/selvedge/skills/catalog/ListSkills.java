package dev.selvedge.skills.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.install.InstalledVersions;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists the catalog, withheld skills included. */
public final class ListSkills {
  private static final int USUAL_LIMIT = 50;
  private static final int MAX_WITHOUT_KEY = 500;

  record Input(
      @Doc("How many to list; 0 is all, and 50 is the default") @Range(min = 0)
          @Nullable Integer limit,
      @Doc("How many to pass over first") @Range(min = 0) @Nullable Integer offset,
      @Doc("List only this source") @Nullable String source,
      @Doc("List only skills with this verdict") @Nullable Verdict verdict,
      @Doc("List what hosts have installed on this machine instead") @LocalOnly
          boolean installed) {}

  record Item(
      @Doc("Where it comes from") String source,
      @Doc("Its name, made unique within the source") String skill,
      @Doc("The name that its author gave it") String name,
      @Doc("What it does, in its author's words") String description,
      @Doc("The path of its SKILL.md within the source") String path,
      @Doc("The commit that it is pinned at") String commit,
      @Doc("The result of its audit, after policy and waivers") Verdict verdict,
      @Doc("Its audit, policy and waivers, where the verdict is not the audit's alone")
          @Nullable Standing standing,
      @Doc("Whether its source and commit are only what a dump claims") boolean claimed) {}

  record Output(
      @Doc("The skills, by source and path") List<Item> skills,
      @Doc("How many there are in all") long total,
      @Doc("The installed skills, if those were asked for")
          @Nullable List<InstalledVersions.Item> installed) {}

  private final Supplier<Catalog> catalog;
  private final InstalledVersions installed;

  private final Supplier<Function<Skill, @Nullable Standing>> policy;

  public ListSkills(
      Supplier<Catalog> catalog,
      Supplier<Function<Skill, @Nullable Standing>> policy,
      InstalledVersions installed) {
    this.policy = policy;
    this.installed = installed;
    this.catalog = catalog;
  }

  public Tool<?, ?> tool() {
    return Tool.named("list_skills", Input.class, Output.class)
        .description("Lists the skills in the catalog, withheld ones too.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.NOT_FOR_MODELS, Tool.Trait.ANONYMOUS)
        .command(
            "skills list",
            "List the skills in the catalog.",
            "skills list",
            "skills list --verdict withheld --limit 0",
            "skills list --installed")
        .view(ListSkills::view)
        .handler(
            (input, call) ->
                input.installed() ? installed(input, call) : list(input, call.caller()));
  }

  private Output installed(Input input, Call call) {
    if (input.verdict() != null) {
      throw ToolError.invalid(
          "--verdict is for the catalog. `selvedge skills scan --installed` audits what is"
              + " installed.");
    }
    List<InstalledVersions.Item> all =
        installed.list(call).stream()
            .filter(
                item ->
                    input.source() == null
                        || String.valueOf(item.skill()).startsWith(input.source() + "@"))
            .toList();
    int limit = requireNonNullElse(input.limit(), 0);
    return new Output(
        List.of(),
        all.size(),
        all.stream()
            .skip(requireNonNullElse(input.offset(), 0))
            .limit(limit == 0 ? all.size() : limit)
            .toList());
  }

  private Output list(Input input, Caller caller) {
    String source = input.source();
    if (source != null && catalog.get().source(source).isEmpty()) {
      throw catalog.get().noSuchSource(source);
    }
    int limit = requireNonNullElse(input.limit(), USUAL_LIMIT);
    if (caller.isAnonymous() && (limit == 0 || limit > MAX_WITHOUT_KEY)) {
      throw ToolError.invalid(
          "Without a key, 'limit' must be from 1 to " + MAX_WITHOUT_KEY + ". Go on with 'offset'.");
    }
    Function<Skill, @Nullable Standing> standings = policy.get();
    List<Item> items =
        catalog
            .get()
            .list(
                source,
                input.verdict(),
                limit == 0 ? Long.MAX_VALUE : limit,
                requireNonNullElse(input.offset(), 0))
            .stream()
            .map(
                skill ->
                    new Item(
                        skill.source(),
                        skill.skill(),
                        skill.name(),
                        skill.description(),
                        skill.path(),
                        skill.commit(),
                        skill.verdict(),
                        standings.apply(skill),
                        skill.claimed()))
            .toList();
    return new Output(items, catalog.get().count(source, input.verdict()), null);
  }

  private static View view(Output output) {
    if (output.installed() != null) {
      return InstalledVersions.view(output.installed());
    }
    if (output.skills().isEmpty()) {
      return new View().line("No skill matches.");
    }
    View view =
        new View()
            .table(
                List.of("SKILL", "VERDICT", "DESCRIPTION"),
                output.skills(),
                item ->
                    List.of(
                        Tone.STRONG.of(
                            item.source() + "@" + item.skill() + (item.claimed() ? " (dump)" : "")),
                        item.standing() == null
                            ? VerdictText.span(item.verdict())
                            : item.standing().objections().isEmpty()
                                ? Tone.WARNING.of(JsonShape.nameOf(item.verdict()) + " (waiver)")
                                : Tone.BAD.of("withheld (policy)"),
                        Tone.PLAIN.of(item.description())));
    return output.skills().size() < output.total()
        ? view.blank()
            .hint(
                Units.number(output.skills().size())
                    + " of "
                    + Units.number(output.total())
                    + " are shown; see all",
                "selvedge skills list --limit 0")
        : view;
  }
}
