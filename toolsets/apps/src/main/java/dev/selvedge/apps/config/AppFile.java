package dev.selvedge.apps.config;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A file as a person wrote it: our own document, a Compose file, or Edgible's.
 *
 * @param keepsSettings whether it is a Compose file that says nothing of hostnames, access and the
 *     like, so that applying it leaves those as they are
 */
public record AppFile(List<AppConfig> applications, boolean keepsSettings) {
  private static final String EXTENSION = "x-selvedge";
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::?-([^}]*))?}");

  /**
   * A refusal names its line. {@code name} is the file's, and {@code folder} the one that it lies
   * in.
   */
  public static AppFile parse(String text, String name, @Nullable Path folder) {
    Yaml document = Yaml.parse(Texts.unfenced(text), name);
    JsonNode tree = document.tree();
    if (tree.isNull()) {
      throw ToolError.invalid(name + " is empty. An application needs a 'name' and a 'command'.");
    }
    document.refuseRepeats();
    try {
      if (tree.path("services").isObject() || (tree.has("include") && !tree.has("command"))) {
        return new AppFile(List.of(ofCompose(tree, name, folder)), !tree.has(EXTENSION));
      }
      return new AppFile(
          EdgibleDocument.isOne(tree) ? EdgibleDocument.read(tree) : List.of(AppConfig.of(tree)),
          false);
    } catch (ToolError e) {
      throw document.locate(e);
    }
  }

  private static AppConfig ofCompose(JsonNode tree, String name, @Nullable Path folder) {
    String file = name.substring(name.lastIndexOf('/') + 1);
    if (folder == null || !Files.isRegularFile(folder.resolve(file))) {
      throw ToolError.invalid(
          "A Compose file is read where it lies, with the files that it names. Give its path, on"
              + " the machine that is to run it.");
    }
    ObjectNode config = Json.object().put("name", projectOf(tree, folder)).put("compose", file);
    try {
      return AppConfig.of(
          tree.has(EXTENSION) ? MergePatch.apply(config, tree.path(EXTENSION)) : config);
    } catch (ToolError e) {
      if (e.details().orElse(null) instanceof Binder.Misfit misfit
          && tree.has(EXTENSION)
          && (!misfit.field().equals("name") || tree.path(EXTENSION).has("name"))) {
        throw new ToolError(e.code(), e.getMessage(), e)
            .withDetails(new Binder.Misfit(EXTENSION + "." + misfit.field()));
      }
      throw e;
    }
  }

  /** As Compose names it, so that the volumes that it made earlier are found. */
  private static String projectOf(JsonNode tree, Path folder) {
    Map<String, String> variables = EnvFile.read(folder.resolve(".env"));
    String named =
        VARIABLE
            .matcher(tree.path("name").asString(""))
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        variables.getOrDefault(
                            found.group(1), requireNonNullElse(found.group(2), ""))));
    return variables.getOrDefault(
        "COMPOSE_PROJECT_NAME",
        named.isEmpty()
            ? String.valueOf(folder.getFileName())
                .replaceAll("[^\\w-]", "")
                .replaceFirst("^[_-]+", "")
            : named);
  }
}
