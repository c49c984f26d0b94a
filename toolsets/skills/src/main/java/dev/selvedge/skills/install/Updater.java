package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Preview;
import dev.selvedge.audit.Severity;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.change.SkillDiff;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.lock.InstalledTree;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.skills.lock.SkillVersion;
import dev.selvedge.skills.lock.Supplied;
import dev.selvedge.skills.lock.Supplies;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Moves installed skills to the newest versions of their sources, and shows what that changes. */
record Updater(Supplies supplies, Call call, Git git) {
  /** How much an update does. */
  enum Mode {
    LIST,
    REVIEW,
    APPLY
  }

  List<Installation> update(List<Placed> all, Mode mode, boolean force) {
    if (all.isEmpty()) {
      return List.of();
    }
    List<Pin> pins = all.stream().map(Placed::pin).distinct().toList();
    Instant lockedAt =
        all.stream()
            .map(Placed::host)
            .distinct()
            .map(host -> host.lock().writtenAt())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    List<Supplied> versions = supplies.of(call).latest(pins, lockedAt);
    Map<Pin, Supplied> byPin = new HashMap<>();
    IntStream.range(0, pins.size()).forEach(i -> byPin.put(pins.get(i), versions.get(i)));
    List<Installation> done =
        all.stream()
            .map(
                placed -> {
                  Supplied latest = requireNonNull(byPin.get(placed.pin()));
                  return mode == Mode.APPLY
                      ? move(placed, latest, force)
                      : review(placed, latest, mode);
                })
            .toList();
    if (mode == Mode.APPLY) {
      confirmNewFindings(done, force);
      supplies.keep(versions);
    }
    return done;
  }

  /** What an update would do. */
  Installation review(Placed placed, Supplied latest, Mode mode) {
    SkillVersion version = latest.read().orElse(null);
    boolean moved =
        version != null
            && !Pin.of(placed.pin().ref(), version).files().equals(placed.pin().files());
    Installation row;
    if (latest instanceof Supplied.Available available) {
      Drift drift = placed.drift();
      boolean edited = placed.isEdited(drift, git);
      row =
          placed.as(
              moved ? Status.OUTDATED : Status.INTACT,
              edited ? drift.lines() : List.of(),
              available.notice()
                  + (edited && moved
                      ? " You have edited it, so only `selvedge skills update --force` moves it."
                      : ""));
    } else {
      row = placed.without(latest);
    }
    return version == null || !moved
        ? row
        : row.with(version.info().commit(), mode == Mode.LIST ? null : diff(placed, version));
  }

  Installation move(Placed placed, Supplied latest, boolean force) {
    if (!(latest instanceof Supplied.Available(SkillVersion version, String notice))) {
      return review(placed, latest, Mode.REVIEW);
    }
    Pin old = placed.pin();
    Placed next = new Placed(placed.host(), placed.name(), Pin.of(old.ref(), version));
    boolean moved =
        !next.pin().files().equals(old.files()) || !next.pin().sha256().equals(old.sha256());
    if (moved && version.info().claimed() && !Boolean.TRUE.equals(old.claimed()) && !force) {
      return placed.as(
          Status.REFUSED,
          List.of(),
          "The catalog has it only from a dump that claims this source. Add the source itself, or"
              + " take the dump's word with --force.");
    }
    SkillDiff diff = moved ? diff(placed, version) : null;
    Drift drift = placed.drift();
    boolean edited = placed.isEdited(drift, git);
    // A folder that already equals the new version was updated by other means, and not edited.
    if (edited && !force && !(moved && next.drift().isExact())) {
      return placed
          .as(Status.MODIFIED, drift.lines(), Placed.KEPT)
          .with(moved ? version.info().commit() : null, diff);
    }
    if (moved) {
      return next.put(version, Status.UPDATED, false, notice).with(null, diff);
    }
    // The same files at a later commit are no reason to change a lock.
    Placed same =
        old.path() != null && Objects.equals(old.address(), next.pin().address()) ? placed : next;
    if (!drift.isExact() || !placed.isThere(drift)) {
      return same.put(version, Status.UPDATED, false, notice);
    }
    if (!same.pin().equals(old)) {
      placed.host().lockAs(placed.name(), same.pin());
    }
    return same.as(Status.INTACT, List.of(), notice);
  }

  private SkillDiff diff(Placed placed, SkillVersion version) {
    return SkillDiff.between(installed(placed), version.files());
  }

  /** The locked version or, if that cannot be had, what is there of it. */
  SkillFiles installed(Placed placed) {
    InstalledTree tree = placed.host().tree(placed.name());
    return tree.read(placed.pin())
        .or(
            () ->
                supplies.of(call).locked(List.of(placed.pin())).getFirst()
                        instanceof Supplied.Available locked
                    ? Optional.of(locked.version().files())
                    : Optional.empty())
        .orElseGet(
            () ->
                new SkillFiles(
                    tree.filesFor(placed.pin()).entrySet().stream()
                        .filter(file -> placed.pin().files().containsKey(file.getKey()))
                        .flatMap(
                            file ->
                                InstalledTree.bytesOf(file.getValue())
                                    .map(bytes -> new SkillFiles.File(file.getKey(), false, bytes))
                                    .stream())
                        .toList()));
  }

  /** A person at a terminal sees new findings before they are installed. A program goes on. */
  private void confirmNewFindings(List<Installation> done, boolean force) {
    String findings =
        done.stream()
            .filter(row -> row.status() == Status.UPDATED)
            .flatMap(
                row ->
                    Optional.ofNullable(row.diff()).stream()
                        .flatMap(diff -> diff.newFindings().stream())
                        .filter(finding -> finding.severity() != Severity.LOW)
                        .map(
                            finding ->
                                row.skill()
                                    + ": "
                                    + VerdictText.summary(finding)
                                    + "\n  "
                                    + finding.evidence()))
            .distinct()
            .collect(joining("\n"));
    if (!findings.isEmpty() && !force && call.person().canBeAsked()) {
      call.confirm(
          Preview.orFlag(
              "The audit finds this in the new versions:\n" + findings + "\nUpdate them?",
              false,
              ""));
    }
  }
}
