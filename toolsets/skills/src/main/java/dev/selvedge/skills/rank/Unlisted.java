package dev.selvedge.skills.rank;

import dev.selvedge.search.index.Snapshot;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillText;
import dev.selvedge.skills.index.SkillDocuments;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Skills that one search treats as if the catalog held them: a project's locked versions, or an
 * author's draft.
 *
 * @param replaced the catalog's own versions of them, which it then does not find
 */
public record Unlisted(List<Entry> entries, List<Skill> replaced) {
  public static final Unlisted NONE = new Unlisted(List.of(), List.of());

  /** Their ids count up from here, far above the catalog's. */
  public static final long FIRST_ID = 1L << 40;

  /** One such skill. */
  public record Entry(Skill skill, SkillText text) {}

  boolean isEmpty() {
    return entries.isEmpty() && replaced.isEmpty();
  }

  Snapshot addedTo(Snapshot snapshot) throws IOException {
    return snapshot.with(
        entries.stream().map(entry -> SkillDocuments.of(entry.skill(), entry.text())).toList(),
        replaced.stream().map(SkillDocuments::key).collect(Collectors.toSet()));
  }

  /** Keeps the last snapshot that was made, since a project asks for the same one every time. */
  static final class Cache {
    private record Made(Snapshot base, Unlisted unlisted, Snapshot joined) {}

    private @Nullable Made last;

    /** The caller closes what it gets. */
    synchronized Snapshot join(Snapshot base, Unlisted unlisted) throws IOException {
      Made made = last;
      if (made == null || !made.base().equals(base) || !made.unlisted().equals(unlisted)) {
        Made fresh = new Made(base, unlisted, unlisted.addedTo(base));
        if (made != null) {
          made.joined().close();
        }
        made = fresh;
        last = fresh;
      }
      return made.joined().share();
    }
  }
}
