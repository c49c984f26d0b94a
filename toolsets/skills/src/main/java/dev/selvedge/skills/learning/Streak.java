package dev.selvedge.skills.learning;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Runs of UTC days on each of which a caller searched or loaded. */
record Streak(
    @Doc("Days in a row, up to today or yesterday") int current,
    @Doc("The longest run so far") int longest) {
  private static final long DAY = Duration.ofDays(1).toMillis();

  static Streak of(Sql sql, Caller caller, Instant now) {
    String days = "SELECT at / " + DAY + " AS day FROM %s WHERE caller = ?";
    return of(
        sql.list(
            days.formatted("skill_search")
                + " UNION "
                + days.formatted("skill_load")
                + " ORDER BY 1",
            Row::firstNumber,
            caller.id(),
            caller.id()),
        now.toEpochMilli() / DAY);
  }

  static Streak of(List<Long> risingDays, long today) {
    int run = 0;
    int longest = 0;
    long previous = Long.MIN_VALUE;
    for (long day : risingDays) {
      run = day == previous + 1 ? run + 1 : 1;
      longest = Math.max(longest, run);
      previous = day;
    }
    return new Streak(previous >= today - 1 ? run : 0, longest);
  }
}
