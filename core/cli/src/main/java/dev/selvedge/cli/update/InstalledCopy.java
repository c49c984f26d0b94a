package dev.selvedge.cli.update;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.cli.update.UpdateStatus.Method;
import dev.selvedge.cli.update.UpdateStatus.State;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.process.Git;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.runtime.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A copy that {@code install.sh} has put in place, and that the same script replaces. */
record InstalledCopy(Path root, Environment environment, Progress progress) {
  static final String RECEIPT = "install.json";

  private static final int FORMAT = 1;
  private static final Duration TIMEOUT = Duration.ofHours(2);
  private static final int LINES_QUOTED = 10;

  /**
   * What the script notes down; {@code commit} is that of a copy built from git, where it is known.
   */
  record Receipt(
      int format, String method, String source, String prefix, @Nullable String commit) {}

  UpdateStatus update(boolean check) {
    Receipt receipt = receipt();
    Path script = root.resolve("install.sh");
    if (!receipt.method().equals("git")) {
      return new UpdateStatus(
          Method.ARCHIVE,
          State.UNKNOWN,
          "This copy, version "
              + Version.CURRENT
              + ", came from an archive. Get a newer one, and run `"
              + ShellQuoting.quote(script.toString())
              + " --prefix "
              + ShellQuoting.quote(receipt.prefix())
              + " ARCHIVE`.");
    }
    String source = Addresses.withoutCredentials(receipt.source());
    String newest =
        new Git(environment, progress)
            .run("ls-remote", "--", receipt.source(), "HEAD")
            .lines()
            .filter(line -> line.endsWith("\tHEAD"))
            .map(line -> line.substring(0, line.indexOf('\t')))
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        source + " has no default branch. Install again from another source."));
    if (newest.equals(receipt.commit())) {
      return new UpdateStatus(
          Method.GIT, State.CURRENT, "This copy is up to date with " + source + ".");
    }
    String commit = Texts.head(newest, 12);
    if (check) {
      return receipt.commit() == null
          ? new UpdateStatus(
              Method.GIT,
              State.UNKNOWN,
              source
                  + " is at "
                  + commit
                  + ", and this copy's commit was not noted. `selvedge update` installs it afresh.")
          : new UpdateStatus(
              Method.GIT,
              State.AVAILABLE,
              source + " has moved to " + commit + ". Run `selvedge update`.");
    }
    install(script, receipt);
    return new UpdateStatus(
        Method.GIT,
        State.UPDATED,
        "Installed " + commit + " from " + source + ". Restart any server.");
  }

  private Receipt receipt() {
    Path file = root.resolve(RECEIPT);
    try {
      JsonNode tree = Json.parse(Texts.read(file, 1 << 16), "It");
      if (tree.path("format").asInt(FORMAT) > FORMAT) {
        throw ToolError.invalid("It was written by a newer install.sh.");
      }
      return Binder.TOLERANT.bind(tree, Receipt.class, "");
    } catch (ToolError e) {
      throw new ToolError(
          e.code(),
          file
              + " does not say how this copy was installed. "
              + e.getMessage()
              + " Run install.sh again.",
          e);
    }
  }

  /** Runs a copy of the script, since the script replaces the folder that it lies in. */
  private void install(Path script, Receipt receipt) {
    try {
      Path scratch = Files.createTempDirectory("selvedge-update");
      try {
        Path copy = Files.copy(script, scratch.resolve("install.sh"));
        Path log = scratch.resolve("log");
        progress.report("Building and installing", 0, 0);
        Subprocess.Result result =
            Subprocess.of("bash", copy.toString(), "--prefix", receipt.prefix(), receipt.source())
                .in(scratch)
                .variables(environment.variables())
                .logTo(log)
                .run(TIMEOUT, progress);
        if (!result.succeeded()) {
          List<String> lines = Texts.decode(Files.readAllBytes(log)).lines().toList();
          throw new ToolError(
              ErrorCode.UNAVAILABLE,
              "install.sh failed. Fix the cause, and update again. It ended with:\n"
                  + String.join(
                      "\n", lines.subList(Math.max(0, lines.size() - LINES_QUOTED), lines.size())));
        }
      } finally {
        Folders.delete(scratch);
      }
    } catch (IOException e) {
      throw ToolError.io("run " + script, e);
    }
  }
}
