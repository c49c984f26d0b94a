package dev.selvedge.cli.terminal;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The user's own browser. */
public final class WebBrowser {
  private WebBrowser() {}

  /** Does nothing where there is none, so print the address too. */
  public static void open(Environment environment, String url) {
    if (!url.matches("https?://.*")) {
      return;
    }
    // A desktop needs too many variables to list, so here those named like secrets are taken out.
    Map<String, String> variables = new HashMap<>(environment.variables());
    variables
        .keySet()
        .removeIf(
            name ->
                EnvironmentAllowlist.namesASecret(name) || EnvironmentAllowlist.isWithheld(name));
    try {
      Subprocess.of(System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open", url)
          .variables(variables)
          .discardOutput()
          .start();
    } catch (IOException _) {
      // With no program to open it, the printed link serves.
    }
  }
}
