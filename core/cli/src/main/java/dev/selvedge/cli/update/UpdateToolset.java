package dev.selvedge.cli.update;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.cli.update.UpdateStatus.Method;
import dev.selvedge.cli.update.UpdateStatus.State;
import dev.selvedge.io.process.Git;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The {@code update} command. Only this asks after a newer version, and only where the copy came
 * from.
 */
public record UpdateToolset(ToolsetContext context) implements Toolset {
  record Input(@Doc("Only say whether there is an update") boolean check) {}

  @Override
  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named("update_selvedge", Input.class, UpdateStatus.class)
            .description(
                "Updates this copy of Selvedge from where it was installed, or says how to.")
            .effect(Effect.WRITE)
            .role(Role.ADMIN)
            // Unrecorded, since the database's driver may have been replaced by the time that it
            // ends.
            .traits(
                Trait.LOCAL_ONLY,
                Trait.NOT_FOR_MODELS,
                Trait.OPEN_WORLD,
                Trait.IDEMPOTENT,
                Trait.UNRECORDED)
            .command("update", "Update Selvedge itself.", "update --check", "update")
            .text(UpdateStatus::message)
            .handler(
                (input, call) ->
                    update(root(), context.environment(), input.check(), call.progress())));
  }

  @Override
  public boolean isConfigured() {
    return false;
  }

  private static Optional<Path> root() {
    return Optional.ofNullable(System.getProperty("selvedge.root"))
        .map(Path::of)
        .or(
            () ->
                Optional.ofNullable(System.getProperty("selvedge.launcher"))
                    .map(launcher -> Path.of(launcher).getParent()));
  }

  static UpdateStatus update(
      Optional<Path> root, Environment environment, boolean check, Progress progress) {
    if (environment.variable("SELVEDGE_INSTALLED_BY").equals(Optional.of("npm"))) {
      return new UpdateStatus(
          Method.NPM,
          State.UNKNOWN,
          "npm installed this copy, so npm updates it: install the newer package as you did this"
              + " one.");
    }
    if (root.isPresent() && Files.exists(root.get().resolve(InstalledCopy.RECEIPT))) {
      return new InstalledCopy(root.get(), environment, progress).update(check);
    }
    if (root.isPresent() && Files.exists(root.get().resolve(".git"))) {
      return new GitCheckout(root.get(), new Git(environment, progress)).update(check);
    }
    return new UpdateStatus(
        Method.UNKNOWN,
        State.UNKNOWN,
        "This copy"
            + root.map(folder -> ", in " + folder + ",").orElse("")
            + " is neither a git checkout nor the work of install.sh. Replace it with a newer one,"
            + " as you got it; your home is not part of it.");
  }
}
