package dev.selvedge.cli;

import dev.selvedge.runtime.Part;
import dev.selvedge.skills.SkillsToolset;
import java.util.List;

/** The one class that knows every part. */
public final class Wiring {
  private Wiring() {}

  public static List<Part> parts() {
    return List.of(new Part("skills", SkillsToolset::new));
  }

  public static List<Handwritten> commands() {
    return List.of(
        SetupCommand.DECLARATION,
        ScanCommand.DECLARATION,
        HookCommand.DECLARATION,
        CallCommand.DECLARATION,
        McpCommand.DECLARATION,
        EditSettingsCommand.DECLARATION,
        SetSecretCommand.DECLARATION,
        CompletionCommand.DECLARATION);
  }
}
