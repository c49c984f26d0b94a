package dev.selvedge.skills.lock;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Untrusted;
import dev.selvedge.audit.Finding;
import dev.selvedge.io.file.BestEffortWrite;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a team's machines the versions that they install and lock, under the server's policy. */
public record GetSkillVersions(Supplies supplies, Supplier<Catalog> catalog) {
  static final String NAME = "get_skill_versions";
  static final int MAX_AT_ONCE = 20;

  record Version(
      @Doc("Where it comes from") @Range(max = 400) String source,
      @Doc("Its name within that source") @Range(max = 800) String skill,
      @Doc("The version that a lock names; by default the catalog's") @Nullable Locked locked) {}

  record Locked(
      @Doc("The path of its SKILL.md") @Range(max = 1_024) @Nullable String path,
      @Doc("Its commit") @Range(max = 100) String commit,
      @Doc("Its content hash") @Range(max = 64) String sha256,
      @Doc("The hash of each file") Map<String, String> files) {}

  record Input(@Doc("What to get") @Range(min = 1, max = MAX_AT_ONCE) List<Version> versions) {}

  enum State {
    AVAILABLE,
    WITHHELD,
    DELETED,
    FAILED
  }

  record File(
      @Doc("Its path from the skill's folder") String path,
      @Doc("Whether it is marked as a program") boolean executable,
      @Doc("Its bytes") String base64) {}

  record Answer(
      @Doc("Whether it can be had") State state,
      @Doc("Why not") @Untrusted String reason,
      @Doc("The version, if it is available") @Nullable VersionInfo version,
      @Doc("Its files") List<File> files,
      @Doc("What its audit found") List<Finding> findings) {}

  record Output(@Doc("An answer for each, in order") List<Answer> answers) {}

  public Tool<?, ?> tool() {
    return Tool.named(NAME, Input.class, Output.class)
        .description(
            "Gives skills with their files, at the catalog's version or a lock's. A version that is"
                + " not kept here is fetched from the catalog's source, for a caller with a key.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.NOT_FOR_MODELS, Tool.Trait.ANONYMOUS)
        .handler(this::get);
  }

  private Output get(Input input, Call call) {
    LocalSupply supply = supplies.local(call);
    List<Supplied> all =
        input.versions().stream().map(version -> get(version, supply, call.caller())).toList();
    // What a member locks must still be here when its source has moved on, or is gone.
    BestEffortWrite.attempt(() -> supplies.keep(all));
    return new Output(all.stream().map(GetSkillVersions::answer).toList());
  }

  private Supplied get(Version wanted, LocalSupply supply, Caller caller) {
    if (catalog.get().source(wanted.source()).isEmpty()) {
      return new Supplied.Failed(
          ErrorCode.NOT_FOUND,
          "The team's catalog has no source "
              + wanted.source()
              + ". An admin can add it with `selvedge skills add`.");
    }
    Locked locked = wanted.locked();
    if (locked == null) {
      return supply.listed(List.of(new SkillRef(wanted.source(), wanted.skill()))).getFirst();
    }
    // With no address of the caller's, only the catalog's own source is ever read.
    Pin pin =
        new Pin(
            wanted.source(),
            wanted.skill(),
            null,
            locked.path(),
            locked.commit(),
            locked.sha256(),
            locked.files(),
            null,
            null,
            null);
    return caller.isAnonymous() && supply.info(pin).isEmpty()
        ? new Supplied.Failed(
            ErrorCode.NOT_FOUND,
            "The server does not keep that version, and fetches one only for a caller with a key."
                + " Run `selvedge auth login`.")
        : supply.locked(List.of(pin)).getFirst();
  }

  private static Answer answer(Supplied supplied) {
    return switch (supplied) {
      case Supplied.Available(SkillVersion version, String _) -> {
        VersionInfo info = version.info();
        SourceAddress address = info.address();
        yield new Answer(
            State.AVAILABLE,
            "",
            info.at(info.commit(), address == null || address.isOnThisMachine() ? null : address),
            version.files().files().stream()
                .map(
                    file ->
                        new File(
                            file.path(),
                            file.executable(),
                            Base64.getEncoder().encodeToString(file.bytes())))
                .toList(),
            version.report().findings());
      }
      case Supplied.Withheld withheld -> without(State.WITHHELD, withheld.reason());
      case Supplied.Deleted _ -> without(State.DELETED, "");
      case Supplied.Failed failed ->
          without(
              State.FAILED,
              failed.reason().replaceAll("(?<![\\w:/])(?:file://)?/[^\\s']+", "the source"));
    };
  }

  private static Answer without(State state, String reason) {
    return new Answer(state, reason, null, List.of(), List.of());
  }
}
