package dev.selvedge.skills.policy;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What a change to the policy would withhold and release. */
record PolicyEffect(List<SkillRef> withholds, List<SkillRef> releases) {
  private static final int NAMED = 12;

  private static final class RolledBack extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient PolicyEffect effect;

    RolledBack(PolicyEffect effect) {
      super(null, null, false, false);
      this.effect = effect;
    }
  }

  /**
   * Makes the change in a transaction that is rolled back, so the preview cannot differ from it.
   */
  static PolicyEffect of(Consumer<Sql> change, Catalog catalog, ToolsetContext context) {
    try {
      return context
          .database()
          .write(
              sql -> {
                Set<SkillRef> before = withheld(sql);
                change.andThen(VerdictUpdater::invalidate).accept(sql);
                VerdictUpdater.on(catalog, context);
                Set<SkillRef> after = withheld(sql);
                throw new RolledBack(
                    new PolicyEffect(onlyIn(after, before), onlyIn(before, after)));
              });
    } catch (RolledBack done) {
      return done.effect;
    }
  }

  List<String> lines() {
    return withholds.isEmpty() && releases.isEmpty()
        ? List.of("This withholds no skill and releases none.")
        : Stream.concat(lines("withholds", withholds, "from"), lines("releases", releases, "to"))
            .toList();
  }

  private static Stream<String> lines(String verb, List<SkillRef> skills, String direction) {
    if (skills.isEmpty()) {
      return Stream.empty();
    }
    List<String> lines =
        new ArrayList<>(
            List.of(
                "This "
                    + verb
                    + " "
                    + Units.count(skills.size(), "skill")
                    + " "
                    + direction
                    + " everyone:"));
    skills.stream().limit(NAMED).forEach(skill -> lines.add("  " + skill));
    if (skills.size() > NAMED) {
      lines.add("  and " + Units.number(skills.size() - (long) NAMED) + " more");
    }
    return lines.stream();
  }

  private static Set<SkillRef> withheld(Sql sql) {
    return new LinkedHashSet<>(
        sql.list(
            "SELECT source, skill FROM skill WHERE verdict = ? ORDER BY source, skill",
            row -> new SkillRef(row.text("source"), row.text("skill")),
            Verdict.WITHHELD));
  }

  private static List<SkillRef> onlyIn(Set<SkillRef> one, Set<SkillRef> other) {
    return one.stream().filter(skill -> !other.contains(skill)).toList();
  }
}
