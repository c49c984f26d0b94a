package dev.selvedge.dist;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A prefix, and the real install.sh. */
record Installation(Path prefix) {
  ProcessBuilder installing(Path folder, Object... arguments) {
    ProcessBuilder script =
        new ProcessBuilder(
            Checkout.root().resolve("install.sh").toString(), "--prefix", prefix.toString());
    List.of(arguments).forEach(argument -> script.command().add(argument.toString()));
    new Launcher(folder).isolate(script);
    // Maven keeps its settings there.
    script.environment().put("HOME", System.getProperty("user.home"));
    script.environment().remove("SELVEDGE_JDK");
    script.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return script;
  }

  Run install(Path folder, Object... arguments) {
    return Run.of(installing(folder, arguments), "");
  }

  Path command() {
    return prefix.resolve("bin/selvedge");
  }

  Path program() {
    return prefix.resolve("lib/selvedge");
  }

  JsonNode receipt() throws IOException {
    return Json.parse(Files.readString(program().resolve("install.json")), "install.json");
  }

  Path release() throws IOException {
    return command().toRealPath().getParent();
  }

  Path build() throws IOException {
    Path builds = release().resolve("builds");
    return builds.resolve(Files.readString(builds.resolve("current")).strip());
  }
}
