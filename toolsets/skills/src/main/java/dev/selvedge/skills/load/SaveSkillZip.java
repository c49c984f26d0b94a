package dev.selvedge.skills.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.SkillNames;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Saves a skill as a zip, for hosts that take skills by upload. */
public record SaveSkillZip(Environment environment) {
  record Input(
      @Doc("SOURCE@SKILL, or a name that only one skill has")
          @Positional("SKILL")
          @Range(min = 1, max = 800)
          String skill,
      @Doc("The file to write, or a folder for NAME.zip; by default the working folder")
          @Positional("FILE")
          @Nullable String file,
      @Doc("Replace the file if it exists") boolean force) {}

  record Output(
      @Doc("The zip") String file,
      @Doc("Its size in bytes") long bytes,
      @Doc("What the zip lacks, or holds in another place") List<String> notices) {}

  public Tool<?, ?> tool() {
    return Tool.named("zip_skill", Input.class, Output.class)
        .description(
            "Writes a skill's verified folder as a zip, to upload to a host such as claude.ai. A"
                + " withheld skill is refused.")
        .effect(Effect.WRITE)
        .role(Role.READER)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .command(
            "skills zip",
            "Save a skill as a zip, for a host that takes uploads.",
            "skills zip builtin@selvedge")
        .text(
            output ->
                "Wrote "
                    + output.file()
                    + " ("
                    + Units.bytes(output.bytes())
                    + ")."
                    + output.notices().stream().map("\n"::concat).collect(joining()))
        .handler(this::save);
  }

  /** The skill comes by way of its tool, so that a team server's catalog serves too. */
  private Output save(Input input, Call call) {
    JsonNode answer =
        requireNonNull(
            call.callTool(PackSkill.NAME, Json.tree(new SkillRef("", input.skill()))).json());
    PackSkill.Output packed = Json.bind(answer, PackSkill.Output.class);
    String folder = SkillNames.nearest(packed.skill());
    Path named = environment.resolve(requireNonNullElse(input.file(), "."));
    Path file =
        AtomicFile.vacant(
            Files.isDirectory(named) ? named.resolve(folder + ".zip") : named, input.force());
    AtomicFile.write(
        file, out -> copyInto(folder, Base64.getDecoder().decode(packed.base64()), out));
    return new Output(file.toString(), file.toFile().length(), packed.notices());
  }

  private static void copyInto(String folder, byte[] packed, OutputStream out) throws IOException {
    try (ZipInputStream from = new ZipInputStream(new ByteArrayInputStream(packed));
        ZipOutputStream to = new ZipOutputStream(out)) {
      for (ZipEntry entry = from.getNextEntry(); entry != null; entry = from.getNextEntry()) {
        ZipEntry moved =
            new ZipEntry(
                folder
                    + "/"
                    + RelativePaths.clean(entry.getName())
                        .orElseThrow(() -> new IOException(RelativePaths.UNSAFE)));
        moved.setTimeLocal(entry.getTimeLocal());
        to.putNextEntry(moved);
        from.transferTo(to);
      }
    }
  }
}
