package dev.selvedge.skills.learning;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.QueryScrubber;
import dev.selvedge.skills.load.SearchLog;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Remembers each load, and binds it to the caller's search that offered the skill. */
public final class LoadLog {
  private static final int MAX_LABEL = 80;

  private final ToolsetContext context;
  private final SearchLog searches;

  public LoadLog(ToolsetContext context, SearchLog searches) {
    this.context = context;
    this.searches = searches;
  }

  /** Returns the search that the load is bound to: the one named, or else the connection's last. */
  public Optional<String> record(
      Caller caller, @Nullable String requestId, SkillRef skill, @Nullable String label) {
    Optional<String> bound =
        (requestId == null || requestId.isBlank()
                ? searches.latestOf(caller)
                : searches.find(requestId.strip()))
            .filter(
                search -> search.caller().equals(caller.id()) && search.offered().contains(skill))
            .map(SearchLog.Search::requestId);
    context
        .database()
        .update(
            "INSERT INTO skill_load (caller, request_id, source, skill, label, at) VALUES (?, ?, ?,"
                + " ?, ?, ?)",
            caller.id(),
            bound.orElse(null),
            skill.source(),
            skill.skill(),
            storedForm(label),
            context.clock().instant());
    return bound;
  }

  static @Nullable String storedForm(@Nullable String label) {
    return label == null || label.isBlank()
        ? null
        : Texts.shorten(QueryScrubber.scrub(label), MAX_LABEL);
  }

  static List<SkillRef> under(Sql sql, Caller caller, String requestId) {
    return sql.list(
        "SELECT DISTINCT source, skill FROM skill_load WHERE caller = ? AND request_id = ? ORDER BY"
            + " source, skill",
        LoadLog::skillOf,
        caller.id(),
        requestId);
  }

  static SkillRef skillOf(Row row) {
    return new SkillRef(row.text("source"), row.text("skill"));
  }
}
