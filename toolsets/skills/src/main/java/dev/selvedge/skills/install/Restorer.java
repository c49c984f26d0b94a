package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.skills.lock.SkillVersion;
import dev.selvedge.skills.lock.Supplied;
import dev.selvedge.skills.lock.Supplies;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Puts exactly the pinned versions in place, and changes no pin.
 *
 * @param strict whether any difference from the lock is trouble, as is a copy that could not be
 *     checked
 */
record Restorer(Supplies supplies, Call call, boolean force, boolean strict) {
  List<Installation> restore(List<Placed> all) {
    if (all.isEmpty()) {
      return List.of();
    }
    List<Pin> pins = all.stream().map(Placed::pin).distinct().toList();
    List<Supplied> versions = supplies.of(call).locked(pins);
    supplies.keep(versions);
    Map<Pin, Supplied> byPin = new HashMap<>();
    IntStream.range(0, pins.size()).forEach(i -> byPin.put(pins.get(i), versions.get(i)));
    return all.stream()
        .map(placed -> restore(placed, requireNonNull(byPin.get(placed.pin()))))
        .toList();
  }

  private Installation restore(Placed placed, Supplied supplied) {
    Drift drift = placed.drift();
    boolean isLocked = placed.host().pin(placed.name()).filter(placed.pin()::equals).isPresent();
    boolean isWhole = drift.isExact() && placed.isThere(drift) && isLocked;
    if (supplied instanceof Supplied.Failed failed
        && failed.code() != ErrorCode.CONFLICT
        && isWhole
        && !strict) {
      return supplies
          .judgeCopy(placed.pin(), placed.host().tree(placed.name()), call)
          .filter(Supplied.Withheld.class::isInstance)
          .map(placed::without)
          .orElseGet(
              () ->
                  placed.as(
                      Status.INTACT,
                      drift.lines(),
                      "It matches the lock, but was not checked against its source: "
                          + failed.reason()));
    }
    if (!(supplied instanceof Supplied.Available(SkillVersion version, String notice))) {
      return placed.without(supplied);
    }
    if (!drift.changed().isEmpty() && !force) {
      return placed.as(Status.MODIFIED, drift.lines(), Placed.KEPT);
    }
    Installation done =
        isWhole
            ? placed.as(Status.INTACT, drift.lines(), "")
            : placed.put(version, isLocked ? Status.RESTORED : Status.INSTALLED, false, notice);
    return strict && !drift.added().isEmpty()
        ? placed.as(
            Status.MODIFIED,
            drift.lines(),
            "It holds files that the lock does not name, and that were not audited. Delete them.")
        : done;
  }
}
