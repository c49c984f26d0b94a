package dev.selvedge.skills.load;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.ToolError;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.sources.RelativePaths;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.zip.ZipInputStream;

/**
 * Brings a skill that a team server has loaded into this machine's cache, so that its scripts can
 * run.
 */
record RemoteSkillDownloader(SkillCache cache, TeamServer server, Call call) {
  private static final long MAX_BYTES = 512L << 20;

  record Listing(String path, List<StoredFile> files) {}

  /**
   * Returns a copy whose files belong to the loaded hash, downloading only if the cache lacks it.
   */
  SkillCache.Copy place(UseSkill.Output loaded) {
    SkillRef skill = new SkillRef(loaded.source(), loaded.skill());
    Listing listing = server.call("show_skill", skill, Listing.class, call);
    if (!StoredFile.hashOf(listing.files()).equals(loaded.sha256())
        || listing.files().stream().mapToDouble(file -> Math.abs((double) file.size())).sum()
            > MAX_BYTES) {
      throw differs(skill);
    }
    List<StoredFile> files =
        listing.files().stream()
            .filter(
                file ->
                    loaded.missing().stream()
                        .noneMatch(
                            missing ->
                                RelativePaths.isWithin(file.path() + "/", missing.path())
                                    && missing.reason().startsWith(SkillResolver.DENIED)))
            .sorted(Comparator.comparing(StoredFile::path))
            .toList();
    return cache
        .find(files, listing.path())
        .orElseGet(() -> cache.place(download(skill, files), listing.path()));
  }

  private SkillFiles download(SkillRef skill, List<StoredFile> listed) {
    String packed = server.call(PackSkill.NAME, skill, PackSkill.Output.class, call).base64();
    List<SkillFiles.File> files = new ArrayList<>();
    try (ZipInputStream zip =
        new ZipInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
      for (StoredFile file : listed) {
        zip.getNextEntry();
        files.add(
            new SkillFiles.File(file.path(), file.executable(), zip.readNBytes((int) file.size())));
      }
    } catch (IOException | IllegalArgumentException _) {
      throw differs(skill);
    }
    SkillFiles bundle = new SkillFiles(files);
    if (!bundle.sha256().equals(StoredFile.hashOf(listed))) {
      throw differs(skill);
    }
    return bundle;
  }

  private static ToolError differs(SkillRef skill) {
    return new ToolError(
        ErrorCode.CONFLICT,
        "The files that the server sent for "
            + skill
            + " are not those that it had just loaded, so none was kept. It may be syncing; load"
            + " the skill again.");
  }
}
