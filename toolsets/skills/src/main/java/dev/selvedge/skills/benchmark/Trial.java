package dev.selvedge.skills.benchmark;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.load.SkillCache;
import dev.selvedge.skills.local.ShellCommandResult;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** One run of one task, in a folder that is thrown away afterwards. */
record Trial(boolean passed, boolean agentFailed, double seconds) {
  private static final String SKILL_FOLDER = ".selvedge-skill";

  /** The operator's two commands. */
  record Commands(String agent, String check, Duration limit) {}

  static Trial run(
      Task task,
      SkillFiles start,
      Optional<SkillFiles> skill,
      Commands commands,
      Environment environment,
      Progress progress) {
    Path scratch = ShellCommandResult.temporaryFolder();
    try {
      Path work = Files.createDirectory(scratch.resolve("work"));
      SkillCache.write(work, start);
      String prompt = task.prompt();
      Environment surroundings = environment.with("SELVEDGE_SKILL_DIR", "");
      if (skill.isPresent()) {
        SkillCache.write(work.resolve(SKILL_FOLDER), skill.get());
        SkillFiles.File manifest =
            skill.get().files().stream()
                .filter(file -> Manifest.isFileName(file.path()))
                .findFirst()
                .orElseThrow();
        prompt +=
            "\n\nFollow this skill where it helps. Its files are in "
                + SKILL_FOLDER
                + "/.\n\n"
                + Texts.decode(manifest.bytes());
        surroundings =
            environment.with("SELVEDGE_SKILL_DIR", work.resolve(SKILL_FOLDER).toString());
      }
      long began = System.nanoTime();
      ShellCommandResult agent =
          ShellCommandResult.of(
              commands.agent(), prompt, work, surroundings, commands.limit(), progress);
      double seconds = (System.nanoTime() - began) / 1e9;
      if (agent.exit() != 0) {
        return new Trial(false, true, seconds);
      }
      // The check must not be able to tell the two arms apart.
      Folders.delete(work.resolve(SKILL_FOLDER));
      Environment checking =
          environment
              .with(
                  "SELVEDGE_ANSWER",
                  Files.writeString(scratch.resolve("answer"), agent.output()).toString())
              .with(
                  "SELVEDGE_EXPECTED", requireNonNullElse(task.expected(), "").replace('\0', ' '));
      return new Trial(
          ShellCommandResult.of(
                      commands.check(), task.prompt(), work, checking, commands.limit(), progress)
                  .exit()
              == 0,
          false,
          seconds);
    } catch (IOException e) {
      throw ToolError.io("prepare a folder for the task", e);
    } finally {
      Folders.delete(scratch);
    }
  }
}
