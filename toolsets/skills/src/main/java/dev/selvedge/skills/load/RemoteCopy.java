package dev.selvedge.skills.load;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.ToolError;
import dev.selvedge.skills.catalog.Bundle;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.zip.ZipInputStream;

/**
 * Brings a skill that a team server has loaded into this machine's cache, so that its scripts can
 * run.
 */
record RemoteCopy(SkillCache cache, TeamServer server, Call call) {
  private static final long MAX_BYTES = 512L << 20;

  record Listing(List<StoredFile> files) {}

  /** Returns a folder whose content has this hash, downloading it only if the cache lacks it. */
  Path place(SkillRef skill, String sha256) {
    List<StoredFile> files = server.call("show_skill", skill, Listing.class, call).files();
    if (!StoredFile.hashOf(files).equals(sha256)
        || files.stream().mapToDouble(file -> Math.abs((double) file.size())).sum() > MAX_BYTES) {
      throw differs(skill);
    }
    return cache.find(files).orElseGet(() -> cache.place(download(skill, files, sha256)));
  }

  private Bundle download(SkillRef skill, List<StoredFile> listed, String sha256) {
    String packed = server.call(PackSkill.NAME, skill, PackSkill.Output.class, call).base64();
    List<Bundle.File> files = new ArrayList<>();
    try (ZipInputStream zip =
        new ZipInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
      for (StoredFile file :
          listed.stream().sorted(Comparator.comparing(StoredFile::path)).toList()) {
        zip.getNextEntry();
        files.add(
            new Bundle.File(file.path(), file.executable(), zip.readNBytes((int) file.size())));
      }
    } catch (IOException | IllegalArgumentException _) {
      throw differs(skill);
    }
    Bundle bundle = new Bundle(files);
    if (!bundle.sha256().equals(sha256)) {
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
