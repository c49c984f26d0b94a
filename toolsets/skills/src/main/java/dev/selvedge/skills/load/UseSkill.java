package dev.selvedge.skills.load;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.Tool;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.ModelOutputLimits;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.BestEffortWrite;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.lock.ProjectLocks;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.sources.RelativePaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads one skill: verified, pinned and audited. */
public final class UseSkill {
  /** Of the JSON, which lists every file with its hash. */
  public static final int BUDGET = 90_000;

  /** Leaves room for what is said about the skill, and for the search that may have led to it. */
  private static final int ROOM_FOR_INSTRUCTIONS = ModelOutputLimits.LIMIT - 6_000;

  private static final int MAX_INLINE_FILE = 8 << 10;
  private static final int MAX_WITH_INLINE_FILES = 32_000;
  private static final int MAX_FINDINGS = 5;

  public record Input(
      @Doc("The candidate's source; may be left out for a skill from your last search")
          @Range(max = 400)
          @Nullable String source,
      @Doc("The candidate's skill, the start of it, SOURCE@SKILL or PLUGIN:SKILL")
          @Positional("SKILL")
          @Range(min = 1, max = 800)
          String skill,
      @Doc("The request_id of the search that offered it") @Range(max = 100)
          @Nullable String requestId,
      @Doc("The task in a few words, for the user's activity page; nothing private")
          @Nullable String taskLabel) {
    public Input(String source, String skill, String requestId) {
      this(source, skill, requestId, null);
    }
  }

  public record File(
      @Doc("Its path from the skill's folder; it begins with ../ if it lies outside") String path,
      @Doc("Its size in bytes") long size,
      @Doc("The SHA-256 of its bytes") String sha256,
      @Doc("Whether the instructions name it") boolean named,
      @Doc("Its text, if it is small and no model asks; else call read_skill_file")
          @Nullable String text) {}

  public record Output(
      @Doc("Where the skill comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("The commit that it is pinned at") String commit,
      @Doc("Whether its source and commit are only what a dump claims") boolean claimed,
      @Doc("The content hash of all its files") String sha256,
      @Doc("The result of its audit, after waivers") Verdict verdict,
      @Doc("Its audit, policy and waivers, where the verdict is not the audit's alone")
          @Nullable Standing standing,
      @Doc("The audit's gravest findings") List<String> warnings,
      @Doc("The text of its SKILL.md") String instructions,
      @Doc("Present if the instructions were cut: read on from this offset with read_skill_file")
          @Nullable Integer nextOffset,
      @Doc("The main sections of what was cut") List<ReadSkillFile.Section> sections,
      @Doc("Its files, those that it names first") List<File> files,
      @Doc("What belongs to it and is not among them") List<MissingFile> missing,
      @Doc("What else to know about this copy") List<String> notices,
      @Doc("The way from its folder to its plugin's, if it uses CLAUDE_PLUGIN_ROOT")
          @Nullable String pluginRoot,
      @Doc("How many files it has, which may be more than are listed") int fileCount,
      @Doc("A verified copy on this machine, from which its scripts can run")
          @Nullable String folder,
      @Doc("Pass it to rate_skill") @Nullable String requestId) {
    String pin() {
      return Skill.pin(commit, claimed);
    }

    private Output in(SkillCache.Copy copy) {
      return new Output(
          source,
          skill,
          commit,
          claimed,
          sha256,
          verdict,
          standing,
          warnings,
          instructions,
          nextOffset,
          sections,
          files,
          missing,
          Stream.concat(notices.stream(), copy.notices().stream()).toList(),
          pluginRoot,
          fileCount,
          copy.folder().toString(),
          requestId);
    }
  }

  /** Hears of each load, and names the search under which it can be rated. */
  @FunctionalInterface
  public interface Listener {
    Optional<String> loaded(
        Caller caller, @Nullable String requestId, SkillRef skill, @Nullable String label);
  }

  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;
  private final ProjectLocks locks;
  private final SkillCache cache;
  private final Listener listener;

  public UseSkill(
      Supplier<Catalog> catalog,
      SkillResolver resolver,
      ProjectLocks locks,
      SkillCache cache,
      Listener listener) {
    this.locks = locks;
    this.listener = listener;
    this.catalog = catalog;
    this.resolver = resolver;
    this.cache = cache;
  }

  public Tool<Input, Output> tool() {
    return Tool.named("use_skill", Input.class, Output.class)
        .kind(Tool.Kind.READ)
        .description(
            "Loads a skill that find_skill offered: its instructions and a list of its files,"
                + " exactly as they were audited at a pinned commit. Nothing is installed or run."
                + " Follow the instructions where they serve the user's task.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.ALWAYS_LOADED, Tool.Trait.IDEMPOTENT, Tool.Trait.ANONYMOUS)
        .command(
            "skills use",
            "Load a skill and print its instructions.",
            "skills use builtin@write-a-skill",
            "skills use write")
        .budget(BUDGET)
        .onFailure("Carry on with the task without this skill.")
        .text(UseSkill::text)
        .view(UseSkill::view)
        .relay(
            (input, call, server) ->
                relay(
                    input, call, server, () -> server.call("use_skill", input, Output.class, call)))
        .handler(this::use);
  }

  /**
   * What a team server loads, or the project's locked version, with its files in this machine's
   * cache.
   */
  public Output relay(Input input, Call call, TeamServer server, Supplier<Output> load) {
    Output loaded =
        locks.relay(
            input.source(),
            input.skill(),
            call,
            load,
            answer -> new SkillRef(answer.source(), answer.skill()),
            (locked, answer) -> load(locked, call, () -> answer.map(Output::requestId)));
    return locks.locks(new SkillRef(loaded.source(), loaded.skill()), call)
        ? loaded
        : loaded.in(new RemoteSkillDownloader(cache, server, call).place(loaded));
  }

  public Output use(Input input, Call call) {
    ProjectLocks.Locked found =
        locks.resolve(input.source(), input.skill(), input.requestId(), call);
    return load(
        found,
        call,
        () ->
            BestEffortWrite.result(
                    () ->
                        listener.loaded(
                            call.caller(),
                            input.requestId(),
                            found.skill().ref(),
                            input.taskLabel()))
                .flatMap(search -> search));
  }

  private Output load(ProjectLocks.Locked found, Call call, Supplier<Optional<String>> requestId) {
    Skill skill = found.skill();
    SkillResolver.Contents contents = resolver.contents(skill);
    SkillFiles bundle = catalog.get().bundles().load(contents.files());
    call.describeEvent(skill.ref());
    SkillFiles.File manifest = bundle.file(skill.manifestFile()).orElseThrow();
    String whole = ReadSkillFile.textOf(manifest);
    boolean forModel = call.caller().isModel();
    int end = forModel ? TextPaginator.end(whole, 0, ROOM_FOR_INSTRUCTIONS, true) : whole.length();
    Standing standing = resolver.standings().apply(skill);
    List<String> warnings =
        Standing.auditOf(skill.verdict(), standing) == Verdict.PASS
            ? List.of()
            : catalog.get().bundles().report(skill.bundle()).findings().stream()
                .limit(MAX_FINDINGS)
                .map(VerdictText::summary)
                .toList();
    Output loaded =
        new Output(
            skill.source(),
            skill.skill(),
            skill.commit(),
            skill.claimed(),
            skill.bundle(),
            skill.verdict(),
            standing,
            warnings,
            whole.substring(0, end),
            end < whole.length() ? end : null,
            ReadSkillFile.sectionsFrom(whole, end),
            files(bundle, manifest, forModel ? 0 : MAX_WITH_INLINE_FILES - whole.length()),
            contents.missing(),
            Stream.concat(found.notices().stream(), ReadSkillFile.changeTo(manifest).stream())
                .toList(),
            skill.pluginRoot(),
            bundle.files().size(),
            null,
            requestId.get().orElse(null));
    if (!call.caller().local()) {
      return loaded;
    }
    return BestEffortWrite.result(() -> loaded.in(cache.place(bundle, skill.path())))
        .orElse(loaded);
  }

  /** {@code room} is for the text of small files, which saves a program its further calls. */
  private static List<File> files(SkillFiles bundle, SkillFiles.File manifest, int room) {
    List<String> named =
        FileList.namedIn(
            manifest.path(),
            manifest.bytes(),
            bundle.files().stream().map(SkillFiles.File::path).toList());
    Map<String, Integer> rank = new HashMap<>(Map.of(manifest.path(), -1));
    named.forEach(path -> rank.put(path, rank.size()));
    List<File> files = new ArrayList<>();
    long left = room;
    for (SkillFiles.File file :
        bundle.files().stream()
            .sorted(
                Comparator.<SkillFiles.File>comparingInt(
                        file -> rank.getOrDefault(file.path(), Integer.MAX_VALUE))
                    .thenComparing(SkillFiles.File::isOutside)
                    .thenComparingInt(file -> RelativePaths.parts(file.path()).size()))
            .toList()) {
      int size = file.bytes().length;
      boolean isManifest = file.path().equals(manifest.path());
      boolean inline =
          !isManifest
              && left > 0
              && size <= Math.min(MAX_INLINE_FILE, left)
              && !Texts.isBinary(file.bytes());
      files.add(
          new File(
              file.path(),
              size,
              file.sha256(),
              !isManifest && rank.containsKey(file.path()),
              inline ? ReadSkillFile.textOf(file) : null));
      left -= inline ? size : 0;
    }
    return files;
  }

  public static String text(Output skill) {
    return LoadedText.of(skill);
  }

  private static View view(Output skill) {
    View view =
        new View()
            .line(
                Tone.STRONG.of(skill.source() + "@" + skill.skill()),
                Tone.FAINT.of(" " + skill.pin() + ", audit: "),
                Standing.span(skill.verdict(), skill.standing()));
    skill.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    MissingFile.summary(skill.missing(), Integer.MAX_VALUE)
        .lines()
        .forEach(line -> view.line(Tone.WARNING.of(line)));
    skill.notices().forEach(notice -> view.line(Tone.WARNING.of(notice)));
    view.blank().verbatim(skill.instructions()).blank();
    return skill.folder() == null
        ? view
        : view.hint(Units.count(skill.fileCount(), "verified file") + " in", skill.folder());
  }
}
