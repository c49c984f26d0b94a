package dev.selvedge.skills.stats;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The figures of a span of whole UTC days that ends with today. */
public record UsageStatistics(
    @Doc("Days covered, today included") int days,
    @Doc("When the first of them began") Instant since,
    @Doc("Whether internal callers are counted") boolean internal,
    @Doc("Searches, other than those typed on the search page") long searches,
    @Doc("Skills loaded, repeats included") long loads,
    @Doc("Ratings given") long ratings,
    @Doc("The share of ratings that say helped; absent when there are none")
        @Nullable Double helpedRate,
    @Doc("Callers who searched or loaded") long activeCallers,
    @Doc("Those who did so on more than one day") long returningCallers,
    @Doc("How far searches got") Funnel funnel,
    @Doc("Time that a search took inside Selvedge; absent when there are none")
        @Nullable Latency latency,
    @Doc("Each day, oldest first") List<Day> daily,
    @Doc("The most loaded skills") List<Popular> topSkills,
    @Doc("The commonest tasks for which nothing was offered") List<Unanswered> unanswered,
    @Doc("Reports left for the operator") long reports) {

  /** The same figures, without anything that a caller typed. */
  UsageStatistics withoutTasks() {
    return new UsageStatistics(
        days,
        since,
        internal,
        searches,
        loads,
        ratings,
        helpedRate,
        activeCallers,
        returningCallers,
        funnel,
        latency,
        daily,
        topSkills,
        List.of(),
        reports);
  }

  /** Counts of searches, each step among those of the step before. */
  public record Funnel(
      @Doc("All searches") long searched,
      @Doc("Those that offered a skill") long offered,
      @Doc("Those from which one was loaded") long loaded,
      @Doc("Those that were then rated") long rated,
      @Doc("Those rated as having helped") long helped) {}

  /** Percentiles, in milliseconds. */
  public record Latency(
      @Doc("The median") long p50,
      @Doc("The 95th percentile") long p95,
      @Doc("The 99th percentile") long p99) {}

  /** One UTC day. */
  public record Day(
      @Doc("Its date") String date,
      @Doc("Searches") long searches,
      @Doc("Loads") long loads,
      @Doc("Active callers") long callers) {}

  /** A skill's record. */
  public record Popular(
      @Doc("Where it comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("Loads") long loads,
      @Doc("Ratings") long ratings,
      @Doc("Ratings that say helped") long helped) {}

  /** A task that the catalog has no skill for. */
  public record Unanswered(
      @Doc("The search as stored, with private details removed") @Untrusted String query,
      @Doc("How often it was made") long times,
      @Doc("By how many callers") long callers) {}
}
