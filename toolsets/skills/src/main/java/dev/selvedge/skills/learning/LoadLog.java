package dev.selvedge.skills.learning;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.QueryScrubber;
import dev.selvedge.skills.load.SearchLog;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Remembers each load, and binds it to the caller's search that offered the skill. */
public final class LoadLog {
  /** Starts the id of a load that no search led to. */
  static final String OWN_ID = "load_";

  private static final int MAX_LABEL = 80;

  private final ToolsetContext context;
  private final SearchLog searches;

  public LoadLog(ToolsetContext context, SearchLog searches) {
    this.context = context;
    this.searches = searches;
  }

  /**
   * Returns the id under which the load can be rated: that of the search that offered it (the one
   * named, or else the connection's last), or one of its own.
   */
  public Optional<String> record(
      Caller caller, @Nullable String requestId, SkillRef skill, @Nullable String label) {
    Optional<String> bound =
        (requestId == null || requestId.isBlank()
                ? searches.latestOf(caller)
                : searches.find(requestId.strip()))
            .filter(
                search -> search.caller().equals(caller.id()) && search.offered().contains(skill))
            .map(SearchLog.Search::requestId);
    long id =
        context
            .database()
            .number(
                "INSERT INTO skill_load (caller, request_id, source, skill, label, at) VALUES (?,"
                    + " ?, ?, ?, ?, ?) RETURNING id",
                caller.id(),
                bound.orElse(null),
                skill.source(),
                skill.skill(),
                storedForm(label),
                context.clock().instant());
    return bound.or(() -> caller.isAnonymous() ? Optional.empty() : Optional.of(OWN_ID + id));
  }

  /** A load that no search led to. */
  record Direct(String id, SkillRef skill, String label, Instant at) {}

  /** The caller's direct load with this id or, for none, their latest. */
  static Optional<Direct> direct(Sql sql, Caller caller, @Nullable String id) {
    if (id != null && !id.matches(OWN_ID + "\\d{1,15}")) {
      return Optional.empty();
    }
    long number = id == null ? 0 : Long.parseLong(id.substring(OWN_ID.length()));
    return sql.first(
        "SELECT * FROM skill_load WHERE caller = ? AND request_id IS NULL AND ? IN (0, id) ORDER BY"
            + " id DESC LIMIT 1",
        row ->
            new Direct(
                OWN_ID + row.number("id"),
                skillOf(row),
                requireNonNullElse(row.textOrNull("label"), ""),
                row.instant("at")),
        caller.id(),
        number);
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
