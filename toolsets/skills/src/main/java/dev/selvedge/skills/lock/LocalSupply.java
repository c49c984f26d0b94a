package dev.selvedge.skills.lock;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.intake.AddSources;
import dev.selvedge.skills.intake.CatalogChanges;
import dev.selvedge.skills.intake.SourceImporter;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.policy.Policy;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.manifest.SkillNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Gets skills from this machine's catalog, from the versions that it keeps, and from their sources.
 */
final class LocalSupply implements SkillSupply {
  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;
  private final Call call;

  LocalSupply(
      ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver, Call call) {
    this.context = context;
    this.catalog = catalog;
    this.resolver = resolver;
    this.call = call;
  }

  @Override
  public Matches match(Wanted wanted) {
    return new CatalogMatcher(context, catalog, resolver).match(wanted, call.caller());
  }

  /** The next search indexes what was added, so that an install need not wait for that. */
  @Override
  public CatalogChanges add(AddSources.Input sources) {
    return new AddSources(context, catalog, new SourceImporter(context, catalog, _ -> {}))
        .add(sources, call);
  }

  @Override
  public List<Supplied> listed(List<SkillRef> skills) {
    VersionJudge judge = judge();
    return skills.stream().map(ref -> listed(ref, judge)).toList();
  }

  private Supplied listed(SkillRef ref, VersionJudge judge) {
    Catalog skills = catalog.get();
    Optional<Source> source = skills.source(ref.source());
    if (source.isEmpty()) {
      return new Supplied.Failed(
          ErrorCode.NOT_FOUND,
          "The catalog has no source " + ref.source() + ". `selvedge skills add` adds it.");
    }
    Optional<Skill> skill = skills.find(ref);
    if (skill.isEmpty()) {
      List<String> only = source.get().origin().onlySkills();
      return only.isEmpty() || only.contains(SkillNames.nearest(ref.skill()))
          ? new Supplied.Deleted()
          : new Supplied.Failed(
              ErrorCode.NOT_FOUND,
              "The catalog has other skills of its source. `selvedge skills add "
                  + ShellQuoting.quote(ref.toString())
                  + "` adds this one.");
    }
    try {
      return judge.judge(
          load(VersionInfo.of(skill.get(), SourceAddress.of(source.get().origin()).orElse(null))),
          true);
    } catch (ToolError e) {
      return new Supplied.Failed(e);
    }
  }

  @Override
  public List<Supplied> locked(List<Pin> pins) {
    Map<Pin, Supplied> found = new HashMap<>();
    List<SourceVersions.Sought> far = new ArrayList<>();
    for (Pin pin : pins) {
      Optional<SkillVersion> near = stored(pin);
      if (near.isPresent()) {
        found.put(pin, new Supplied.Available(near.get(), ""));
      } else {
        sought(pin).ifPresentOrElse(far::add, () -> found.put(pin, noAddress(pin)));
      }
    }
    sources().read(far, true).forEach((sought, supplied) -> found.put(sought.pin(), supplied));
    VersionJudge judge = judge();
    return pins.stream()
        .map(pin -> named(pin, judged(requireNonNull(found.get(pin)), judge)))
        .toList();
  }

  /** What the source has at a pin's commit, for a pin that names no files yet. */
  Supplied at(Pin pin) {
    SourceVersions.Sought sought = sought(pin).orElseThrow();
    return judged(requireNonNull(sources().read(List.of(sought), true).get(sought)), judge());
  }

  /** The files that the lock names, all of them and no others. */
  static Supplied named(Pin pin, Supplied supplied) {
    if (!(supplied instanceof Supplied.Available(SkillVersion version, String notice))) {
      return supplied;
    }
    return pin.pick(version.files())
        .<Supplied>map(
            files ->
                new Supplied.Available(
                    new SkillVersion(version.info(), files, version.report()), notice))
        .orElseGet(
            () ->
                new Supplied.Withheld(
                    version,
                    "Not all the files that the lock names are served. "
                        + MissingFile.summary(version.info().missing(), 5)));
  }

  /** The pinned version, if it is known here to have come from the pin's source. */
  Optional<SkillVersion> stored(Pin pin) {
    return info(pin)
        .flatMap(
            info ->
                catalog
                    .get()
                    .bundles()
                    .loadUnlessDamaged(info.sha256())
                    .filter(files -> pin.pick(files).isPresent())
                    .map(
                        files ->
                            new SkillVersion(
                                info, files, catalog.get().bundles().report(info.sha256()))));
  }

  Optional<VersionInfo> info(Pin pin) {
    SkillRef ref = new SkillRef(sourceName(pin), pin.skill());
    return catalog
        .get()
        .find(ref)
        .filter(skill -> skill.bundle().equals(pin.sha256()))
        .map(skill -> VersionInfo.of(skill, null))
        .or(
            () ->
                kept()
                    .find(ref, pin.sha256())
                    .filter(KeptVersions.Kept::checked)
                    .map(KeptVersions.Kept::info))
        .map(info -> info.at(pin.commit(), pin.address()));
  }

  @Override
  public List<Supplied> latest(List<Pin> pins, Instant lockedAt) {
    Map<Pin, Supplied> found = new HashMap<>();
    VersionJudge judge = judge();
    List<SourceVersions.Sought> far = new ArrayList<>();
    for (Pin pin : pins) {
      if (pin.address() == null
          && catalog
              .get()
              .source(pin.source())
              .filter(source -> SourceAddress.of(source.origin()).isEmpty())
              .isPresent()) {
        found.put(pin, listed(pin.ref(), judge));
      } else {
        sought(pin).ifPresentOrElse(far::add, () -> found.put(pin, noAddress(pin)));
      }
    }
    sources()
        .read(far, false)
        .forEach(
            (sought, supplied) ->
                found.put(
                    sought.pin(), orListed(sought, judged(supplied, judge), lockedAt, judge)));
    return pins.stream().map(pin -> requireNonNull(found.get(pin))).toList();
  }

  /** Offline, the catalog serves, unless it may be older than the lock. */
  private Supplied orListed(
      SourceVersions.Sought sought, Supplied read, Instant lockedAt, VersionJudge judge) {
    boolean serves =
        read instanceof Supplied.Failed
            && catalog
                .get()
                .source(sought.source())
                .filter(
                    source ->
                        source.syncedAt().isAfter(lockedAt)
                            && SourceAddress.of(source.origin())
                                .equals(Optional.of(sought.address())))
                .isPresent();
    return serves
            && listed(new SkillRef(sought.source(), sought.pin().skill()), judge)
                instanceof Supplied.Available listed
        ? new Supplied.Available(
            listed.version(),
            "Its source could not be read, so this goes by the catalog's last sync.")
        : read;
  }

  private Optional<SourceVersions.Sought> sought(Pin pin) {
    return Optional.ofNullable(pin.address())
        .or(
            () ->
                catalog
                    .get()
                    .source(pin.source())
                    .flatMap(source -> SourceAddress.of(source.origin())))
        .or(() -> SourceAddress.ofName(pin.source(), SourceParser.github(context)))
        .map(address -> new SourceVersions.Sought(pin, sourceName(pin), address));
  }

  /** Policy goes by a source's name, so a lock cannot give an address the name of another. */
  String sourceName(Pin pin) {
    SourceAddress address = pin.address();
    boolean holds =
        address == null
            || (address.isOnThisMachine() && pin.source().startsWith(GitAddress.LOCAL))
            || catalog
                .get()
                .source(pin.source())
                .filter(source -> address.isPlaceOf(source.origin()))
                .isPresent();
    return holds ? pin.source() : requireNonNull(address).usualName(SourceParser.github(context));
  }

  private static Supplied noAddress(Pin pin) {
    return new Supplied.Failed(
        ErrorCode.NOT_FOUND,
        pin.source().equals(Origin.BUILT_IN.name())
            ? "This release has another version of it. `selvedge skills update` takes that one."
            : "The lock does not say where "
                + pin.source()
                + " is. Add it with `selvedge skills add ADDRESS --name "
                + ShellQuoting.quote(pin.source())
                + "`, then try again.");
  }

  private static Supplied judged(Supplied supplied, VersionJudge judge) {
    return supplied instanceof Supplied.Available available
        ? judge.judge(available.version(), true)
        : supplied;
  }

  SkillVersion load(VersionInfo info) {
    SkillFileStore bundles = catalog.get().bundles();
    return new SkillVersion(info, bundles.load(info.sha256()), bundles.report(info.sha256()));
  }

  VersionJudge judge() {
    return new VersionJudge(new Policy(context), resolver);
  }

  KeptVersions kept() {
    return new KeptVersions(context.database(), catalog.get().bundles());
  }

  private SourceVersions sources() {
    return new SourceVersions(context, catalog.get(), call.progress());
  }
}
