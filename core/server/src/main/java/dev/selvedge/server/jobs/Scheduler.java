package dev.selvedge.server.jobs;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Job;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.server.access.TokenGenerator;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts each job when its interval has passed since it last finished. A replica holds a lease on a
 * job while running it; if that replica dies the lease lapses, and another runs the job again.
 */
public final class Scheduler {
  private static final Logger log = LoggerFactory.getLogger(Scheduler.class);
  private static final Duration LEASE = Duration.ofMinutes(2);
  private static final Caller CALLER =
      new Caller(
          Caller.INTERNAL + "scheduler", Role.ADMIN, Surface.CLI, "jobs", true, false, List.of());

  private final Dispatcher dispatcher;
  private final Database database;
  private final Clock clock;
  private final Executor threads;
  private final String holder = TokenGenerator.name("replica_");
  private final Set<String> running = ConcurrentHashMap.newKeySet();
  private volatile boolean stopping;

  public Scheduler(Dispatcher dispatcher, Database database, Clock clock, Executor threads) {
    this.dispatcher = dispatcher;
    this.database = database;
    this.clock = clock;
    this.threads = threads;
  }

  /** Renews this replica's leases and starts what is due. Call it well within a lease's length. */
  public void tick() {
    Instant now = clock.instant();
    running.forEach(
        name ->
            database.update(
                "UPDATE server_job SET lease_ends = ? WHERE name = ? AND holder = ?",
                now.plus(LEASE),
                name,
                holder));
    for (Job job :
        dispatcher.registry().toolsets().values().stream()
            .flatMap(toolset -> toolset.jobs().stream())
            .toList()) {
      if (!running.contains(job.tool()) && claim(job, now)) {
        running.add(job.tool());
        threads.execute(() -> run(job));
      }
    }
  }

  /** Asks running jobs to stop at their next safe point. */
  public void stop() {
    stopping = true;
  }

  private boolean claim(Job job, Instant now) {
    return database.write(
        sql -> {
          sql.update(
              "INSERT INTO server_job (name, every, since, holder, lease_ends) VALUES (?, ?, ?, '',"
                  + " 0) ON CONFLICT (name) DO UPDATE SET every = excluded.every WHERE"
                  + " server_job.every <> excluded.every",
              job.tool(),
              job.every().toMillis(),
              now);
          // A clock that was set back must not put a job, or the end of a dead replica's lease,
          // off.
          sql.update(
              "UPDATE server_job SET since = ? WHERE name = ? AND since > ?",
              now,
              job.tool(),
              now.plus(LEASE));
          sql.update(
              "UPDATE server_job SET lease_ends = ? WHERE name = ? AND lease_ends > ?",
              now.plus(LEASE),
              job.tool(),
              now.plus(LEASE.multipliedBy(2)));
          return sql.update(
                  "UPDATE server_job SET holder = ?, lease_ends = ? WHERE name = ? AND every > 0"
                      + " AND since + every <= ? AND lease_ends < ?",
                  holder,
                  now.plus(LEASE),
                  job.tool(),
                  now,
                  now)
              > 0;
        });
  }

  private void run(Job job) {
    Progress progress =
        new Progress() {
          @Override
          public void report(String stage, long done, long total) {}

          @Override
          public boolean isCancelled() {
            return stopping;
          }
        };
    try {
      Optional<ErrorDocument> trouble =
          switch (dispatcher.call(CALLER, job.tool(), Json.tree(job.input()), progress)) {
            case Result.Success success -> success.shortfall();
            case Result.Failure failure -> Optional.of(failure.document());
          };
      if (stopping && trouble.isPresent()) {
        return;
      }
      trouble.ifPresent(
          failure -> log.warn("The job {} failed. {}", job.tool(), failure.error().message()));
      database.update(
          "UPDATE server_job SET since = ?, lease_ends = 0, outcome = ? WHERE name = ? AND holder ="
              + " ?",
          clock.instant(),
          trouble.map(failure -> failure.error().code()).orElse("ok"),
          job.tool(),
          holder);
    } catch (ToolError e) {
      log.warn(
          "The end of the job {} could not be stored, so it will run again. {}",
          job.tool(),
          e.getMessage());
    } finally {
      running.remove(job.tool());
    }
  }
}
