package dev.selvedge.cli.terminal;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.text.Variables;
import java.io.IOException;

/** The user's own browser. */
public final class Browser {
  private Browser() {}

  /** Does nothing where there is none, so print the address too. */
  public static void open(Environment environment, String url) {
    if (!url.matches("https?://.*")) {
      return;
    }
    ProcessBuilder opener =
        new ProcessBuilder(
                System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open", url)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    // A desktop needs too many variables to list, so here those named like secrets are taken out.
    opener.environment().clear();
    opener.environment().putAll(environment.variables());
    opener
        .environment()
        .keySet()
        .removeIf(name -> Variables.namesASecret(name) || Variables.isWithheld(name));
    try {
      opener.start();
    } catch (IOException _) {
      // With no program to open it, the printed link serves.
    }
  }
}
