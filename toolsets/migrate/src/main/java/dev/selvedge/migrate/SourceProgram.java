package dev.selvedge.migrate;

import dev.selvedge.api.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** An agent whose home can be imported. */
enum SourceProgram {
  HERMES("HERMES_HOME", ".hermes"),
  OPENCLAW("OPENCLAW_STATE_DIR", ".openclaw .clawdbot .moltbot .moldbot"),
  EDGECRAB("EDGECRAB_HOME", ".edgecrab");

  private final String variable;
  private final String folders;

  SourceProgram(String variable, String folders) {
    this.variable = variable;
    this.folders = folders;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  private Stream<String> folders() {
    return Stream.of(folders.split(" ", -1));
  }

  Optional<Path> usualHome(Environment environment) {
    return Stream.concat(
            environment.variable(variable).stream(), folders().map(folder -> "~/" + folder))
        .map(environment::resolve)
        .filter(Files::isDirectory)
        .findFirst();
  }

  /** Hermes and EdgeCrab lay their homes out alike, so only the path tells them apart. */
  static Optional<SourceProgram> of(Path home) {
    if (OpenClawHome.CONFIGS.stream().anyMatch(file -> Files.exists(home.resolve(file)))) {
      return Optional.of(OPENCLAW);
    }
    return Stream.of(values())
        .filter(program -> program.folders().anyMatch(home.toString()::contains))
        .findFirst();
  }

  ImportedData read(Path home, Environment environment) {
    ImportedData found = new ImportedData(this, home, environment);
    if (this == OPENCLAW) {
      new OpenClawHome(found).read();
    } else {
      new HermesHome(found).read();
    }
    return found.complete();
  }
}
