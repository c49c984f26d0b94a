package dev.selvedge.skills.author;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.sources.manifest.Manifest;
import dev.selvedge.sources.manifest.SkillNames;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Starts a skill that passes the lint. */
public record InitSkill(Environment environment) {
  record Input(
      @Doc("The skill's name, or the path of its new folder")
          @Positional("NAME")
          @Range(min = 1, max = 4_096)
          String name,
      @Doc("What it does and when to use it") @Range(min = 1, max = 1_024)
          @Nullable String description) {}

  record Output(@Doc("The file that was written") String file) {}

  public Tool<?, ?> tool() {
    return Tool.forOwner("init_skill", Input.class, Output.class, Effect.WRITE)
        .description("Writes the SKILL.md of a new skill.")
        .traits(Tool.Trait.UNRECORDED)
        .command(
            "skills init", "Start a new skill in a folder of its own.", "skills init release-notes")
        .view(
            output -> {
              String folder =
                  ShellQuoting.quote(
                      environment
                          .workingFolder()
                          .relativize(Path.of(output.file()).resolveSibling(""))
                          .toString());
              return new View()
                  .line("Wrote " + output.file() + ".")
                  .hint("Once you have filled it in", "selvedge skills lint " + folder)
                  .hint(
                      "See whether a task finds it",
                      "selvedge skills test " + folder + " --should \"A TASK\"");
            })
        .handler((input, _) -> init(input));
  }

  private Output init(Input input) {
    Path folder = environment.resolve(input.name());
    String name = String.valueOf(folder.getFileName());
    if (!SkillNames.isValid(name)) {
      throw ToolError.invalid(
          "A skill's name is up to 64 lower-case letters, digits and single hyphens. Try '"
              + SkillNames.nearest(name)
              + "'.");
    }
    String title =
        name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1).replace('-', ' ');
    String description =
        ControlCodes.oneLine(
            requireNonNullElse(
                input.description(),
                title + ". Say here what the skill does, and in which words people ask for that."));
    Path file = folder.resolve(Manifest.FILE_NAME);
    try {
      Files.createDirectories(folder);
      Files.writeString(
          file,
          """
          ---
          name: %s
          description: %s
          ---

          # %s

          ## Steps

          1. Write what an expert does first, and why.
          2. Name the checks that show that the work is right.

          ## Mistakes to avoid

          - List what a capable newcomer would get wrong.
          """
              .formatted(
                  name.matches("\\p{L}.*") && !name.matches("true|false|null|yes|no|on|off|y|n")
                      ? name
                      : Json.compact(name),
                  Json.compact(description),
                  title),
          StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException _) {
      throw ToolError.conflict(
          (Files.exists(file) ? file : folder) + " already exists. Choose another name.");
    } catch (IOException e) {
      throw ToolError.io("write " + file, e);
    }
    return new Output(file.toString());
  }
}
