package dev.selvedge.skills.lock;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Verdict;
import dev.selvedge.io.file.BestEffortWrite;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.policy.Policy;
import dev.selvedge.skills.rank.Unlisted;
import dev.selvedge.skills.setup.Host;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has searches and loads within a project use the versions that its lock files name. */
public final class ProjectLocks {
  private static final int MAX_ROOTS = 8;

  /** A skill at its locked version, with what a load should say about that. */
  public record Locked(Skill skill, List<String> notices) {}

  /**
   * What a project's locks change in a search.
   *
   * @param unlisted the locked versions that the catalog does not have
   * @param notices name a lock that could not be read
   */
  public record InSearch(
      Unlisted unlisted, Map<SkillRef, VersionInfo> versions, List<String> notices) {}

  private record Entry(Path folder, String name, Pin pin) {}

  private record Parsed(Instant writtenAt, SortedMap<String, Pin> pins) {}

  private final Supplies supplies;
  private final Map<Path, Parsed> parsed = new ConcurrentHashMap<>();

  public ProjectLocks(Supplies supplies) {
    this.supplies = supplies;
  }

  /**
   * The skills folders of the project around a folder, the nearest first. A user's home is no
   * project.
   */
  public static List<Path> foldersAround(Path working, Environment environment) {
    List<String> places =
        Arrays.stream(Host.values())
            .flatMap(host -> host.projectSkills().stream())
            .distinct()
            .toList();
    return InstalledSkills.projectLevels(working).stream()
        .filter(level -> !level.equals(environment.userHome()))
        .flatMap(level -> places.stream().map(level::resolve))
        .toList();
  }

  /**
   * The skill that a caller means, at the project's version if a lock names it. Withheld ones are
   * refused.
   */
  public Locked resolve(
      @Nullable String source, String skill, @Nullable String requestId, Call call) {
    return named(source, skill, call)
        .orElseGet(
            () -> {
              Skill listed = supplies.resolver().resolve(source, skill, requestId, call.caller());
              return named(listed.source(), listed.skill(), call)
                  .orElseGet(
                      () ->
                          new Locked(
                              supplies.resolver().servable(listed, call.caller()), List.of()));
            });
  }

  /**
   * Answers a thin client's call from the locked version, if the skill has one. Only the server can
   * tell which skill a short name means, so its answer may be the first sign of that.
   */
  public <O> O relay(
      @Nullable String source,
      String skill,
      Call call,
      Supplier<O> server,
      Function<O, SkillRef> skillOf,
      BiFunction<Locked, Optional<O>, O> here) {
    Optional<Locked> named = named(source, skill, call);
    if (named.isPresent()) {
      Optional<O> answer;
      try {
        // The server keeps the record of what was loaded, under which it can be rated.
        answer = Optional.of(server.get());
      } catch (RuntimeException _) {
        answer = Optional.empty(); // Its own version may be withheld, or gone.
      }
      return here.apply(named.get(), answer);
    }
    O answer = server.get();
    SkillRef meant = skillOf.apply(answer);
    return named(meant.source(), meant.skill(), call)
        .map(locked -> here.apply(locked, Optional.of(answer)))
        .orElse(answer);
  }

  /** Empty if no lock of the caller's project has a skill of this name. */
  public Optional<Locked> named(@Nullable String source, String skill, Call call) {
    List<Entry> entries = entries(call);
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    LocalSupply local = supplies.local(call);

    String typed =
        (source == null || source.isBlank() ? skill : source.strip() + "@" + skill).strip();
    return entries.stream()
        .filter(
            entry ->
                typed
                    .toLowerCase(Locale.ROOT)
                    .endsWith(entry.pin().skill().toLowerCase(Locale.ROOT)))
        .filter(
            entry ->
                Stream.of(
                        entry.pin().skill(),
                        entry.pin().ref().toString(),
                        local.sourceName(entry.pin()) + "@" + entry.pin().skill())
                    .anyMatch(typed::equalsIgnoreCase))
        .findFirst()
        .map(entry -> serve(entry, local, call));
  }

  private Locked serve(Entry entry, LocalSupply local, Call call) {
    Pin pin = entry.pin();
    if (call.teamServer().isPresent()) {
      Supplied answer = supplies.of(call).locked(List.of(pin)).getFirst();
      if (!(answer instanceof Supplied.Available(SkillVersion version, String _))) {
        throw answer.error(pin.ref());
      }
      VersionInfo info = version.info().withSha256(version.files().sha256());
      local.kept().keep(List.of(version.with(info)), true);
      // The server has judged it, with waivers that this machine does not have.
      Verdict verdict = version.report().verdict() == Verdict.PASS ? Verdict.PASS : Verdict.WARN;
      return new Locked(
          supplies
              .resolver()
              .startable(info.toSkill(Unlisted.FIRST_ID, verdict, false), call.caller()),
          List.of());
    }
    KeptVersions.Kept kept = kept(entry, local).orElseThrow(() -> notHere(pin));
    Report report = supplies.catalog().get().bundles().report(kept.info().sha256());
    VersionJudge judge = local.judge();
    Skill unjudged = kept.info().toSkill(Unlisted.FIRST_ID, report.verdict(), !kept.checked());
    judge
        .refusal(unjudged, report)
        .ifPresent(
            reason -> {
              throw ToolError.forbidden(reason);
            });
    Skill skill =
        kept.info()
            .toSkill(Unlisted.FIRST_ID, judge.policy().judge(unjudged, report).verdict(), false);
    return new Locked(
        supplies.resolver().startable(skill, call.caller()),
        kept.checked()
            ? List.of()
            : List.of(
                "This is the project's own copy, which matches its lock. `selvedge skills install`"
                    + " checks it against its source."));
  }

  private static ToolError notHere(Pin pin) {
    return ToolError.conflict(
        "This project locks "
            + pin.ref()
            + " at "
            + Skill.shortCommit(pin.commit())
            + ", and that version is not on this machine. `selvedge skills install` fetches it.");
  }

  /**
   * A load never reaches the network, so a version that is not kept must come from the project's
   * copy.
   */
  private static Optional<KeptVersions.Kept> kept(Entry entry, LocalSupply local) {
    Pin pin = entry.pin();
    return local
        .info(pin)
        .map(info -> new KeptVersions.Kept(info, true))
        .or(() -> local.kept().find(new SkillRef(local.sourceName(pin), pin.skill()), pin.sha256()))
        .or(
            () ->
                Supplies.copy(pin, InstalledTree.of(entry.folder(), entry.name(), pin), local)
                    .map(
                        copy -> {
                          local.kept().keep(List.of(copy), false);
                          return new KeptVersions.Kept(copy.info(), false);
                        }));
  }

  public InSearch inSearch(Call call) {
    try {
      List<Entry> entries = entries(call);
      return entries.isEmpty()
          ? new InSearch(Unlisted.NONE, Map.of(), List.of())
          : inSearch(entries, call);
    } catch (ToolError e) {
      return new InSearch(
          Unlisted.NONE, Map.of(), List.of("The project's lock was not used. " + e.getMessage()));
    }
  }

  private InSearch inSearch(List<Entry> entries, Call call) {
    Map<SkillRef, VersionInfo> versions = new HashMap<>();
    Catalog catalog = supplies.catalog().get();
    LocalSupply local = supplies.local(call);
    Policy policy = local.judge().policy();
    List<Unlisted.Entry> added = new ArrayList<>();
    List<Skill> replaced = new ArrayList<>();
    for (Entry entry : entries) {
      Optional<Skill> listed = catalog.find(entry.pin().ref());
      if (listed.filter(skill -> skill.bundle().equals(entry.pin().sha256())).isPresent()) {
        versions.put(
            entry.pin().ref(), VersionInfo.of(listed.get(), null).at(entry.pin().commit(), null));
        continue;
      }
      BestEffortWrite.result(() -> kept(entry, local))
          .flatMap(kept -> kept)
          .ifPresent(
              kept -> {
                Report report = catalog.bundles().report(kept.info().sha256());
                Verdict verdict =
                    policy
                        .judge(kept.info().toSkill(0, report.verdict(), !kept.checked()), report)
                        .verdict();
                Skill skill = kept.info().toSkill(Unlisted.FIRST_ID + added.size(), verdict, false);
                added.add(new Unlisted.Entry(skill, catalog.text(skill)));
                listed.ifPresent(replaced::add);
                versions.put(skill.ref(), kept.info());
              });
    }
    return new InSearch(new Unlisted(added, replaced), versions, List.of());
  }

  public boolean locks(SkillRef skill, Call call) {
    return entries(call).stream().anyMatch(entry -> entry.pin().ref().equals(skill));
  }

  /** One for each skill; where hosts lock different versions, the nearest folder's. */
  private List<Entry> entries(Call call) {
    if (!call.caller().local()) {
      return List.of();
    }
    Environment environment = supplies.context().environment();
    List<Path> roots = call.person().openFolders();
    Map<SkillRef, Entry> entries = new LinkedHashMap<>();
    (roots.isEmpty() ? Stream.of(environment.workingFolder()) : roots.stream().limit(MAX_ROOTS))
        .flatMap(root -> foldersAround(root, environment).stream())
        .map(LockFile::new)
        .filter(LockFile::exists)
        .forEach(
            lock ->
                pinsOf(lock)
                    .forEach(
                        (name, pin) ->
                            entries.putIfAbsent(pin.ref(), new Entry(lock.folder(), name, pin))));
    return List.copyOf(entries.values());
  }

  private SortedMap<String, Pin> pinsOf(LockFile lock) {
    Instant writtenAt = lock.writtenAt();
    return requireNonNull(
            parsed.compute(
                lock.folder(),
                (_, known) ->
                    known != null && known.writtenAt().equals(writtenAt)
                        ? known
                        : new Parsed(writtenAt, lock.read())))
        .pins();
  }
}
