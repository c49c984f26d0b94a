package dev.selvedge.skills.lock;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Verdict;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.intake.UserOnlyFlagReader;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SkillPermalinks;
import dev.selvedge.skills.source.SkillReader;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One version of a skill, without its files. */
public record VersionInfo(
    @Doc("Where it comes from") String source,
    @Doc("Its name within that source") String skill,
    @Doc("The name that its author gave it") String name,
    @Doc("What it does, in its author's words") String description,
    @Doc("The path of its SKILL.md within the source") String path,
    @Doc("The commit that it was read from") String commit,
    @Doc("Where to read it upstream") String url,
    @Doc("The content hash of all its files") String sha256,
    @Doc("The hash of its SKILL.md") String textSha256,
    @Doc("Whether only the user may start it") boolean userOnly,
    @Doc("Whether its source and commit are only what a dump claims") boolean claimed,
    @Doc("The way from its folder to its plugin's") @Nullable String pluginRoot,
    @Doc("What belongs to it and is not among its files") List<MissingFile> missing,
    @Doc("Where another machine can read its source") @Nullable SourceAddress address) {

  static VersionInfo of(Skill skill, @Nullable SourceAddress address) {
    return new VersionInfo(
        skill.source(),
        skill.skill(),
        skill.name(),
        skill.description(),
        skill.path(),
        skill.commit(),
        skill.url(),
        skill.bundle(),
        skill.textSha256(),
        skill.userOnly(),
        skill.claimed(),
        skill.pluginRoot(),
        skill.missing(),
        address);
  }

  /** Describes files that the catalog has no row for. */
  static VersionInfo of(
      SkillRef ref,
      String path,
      String commit,
      SkillReader.Read read,
      boolean claimed,
      @Nullable SourceAddress address) {
    SkillFiles.File text =
        read.bundle()
            .file(RelativePaths.lastPart(path))
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "The lock names no SKILL.md for it. Uninstall it, and install it again."));
    Manifest manifest = Manifest.read(text.bytes(), ref.skill());
    return new VersionInfo(
        ref.source(),
        ref.skill(),
        manifest.name(),
        manifest.description(),
        path,
        commit,
        SkillPermalinks.to(
            address == null ? Origin.BUILT_IN : address.toOrigin(ref.source()),
            ref.source(),
            commit,
            path),
        read.bundle().sha256(),
        text.sha256(),
        UserOnlyFlagReader.isSetIn(manifest, read.bundle()),
        claimed,
        read.pluginRoot(),
        read.missing(),
        address);
  }

  public SkillRef ref() {
    return new SkillRef(source, skill);
  }

  /** The same content, as another commit has it too. */
  VersionInfo at(String otherCommit, @Nullable SourceAddress otherAddress) {
    return new VersionInfo(
        source,
        skill,
        name,
        description,
        path,
        otherCommit,
        url.replace(commit, otherCommit),
        sha256,
        textSha256,
        userOnly,
        claimed,
        pluginRoot,
        missing,
        otherAddress);
  }

  VersionInfo withSha256(String other) {
    return new VersionInfo(
        source,
        skill,
        name,
        description,
        path,
        commit,
        url,
        other,
        textSha256,
        userOnly,
        claimed,
        pluginRoot,
        missing,
        address);
  }

  VersionInfo lacking(List<MissingFile> others) {
    return new VersionInfo(
        source,
        skill,
        name,
        description,
        path,
        commit,
        url,
        sha256,
        textSha256,
        userOnly,
        claimed,
        pluginRoot,
        others,
        address);
  }

  Skill toSkill(long id, Verdict verdict, boolean unchecked) {
    return new Skill(
        id,
        source,
        skill,
        name,
        description,
        path,
        commit,
        url,
        sha256,
        textSha256,
        verdict,
        userOnly,
        claimed || unchecked,
        RelativePaths.lastPart(source),
        pluginRoot,
        missing);
  }
}
