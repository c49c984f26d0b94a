package dev.selvedge.skills.stats;

import dev.selvedge.api.Caller;
import dev.selvedge.api.db.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Works out a {@link UsageStatistics} in the database, so that its cost is that of a few scans. */
final class UsageQueries {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final int TOP_SKILLS = 10;
  private static final int TOP_UNANSWERED = 15;
  private static final String NOTHING_OFFERED = "offered = '{\"skills\":[]}'";

  private final Sql sql;
  private final int days;
  private final boolean internal;
  private final Instant since;

  UsageQueries(Sql sql, Instant now, int days, boolean internal) {
    this.sql = sql;
    this.days = days;
    this.internal = internal;
    this.since = now.truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(days - 1L));
  }

  UsageStatistics usage() {
    long ratings = count("skill_rating", "1 = 1");
    String visits =
        "(SELECT caller, at / "
            + DAY
            + " AS day FROM "
            + rows("skill_search")
            + " UNION SELECT caller, at / "
            + DAY
            + " FROM "
            + rows("skill_load")
            + ") AS visit";
    UsageStatistics.Funnel funnel = funnel();
    return new UsageStatistics(
        days,
        since,
        internal,
        funnel.searched(),
        count("skill_load", "1 = 1"),
        ratings,
        ratings == 0 ? null : (double) count("skill_rating", "outcome = 'helped'") / ratings,
        sql.number("SELECT count(DISTINCT caller) FROM " + visits),
        sql.number(
            "SELECT count(*) FROM (SELECT caller FROM "
                + visits
                + " GROUP BY caller HAVING count(*) > 1) AS regular"),
        funnel,
        latency(),
        daily(visits),
        topSkills(),
        unanswered(),
        count("skill_issue", "1 = 1"));
  }

  /**
   * A table's rows within the span, ready for more conditions. Nothing in it comes from a caller.
   */
  private String rows(String table) {
    return table
        + " WHERE at >= "
        + since.toEpochMilli()
        + (internal ? "" : " AND caller NOT LIKE '" + Caller.INTERNAL + "%'");
  }

  private long count(String table, String condition) {
    return sql.number("SELECT count(*) FROM " + rows(table) + " AND " + condition);
  }

  private UsageStatistics.Funnel funnel() {
    String rated = "request_id IN (SELECT request_id FROM " + rows("skill_rating");
    return new UsageStatistics.Funnel(
        count("skill_search", "1 = 1"),
        count("skill_search", "NOT " + NOTHING_OFFERED),
        count("skill_search", "request_id IN (SELECT request_id FROM " + rows("skill_load") + ")"),
        count("skill_search", rated + ")"),
        count("skill_search", rated + " AND outcome = 'helped')"));
  }

  private UsageStatistics.@Nullable Latency latency() {
    NavigableMap<Long, Long> millisByRank = new TreeMap<>();
    sql.forEach(
        "SELECT millis, count(*) AS calls FROM "
            + rows("event")
            + " AND tool = 'find_skill' AND outcome = 'ok' AND surface <> 'page' GROUP BY millis"
            + " ORDER BY millis",
        row ->
            millisByRank.put(
                (millisByRank.isEmpty() ? 0 : millisByRank.lastKey()) + row.number("calls"),
                row.number("millis")));
    return millisByRank.isEmpty()
        ? null
        : new UsageStatistics.Latency(
            percentile(millisByRank, 50),
            percentile(millisByRank, 95),
            percentile(millisByRank, 99));
  }

  private static long percentile(NavigableMap<Long, Long> millisByRank, int percent) {
    return millisByRank
        .tailMap(Math.ceilDiv(millisByRank.lastKey() * percent, 100), true)
        .sequencedValues()
        .getFirst();
  }

  private List<UsageStatistics.Day> daily(String visits) {
    Map<Long, Long> searches = byDay("at / " + DAY, rows("skill_search"));
    Map<Long, Long> loads = byDay("at / " + DAY, rows("skill_load"));
    Map<Long, Long> callers = byDay("day", visits);
    long first = LocalDate.ofInstant(since, ZoneOffset.UTC).toEpochDay();
    return LongStream.range(first, first + days)
        .mapToObj(
            day ->
                new UsageStatistics.Day(
                    LocalDate.ofEpochDay(day).toString(),
                    searches.getOrDefault(day, 0L),
                    loads.getOrDefault(day, 0L),
                    callers.getOrDefault(day, 0L)))
        .toList();
  }

  private Map<Long, Long> byDay(String day, String rows) {
    Map<Long, Long> counts = new HashMap<>();
    sql.forEach(
        "SELECT " + day + " AS day, count(*) AS total FROM " + rows + " GROUP BY 1",
        row -> counts.put(row.number("day"), row.number("total")));
    return counts;
  }

  private List<UsageStatistics.Popular> topSkills() {
    String ratings =
        "(SELECT count(*) FROM "
            + rows("skill_rating")
            + " AND source = loaded.source AND skill = loaded.skill";
    return sql.list(
        "SELECT loaded.*, "
            + ratings
            + ") AS ratings, "
            + ratings
            + " AND outcome = 'helped') AS helped FROM (SELECT source, skill, count(*) AS loads"
            + " FROM "
            + rows("skill_load")
            + " GROUP BY source, skill ORDER BY loads DESC, source, skill LIMIT ?) AS loaded ORDER"
            + " BY loads DESC, source, skill",
        row ->
            new UsageStatistics.Popular(
                row.text("source"),
                row.text("skill"),
                row.number("loads"),
                row.number("ratings"),
                row.number("helped")),
        TOP_SKILLS);
  }

  private List<UsageStatistics.Unanswered> unanswered() {
    return sql.list(
        "SELECT max(query) AS task, count(*) AS times, count(DISTINCT caller) AS callers FROM "
            + rows("skill_search")
            + " AND "
            + NOTHING_OFFERED
            + " GROUP BY lower(query) ORDER BY callers DESC, times DESC, max(id) DESC LIMIT ?",
        row ->
            new UsageStatistics.Unanswered(
                row.text("task"), row.number("times"), row.number("callers")),
        TOP_UNANSWERED);
  }
}
