package dev.selvedge.skills.learning;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.load.SkillResolver;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stars a skill, and lists the starred. */
public final class StarTools {
  private static final int MAX_STARS = 200;
  private static final int MAX_DESCRIPTION = 160;

  record Input(
      @Doc("The skill's source; may be left out for a skill from your last search")
          @Range(max = 400)
          @Nullable String source,
      @Doc("The skill, or SOURCE@SKILL") @Positional("SKILL") @Range(min = 1, max = 800)
          String skill,
      @Doc("False takes the star away") @Nullable Boolean starred) {}

  record Output(
      @Doc("Where the skill comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("Whether it is now starred") boolean starred) {}

  record Starred(
      @Doc("Where the skill comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("What it is for; empty if it is not available") @Untrusted String description,
      @Doc("False if it is withheld or has left the catalog") boolean available) {}

  record Listing(@Doc("Newest first") List<Starred> skills) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;

  public StarTools(ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver) {
    this.context = context;
    this.catalog = catalog;
    this.resolver = resolver;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named("star_skill", Input.class, Output.class)
            .description(
                "Stars a skill when the user asks to star or save it. It then comes first in"
                    + " searches that it fits, and in no others.")
            .effect(Effect.WRITE)
            .role(Role.READER)
            .traits(Trait.IDEMPOTENT)
            .command(
                "skills star",
                "Star a skill, so that it comes first where it fits.",
                "skills star builtin@write-a-skill",
                "skills star write-a-skill --no-starred")
            .text(
                output ->
                    (output.starred() ? "Starred " : "Unstarred ")
                        + output.source()
                        + "@"
                        + output.skill()
                        + ".")
            .handler(this::star),
        Tool.named("list_starred", Tool.NoInput.class, Listing.class)
            .description("Lists the skills that the user has starred.")
            .effect(Effect.READ)
            .role(Role.READER)
            .command("skills starred", "List your starred skills.", "skills starred")
            .text(StarTools::text)
            .handler(
                (_, call) ->
                    new Listing(
                        of(context.database(), call.caller()).stream()
                            .map(this::describe)
                            .toList())));
  }

  static List<SkillRef> of(Sql sql, Caller caller) {
    return sql.list(
        "SELECT source, skill FROM skill_star WHERE caller = ? ORDER BY at DESC, source, skill",
        LoadLog::skillOf,
        caller.id());
  }

  /** The keys by which the search index knows a caller's starred skills. */
  public static Set<Long> keysInIndex(Sql sql, Caller caller) {
    return Set.copyOf(
        sql.list(
            "SELECT s.id, s.text_sha256 FROM skill_star t JOIN skill s ON lower(s.skill) ="
                + " lower(t.skill) AND s.source = t.source AND s.skill = t.skill WHERE t.caller ="
                + " ?",
            row -> SkillDocuments.key(row.number("id"), row.text("text_sha256"), false),
            caller.id()));
  }

  private Output star(Input input, Call call) {
    Caller caller = call.caller();
    if (Boolean.FALSE.equals(input.starred())) {
      // The skill may have left the catalog, so the stars themselves are looked at first.
      String typed = (input.source() == null ? "" : input.source() + "@") + input.skill();
      List<SkillRef> named =
          of(context.database(), caller).stream()
              .filter(ref -> ref.toString().equals(typed) || ref.skill().equals(typed))
              .toList();
      SkillRef ref =
          named.size() == 1
              ? named.getFirst()
              : resolver.resolve(input.source(), input.skill(), null, caller).ref();
      context
          .database()
          .update(
              "DELETE FROM skill_star WHERE caller = ? AND source = ? AND skill = ?",
              caller.id(),
              ref.source(),
              ref.skill());
      return new Output(ref.source(), ref.skill(), false);
    }
    Skill skill = resolver.resolveServable(input.source(), input.skill(), null, caller);
    context
        .database()
        .change(
            sql -> {
              sql.update(
                  "INSERT INTO skill_star (caller, source, skill, at) VALUES (?, ?, ?, ?) ON"
                      + " CONFLICT DO NOTHING",
                  caller.id(),
                  skill.source(),
                  skill.skill(),
                  context.clock().instant());
              if (of(sql, caller).size() > MAX_STARS) {
                throw ToolError.tooLarge(
                    "You have " + MAX_STARS + " stars, which is the limit. Take one away first.");
              }
            });
    return new Output(skill.source(), skill.skill(), true);
  }

  private Starred describe(SkillRef ref) {
    Optional<Skill> skill =
        catalog.get().find(ref).filter(found -> found.verdict() != Verdict.WITHHELD);
    String description =
        skill
            .map(found -> Texts.shorten(ControlCodes.oneLine(found.description()), MAX_DESCRIPTION))
            .orElse("");
    return new Starred(ref.source(), ref.skill(), description, skill.isPresent());
  }

  private static String text(Listing listing) {
    return listing.skills().isEmpty()
        ? "No skill is starred."
        : listing.skills().stream()
            .map(
                skill ->
                    skill.source()
                        + "@"
                        + skill.skill()
                        + ": "
                        + (skill.available() ? skill.description() : "(not available)"))
            .collect(joining("\n"));
  }
}
