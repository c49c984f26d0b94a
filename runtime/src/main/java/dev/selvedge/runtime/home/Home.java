package dev.selvedge.runtime.home;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Folders;
import dev.selvedge.formats.text.Texts;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folder that holds one user's settings, database and caches. */
public record Home(Path folder) {
  private static final Pattern PROFILE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  private static final String DEFAULT_PROFILE = "default";

  /** The home that the environment names, or that of a profile inside it. */
  public static Home locate(Environment environment, @Nullable String profileFlag) {
    Path root = environment.resolve(environment.variable("SELVEDGE_HOME").orElse("~/.selvedge"));
    String profile =
        profileFlag != null
            ? profileFlag
            : environment.variable("SELVEDGE_PROFILE").orElse(DEFAULT_PROFILE);
    if (!PROFILE.matcher(profile).matches()) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(profile, 80)
              + "' cannot name a profile. Use up to 64 letters, digits, '.', '_' and '-', starting"
              + " with a letter or digit.");
    }
    return new Home(
        profile.equals(DEFAULT_PROFILE) ? root : root.resolve("profiles").resolve(profile));
  }

  public Path settingsFile() {
    return folder.resolve("config.yaml");
  }

  public Path databaseFile() {
    return folder.resolve("selvedge.db");
  }

  public void create() {
    try {
      Folders.createPrivate(folder);
    } catch (ToolError e) {
      throw new ToolError(
          ErrorCode.STORAGE, e.getMessage() + " SELVEDGE_HOME can name another home.", e);
    }
  }
}
