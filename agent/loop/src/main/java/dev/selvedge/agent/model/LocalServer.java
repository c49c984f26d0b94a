package dev.selvedge.agent.model;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;

/** Asks a server on the user's own machines for the window with which it has loaded a model. */
record LocalServer(ProviderClient client) {
  static final String ADVICE =
      "Start it with a larger window: OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp,"
          + " or the model's context length in LM Studio.";

  /** Empty if it does not say. */
  OptionalInt window(String model) {
    String origin = client.provider().baseUrl().replaceFirst("/v1$", "");
    try {
      JsonNode tokens =
          switch (client.provider().name()) {
            case "ollama" ->
                entry(client.get(origin + "/api/ps", Progress.NONE).path("models"), "name", model)
                    .path("context_length");
            case "lmstudio" ->
                entry(
                        client.get(origin + "/api/v0/models", Progress.NONE).path("data"),
                        "id",
                        model)
                    .path("loaded_context_length");
            default ->
                client
                    .get(origin + "/props", Progress.NONE)
                    .at("/default_generation_settings/n_ctx");
          };
      return tokens.intValue(0) > 0 ? OptionalInt.of(tokens.intValue()) : OptionalInt.empty();
    } catch (ToolError _) {
      // Each address is one program's own, and other servers refuse it.
      return OptionalInt.empty();
    }
  }

  private static JsonNode entry(JsonNode models, String field, String name) {
    return models
        .valueStream()
        .filter(each -> List.of(name, name + ":latest").contains(each.path(field).asString("")))
        .findFirst()
        .orElseGet(Json::object);
  }
}
