package dev.selvedge.gateway.report;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import org.jspecify.annotations.Nullable;

/** What a report is to cover, as the user gives it. */
public record ReportRequest(
    @Doc("The Orchestrator; may be left out if there is one") @Alias("api")
        @Nullable String orchestrator,
    @Doc("Which report") ReportKind report,
    @Doc("The month to cover; last-month by default") @Nullable Period period,
    @Doc("Another month, as YYYY-MM") @Nullable String month,
    @Doc("'all', or nePks and host names with commas between") @Nullable String scope,
    @Doc("'orchestrator' for its own thresholds, or a percentage such as 99.9")
        @Nullable String target,
    @Doc("Whether tunnels that were down all month count towards availability")
        @Nullable DownTunnels downTunnels,
    @Doc("How many of the busiest links get an hourly P95; 20 by default")
        @Range(min = 1, max = 1_000)
        @Nullable Integer top,
    @Doc("An incident's start, in UTC unless it says otherwise") @Nullable String from,
    @Doc("An incident's end") @Nullable String to,
    @Doc("In place of a window, the alarm that the incident is about") @Nullable String alarmId,
    @Doc("A folder for the alarm archive, in place of the database") @Nullable String history,
    @Doc("The folder to write to; 'report' by default") @Nullable String out) {
  /** A month relative to now. */
  public enum Period {
    LAST_MONTH,
    MONTH_TO_DATE
  }

  /** How tunnels that never came up are counted. */
  public enum DownTunnels {
    INCLUDE,
    SEPARATE
  }
}
