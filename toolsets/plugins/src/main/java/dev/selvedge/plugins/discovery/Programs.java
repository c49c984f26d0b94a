package dev.selvedge.plugins.discovery;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Resources;
import dev.selvedge.formats.text.Variables;
import dev.selvedge.io.process.Subprocess;
import java.util.List;

/** What every plugin's process starts from. */
public final class Programs {

  private Programs() {}

  /** A command that inherits nothing of our environment but the harmless variables. */
  public static Subprocess scrubbed(Environment environment, List<String> command) {
    return Subprocess.of(command).variables(Variables.forChild(environment, false));
  }

  public static String resource(String path) {
    return Resources.text(Programs.class, "/dev/selvedge/plugins/" + path);
  }
}
