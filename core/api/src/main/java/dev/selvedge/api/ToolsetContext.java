package dev.selvedge.api;

import dev.selvedge.api.db.Database;
import dev.selvedge.api.web.SignInGate;
import dev.selvedge.api.web.SignInLinks;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the core lends a toolset. Each part is opened when it is first asked for. */
public interface ToolsetContext {
  /** The database, with every migration applied. */
  Database database();

  /** The value of a setting, from the environment, the settings file or its default. */
  <T> T setting(Setting<T> setting);

  SettingsFile settingsFile();

  /** The home's folder, which may not exist yet. */
  Path home();

  /** The toolset's own folder in the home, which may not exist yet. */
  Path folder();

  Environment environment();

  Secrets secrets();

  RateLimiter rateLimiter();

  /** The built-in skills of all toolsets. */
  List<BuiltInSkill> builtInSkills();

  /** The names of all toolsets in this program. */
  default List<String> toolsetNames() {
    return List.of();
  }

  /** The names of those that the user has set up. */
  default List<String> configuredToolsets() {
    return toolsetNames();
  }

  /** Whether some toolset declares a tool of this name, which no discovered one can then take. */
  default boolean isDeclaredTool(String name) {
    return false;
  }

  /** Empty until the user has chosen one. */
  default Optional<LanguageModel> languageModel() {
    return Optional.empty();
  }

  default SignInLinks signInLinks() {
    return SignInLinks.NONE;
  }

  /** The name behind a caller's id, or else the id. */
  default String nameOf(String caller) {
    return caller;
  }

  /** Empty in a program without the server. */
  default Optional<SignInGate> signInGate() {
    return Optional.empty();
  }

  default Clock clock() {
    return environment().clock();
  }

  /** The first of these variables that is set, or else the first secret of one of those names. */
  default Optional<String> variableOrSecret(String... names) {
    return Stream.of(names)
        .flatMap(name -> environment().variable(name).stream())
        .findFirst()
        .or(() -> Stream.of(names).flatMap(name -> secrets().find(name).stream()).findFirst());
  }
}
