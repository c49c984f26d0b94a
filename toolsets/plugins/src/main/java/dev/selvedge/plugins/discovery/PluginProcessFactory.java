package dev.selvedge.plugins.discovery;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Resources;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.io.process.Subprocess;
import java.util.List;

/** What every plugin's process starts from. */
public final class PluginProcessFactory {

  private PluginProcessFactory() {}

  /** A command that inherits nothing of our environment but the harmless variables. */
  public static Subprocess scrubbed(Environment environment, List<String> command) {
    return Subprocess.of(command).variables(EnvironmentAllowlist.forChild(environment, false));
  }

  public static String resource(String path) {
    return Resources.text(PluginProcessFactory.class, "/dev/selvedge/plugins/" + path);
  }
}
