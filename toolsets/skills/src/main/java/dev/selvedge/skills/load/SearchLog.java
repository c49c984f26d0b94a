package dev.selvedge.skills.load;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.BestEffortWrite;
import dev.selvedge.skills.catalog.SkillRef;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Remembers what each search offered, across processes and restarts. */
public final class SearchLog {
  /** One search, with its scrubbed query and its candidates, best first. */
  public record Search(
      String requestId, String caller, Instant at, String query, List<SkillRef> offered) {}

  private record Offered(List<SkillRef> skills) {}

  private final ToolsetContext context;

  public SearchLog(ToolsetContext context) {
    this.context = context;
  }

  /** Stores the search under the call's request id. The query is scrubbed here. */
  public void record(Call call, String query, List<SkillRef> offered) {
    BestEffortWrite.result(() -> insert(call, query, offered));
  }

  private int insert(Call call, String query, List<SkillRef> offered) {
    return context
        .database()
        .update(
            "INSERT INTO skill_search (request_id, caller, connection, at, query, offered) VALUES"
                + " (?, ?, ?, ?, ?, ?)",
            call.requestId(),
            call.caller().id(),
            call.caller().connection(),
            context.clock().instant(),
            QueryScrubber.scrub(query),
            Json.compact(new Offered(offered)));
  }

  /** A search by anyone; it is for the caller of this method to check whose it is. */
  public Optional<Search> find(String requestId) {
    return context
        .database()
        .first("SELECT * FROM skill_search WHERE request_id = ?", SearchLog::search, requestId);
  }

  public Optional<Search> latestOf(Caller caller) {
    return context
        .database()
        .first(
            "SELECT * FROM skill_search WHERE caller = ? AND connection = ? ORDER BY id DESC LIMIT"
                + " 1",
            SearchLog::search,
            caller.id(),
            caller.connection());
  }

  /** The source of the skill that this caller loaded last. */
  Optional<String> lastSourceOf(Caller caller) {
    return context
        .database()
        .first(
            "SELECT source FROM skill_load WHERE caller = ? ORDER BY id DESC LIMIT 1",
            row -> row.text("source"),
            caller.id());
  }

  private static Search search(Row row) {
    return new Search(
        row.text("request_id"),
        row.text("caller"),
        row.instant("at"),
        row.text("query"),
        Json.read(row.text("offered"), Offered.class).skills());
  }
}
