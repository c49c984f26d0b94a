package dev.selvedge.skills.lock;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SourceDownloader;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where another machine can read a source. It holds no credential. */
public record SourceAddress(
    @Doc("How it is read") Origin.Kind kind,
    @Doc("Its URL or path") String location,
    @Doc("The branch, tag or commit that updates follow") @Nullable String ref,
    @Doc("The only folder to look in") @Nullable String subfolder) {

  /** Empty for the built-in skills and for a dump, which are no place to fetch one skill from. */
  static Optional<SourceAddress> of(Origin origin) {
    return origin.kind() == Origin.Kind.BUILTIN || origin.kind() == Origin.Kind.DUMP
        ? Optional.empty()
        : Optional.of(
            new SourceAddress(
                origin.kind(),
                origin.location(),
                origin.ref(),
                origin.subfolder().isEmpty() ? null : origin.subfolder()));
  }

  /** The repository that a source's usual name stands for. */
  static Optional<SourceAddress> ofName(String source, String github) {
    if (source.startsWith(GitAddress.LOCAL) || source.contains("@") || source.contains("#")) {
      return Optional.empty();
    }
    return GitAddress.parse(source, github)
        .map(
            git ->
                new SourceAddress(
                    Origin.Kind.GIT,
                    git.url(),
                    null,
                    git.subfolder().isEmpty() ? null : git.subfolder()));
  }

  public boolean isPath() {
    return kind == Origin.Kind.FOLDER
        || (kind == Origin.Kind.ARCHIVE && !SourceDownloader.isUrl(location));
  }

  public boolean isOnThisMachine() {
    return isPath() || location.startsWith("file:");
  }

  SourceAddress at(String otherLocation) {
    return new SourceAddress(kind, otherLocation, ref, subfolder);
  }

  public SourceAddress following(@Nullable String otherRef) {
    return new SourceAddress(kind, location, otherRef, subfolder);
  }

  boolean isPlaceOf(Origin origin) {
    return of(origin).filter(other -> other.following(ref).equals(this)).isPresent();
  }

  /** The name that adding it would give, which no lock file can choose. */
  String usualName(String github) {
    if (kind == Origin.Kind.GIT) {
      return new GitAddress(location, null, requireNonNullElse(subfolder, "")).name(github);
    }
    return isPath()
        ? GitAddress.LOCAL + RelativePaths.lastPart(location)
        : location.replaceFirst("^\\w+://", "").replaceFirst("/\\.well-known/.*|\\?.*", "");
  }

  /**
   * A lock file comes from whoever wrote the project, so its address is checked as typed ones are.
   */
  Origin toOrigin(String name) {
    boolean usable =
        switch (kind) {
          case GIT ->
              GitAddress.parse(location, "").filter(git -> git.url().equals(location)).isPresent();
          case SITE -> SourceDownloader.isUrl(location);
          case FOLDER, ARCHIVE -> true;
          case BUILTIN, DUMP -> false;
        };
    if (!usable) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(SourceDownloader.withoutSecrets(location), 200)
              + "' is no address of a source. Correct it in the lock file.");
    }
    return new Origin(
        kind, name, List.of(location), ref, GitAddress.folder(requireNonNullElse(subfolder, "")));
  }
}
