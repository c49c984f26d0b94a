package dev.selvedge.skills.policy;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds what is wrong with a new entry for the lists, or may not be as its author meant. */
record PatternCheck(ToolsetContext context, Supplier<Catalog> catalog) {
  private static final Pattern ADDRESS = Pattern.compile("://|^git@[^/]*:|^(?:~|\\.{0,2})/");

  /** Refuses what reads like a pattern but would cover nothing that its author has in mind. */
  String pattern(String typed) {
    String pattern = typed.strip().replaceFirst("(?<!/)/$", "");
    if (pattern.isEmpty() || ADDRESS.matcher(pattern).find()) {
      throw ToolError.invalid(
          "A pattern is a source's name, such as owner/repo, or SOURCE@SKILL; a URL or path matches"
              + " nothing. `selvedge skills sources` lists the names.");
    }
    if (pattern.chars().noneMatch(c -> "/@*?:".indexOf(c) >= 0)
        && catalog.get().sources().stream().noneMatch(s -> s.name().equalsIgnoreCase(pattern))) {
      throw ToolError.invalid(
          ("No source is named '%1$s'. Write '*@%1$s' for a skill of that name, '%1$s/*' for an"
                  + " owner, or '%1$s@*' for a source that you will add later.")
              .formatted(pattern));
    }
    return pattern;
  }

  List<String> noticesOn(PolicyEntry entry) {
    List<String> notices = new ArrayList<>();
    for (PolicyEntry old : PolicyEntry.all(context)) {
      if (old.pattern().equals(entry.pattern()) && old.kind() != entry.kind()) {
        notices.add(
            "This takes '"
                + old.pattern()
                + "' off the "
                + JsonShape.nameOf(old.kind())
                + " list."
                + (old.kind() == PolicyEntry.Kind.DENY
                    ? " To undo a deny and no more, revoke it instead."
                    : ""));
      }
    }
    PolicyEntry forDumps =
        new PolicyEntry(entry.kind(), PolicyEntry.DUMP + entry.pattern(), "", "");
    Map<Boolean, List<Skill>> byCovered =
        catalog
            .get()
            .matching(
                0,
                (skill, claimed) ->
                    entry.covers(skill, claimed)
                        || (entry.kind() == PolicyEntry.Kind.ALLOW
                            && forDumps.covers(skill, claimed)))
            .stream()
            .collect(Collectors.partitioningBy(entry::covers));
    List<Skill> covered = requireNonNull(byCovered.get(true));
    List<String> copies = entry.kind() == PolicyEntry.Kind.DENY ? copiesOf(covered) : List.of();
    if (!copies.isEmpty()) {
      notices.add(
          "It also denies the same SKILL.md elsewhere, in "
              + Units.count(copies.size(), "skill")
              + ": "
              + Texts.shorten(String.join(", ", copies), 300));
    }
    if (!requireNonNull(byCovered.get(false)).isEmpty()) {
      notices.add(
          "A dump that claims this name is not allowed by it. To allow that too: selvedge skills"
              + " allow "
              + ShellQuoting.quote(forDumps.pattern()));
    } else if (covered.isEmpty()) {
      notices.add(
          "'"
              + entry.pattern()
              + "' matches no skill in the catalog now. If it is mistyped: selvedge skills revoke "
              + ShellQuoting.quote(entry.pattern()));
    }
    if (entry.kind() == PolicyEntry.Kind.ALLOW
        && PolicyEntry.all(context).stream().noneMatch(old -> old.kind() == entry.kind())) {
      notices.add("This starts an allow list: every skill that is not on it is withheld.");
    }
    return notices;
  }

  private List<String> copiesOf(List<Skill> skills) {
    Set<SkillRef> own = skills.stream().map(Skill::ref).collect(Collectors.toSet());
    return skills.stream()
        .map(Skill::textSha256)
        .distinct()
        .flatMap(
            text ->
                context
                    .database()
                    .list(
                        "SELECT source, skill FROM skill WHERE text_sha256 = ?",
                        row -> new SkillRef(row.text("source"), row.text("skill")),
                        text)
                    .stream())
        .filter(skill -> !own.contains(skill))
        .map(SkillRef::toString)
        .sorted()
        .toList();
  }
}
