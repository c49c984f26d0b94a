package dev.selvedge.skills.intake;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Verdict;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SourceFetcher;
import dev.selvedge.skills.source.SourceRequest;
import dev.selvedge.skills.source.UnreachableSource;
import dev.selvedge.sources.FetchedSource;
import dev.selvedge.sources.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/**
 * Brings sources into the catalog.
 *
 * <p>A source is taken in two steps. {@link SkillStager} stores its skills by content hash, in many
 * short transactions that no reader notices. {@link Publisher} then swaps the source's rows in one.
 * A kill or a failure therefore leaves each source wholly old or wholly new, and a second attempt
 * finds the first one's work already stored.
 */
public final class SourceImporter {
  private static final int FETCHES_AT_ONCE = 4;

  private sealed interface Attempt {
    record Read(SourceRequest wanted, FetchedSource fetched) implements Attempt {}

    record Failed(Origin origin, ToolError error) implements Attempt {}

    /** A repository that a crawl came upon, and that has nothing in it. */
    record Empty() implements Attempt {}
  }

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;

  private final Consumer<Progress> makeSearchable;

  /** {@code makeSearchable} runs after every change, and after finding nothing to change. */
  public SourceImporter(
      ToolsetContext context, Supplier<Catalog> catalog, Consumer<Progress> makeSearchable) {

    this.context = context;
    this.catalog = catalog;
    this.makeSearchable = makeSearchable;
  }

  /**
   * Reads origins and publishes their sources.
   *
   * @param force whether to read even those that seem unchanged
   * @param chosen which of an origin's sources to take; a sync must not bring back a removed one
   */
  CatalogChanges take(
      List<SourceRequest> wanted,
      boolean force,
      BiPredicate<Origin, String> chosen,
      Progress progress) {
    return exclusively(
        progress,
        () -> {
          Map<Origin, List<Source>> known =
              catalog.get().sources().stream().collect(Collectors.groupingBy(Source::origin));
          SourceFetcher fetcher = new SourceFetcher(context, scratch(), progress);
          List<CatalogChanges> changes = new ArrayList<>();
          progress.report(
              wanted.size() == 1
                  ? "Reading " + wanted.getFirst().origin().label()
                  : "Reading sources",
              0,
              0);
          wanted.stream()
              .gather(
                  Gatherers.mapConcurrent(
                      FETCHES_AT_ONCE,
                      each ->
                          fetch(
                              fetcher,
                              each,
                              force || !each.skills().isEmpty()
                                  ? List.of()
                                  : known.getOrDefault(each.origin(), List.of()))))
              .forEachOrdered(
                  attempt -> {
                    Progress within =
                        wanted.size() == 1
                            ? progress
                            : new Stage(progress, "Reading sources", changes.size(), wanted.size());
                    changes.add(
                        switch (attempt) {
                          case Attempt.Read read ->
                              store(
                                  read.wanted(),
                                  read.fetched(),
                                  known.getOrDefault(read.wanted().origin(), List.of()),
                                  source -> chosen.test(read.wanted().origin(), source),
                                  within);
                          case Attempt.Empty _ -> CatalogChanges.skipping(List.of());
                          case Attempt.Failed failed -> fail(failed.origin(), failed.error());
                        });
                    progress.report("Reading sources", changes.size(), wanted.size());
                  });
          return CatalogChanges.sum(changes);
        });
  }

  CatalogChanges remove(List<Source> sources, Progress progress) {
    return exclusively(
        progress,
        () ->
            CatalogChanges.sum(
                sources.stream().map(source -> publisher().remove(source.name())).toList()));
  }

  private CatalogChanges exclusively(Progress progress, Supplier<CatalogChanges> change) {
    CatalogChanges changes;
    // Opening the catalog first makes the home, with the right permissions.
    requireNonNull(catalog.get());
    try (ProcessLock _ =
        ProcessLock.acquire(lockFile(context), "Waiting for another add to finish", progress)) {
      try {
        Folders.delete(scratch());
        changes = change.get();
      } finally {
        Folders.delete(scratch());
      }
    }
    makeSearchable.accept(progress);
    // Only now has policy been applied to the new skills.
    return changes.withholding(
        changes.sources().stream()
            .distinct()
            .mapToLong(source -> catalog.get().count(source, Verdict.WITHHELD))
            .sum());
  }

  private static Attempt fetch(SourceFetcher fetcher, SourceRequest wanted, List<Source> known) {
    // The sources of one dump are published one by one, so all must agree that it was finished.
    List<Optional<String>> fingerprints =
        known.stream().map(source -> Optional.ofNullable(source.fingerprint())).distinct().toList();
    try {
      return new Attempt.Read(
          wanted,
          fetcher.fetch(
              wanted, fingerprints.size() == 1 ? fingerprints.getFirst().orElse(null) : null));
    } catch (ToolError e) {
      return wanted.crawled() && known.isEmpty() && e.getMessage().equals(Git.NO_BRANCH)
          ? new Attempt.Empty()
          : new Attempt.Failed(wanted.origin(), e);
    } catch (IOException e) {
      return new Attempt.Failed(
          wanted.origin(), ToolError.io("read " + wanted.origin().location(), e));
    }
  }

  private CatalogChanges store(
      SourceRequest wanted,
      FetchedSource fetched,
      List<Source> known,
      Predicate<String> chosen,
      Progress progress) {
    Origin origin = wanted.origin();
    try (fetched) {
      if (fetched.unchanged()) {
        return publisher().confirm(known);
      }
      List<CatalogChanges> changes =
          new ArrayList<>(List.of(CatalogChanges.skipping(fetched.skipped())));
      List<Snapshot> snapshots = new ArrayList<>();
      Set<String> verified = origin.kind() == Origin.Kind.DUMP ? sourcesReadDirectly() : Set.of();
      for (Snapshot snapshot : fetched.snapshots()) {
        if (chosen.test(snapshot.source()) && verified.contains(snapshot.source())) {
          changes.add(
              CatalogChanges.failure(
                  new UnreachableSource(
                      snapshot.source(),
                      ToolError.conflict(
                          "The dump claims to hold "
                              + snapshot.source()
                              + ", which the catalog reads from the source itself. To take the"
                              + " dump's version, remove that source first."))));
        } else if (chosen.test(snapshot.source())) {
          snapshots.add(snapshot);
        }
      }
      for (SkillStager.Staged staged :
          new SkillStager(catalog.get().bundles(), progress).stage(snapshots, wanted)) {
        if (staged.skills().isEmpty() && catalog.get().source(staged.source()).isEmpty()) {
          changes.add(CatalogChanges.skipping(List.copyOf(staged.skipped())));
        } else {
          changes.add(publisher().publish(origin, wanted.sealed(context.secrets()), staged));
        }
      }
      Set<String> present =
          fetched.snapshots().stream().map(Snapshot::source).collect(Collectors.toSet());
      if (fetched.skipped().isEmpty() && !present.isEmpty()) {
        known.stream()
            .filter(source -> chosen.test(source.name()) && !present.contains(source.name()))
            .forEach(source -> changes.add(publisher().remove(source.name())));
      }
      CatalogChanges sum = CatalogChanges.sum(changes);
      if (sum.sources().isEmpty()
          && sum.skipped().isEmpty()
          && sum.failed().isEmpty()
          && !wanted.crawled()) {
        return fail(
            origin,
            ToolError.notFound(
                "It holds no SKILL.md. Check the address, the ref and the subfolder."));
      }
      if (snapshots.size() == fetched.snapshots().size()) {
        publisher().finish(origin, fetched.fingerprint());
      }
      return sum;
    } catch (IOException e) {
      return fail(origin, ToolError.io("read " + origin.location(), e));
    } catch (ToolError e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      // A mistyped name is no fault of the source.
      return CatalogChanges.failure(new UnreachableSource(origin.label(), e));
    }
  }

  private Set<String> sourcesReadDirectly() {
    return catalog.get().sources().stream()
        .filter(source -> source.origin().kind() != Origin.Kind.DUMP)
        .map(Source::name)
        .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
  }

  private CatalogChanges fail(Origin origin, ToolError error) {
    if (error.code() == ErrorCode.CANCELLED) {
      throw error;
    }
    publisher().noteFailure(origin, error);
    return CatalogChanges.failure(new UnreachableSource(origin.label(), error));
  }

  private Publisher publisher() {
    return new Publisher(context, catalog.get());
  }

  /** Whether any process is changing the catalog now, and so will index it when it is done. */
  public static boolean isRunning(ToolsetContext context) {
    Optional<ProcessLock> lock = ProcessLock.tryAcquire(lockFile(context));
    lock.ifPresent(ProcessLock::close);
    return lock.isEmpty();
  }

  private static Path lockFile(ToolsetContext context) {
    return context.folder().resolve("intake.lock");
  }

  private Path scratch() {
    return context.folder().resolve("scratch");
  }

  /** Holds one source's reports at that source's place among all of them. */
  private record Stage(Progress whole, String name, long place, long count) implements Progress {
    @Override
    public void report(String stage, long done, long total) {
      whole.report(name, place, count);
    }

    @Override
    public boolean isCancelled() {
      return whole.isCancelled();
    }
  }
}
