package dev.selvedge.skills.scan;

import dev.selvedge.api.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Outside scanners that need no settings. Each is given an empty environment, so that it finds no
 * key for a cloud service, and is told to stay offline.
 */
enum ScannerPreset {
  /** Its static, bytecode, pipeline and dataflow analysers. LiteLLM would download a price list. */
  CISCO(
      "cisco-ai-skill-scanner",
      "LITELLM_LOCAL_MODEL_COST_MAP=True ORT_DISABLE_TELEMETRY=1 skill-scanner scan \"$1\""
          + " --use-behavioral --lenient --format sarif"),

  /**
   * With rules of ours, since its own are downloaded. A skill cannot exempt its files from them.
   */
  SEMGREP(
      "semgrep",
      "SEMGREP_SETTINGS_FILE=\"$PWD/settings.yml\" SEMGREP_LOG_FILE=\"$PWD/log\" semgrep scan"
          + " --config semgrep-rules.yaml --metrics off --disable-version-check --oss-only"
          + " --disable-nosem --no-git-ignore --x-ignore-semgrepignore-files --max-target-bytes 0"
          + " --no-rewrite-rule-ids --quiet --sarif \"$1\"");

  private static final String RULES = "semgrep-rules.yaml";

  private final String pythonPackage;
  private final String command;

  ScannerPreset(String pythonPackage, String command) {
    this.pythonPackage = pythonPackage;
    this.command = command;
  }

  static Optional<ScannerPreset> named(String name) {
    return Stream.of(values()).filter(preset -> preset.id().equals(name)).findFirst();
  }

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  String command() {
    return "exec env -i PATH=\"$PATH\" HOME=\"$HOME\" LC_ALL=C.UTF-8 " + command;
  }

  String howToInstall() {
    return "Install it with `pipx install " + pythonPackage + "`.";
  }

  /** Writes what the command needs into the folder that it runs in. */
  void prepare(Path folder) throws IOException {
    if (this == SEMGREP) {
      Files.writeString(folder.resolve(RULES), Resources.text(ScannerPreset.class, RULES));
    }
  }
}
