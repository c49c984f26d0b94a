package dev.selvedge.mcp.client.registry;

import dev.selvedge.api.Alias;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A server as its {@code server.json} describes it. All of it is its publisher's word. */
record PublishedServer(
    String name,
    @Nullable String description,
    @Nullable String version,
    @Nullable Repository repository,
    List<Bundle> packages,
    List<Hosted> remotes) {
  record Repository(@Nullable String url) {}

  record Transport(String type) {}

  /** A program in some language's package. */
  record Bundle(
      @Alias("registryType") String registryType,
      @Alias("registryBaseUrl") @Nullable String registryBaseUrl,
      String identifier,
      @Nullable String version,
      @Nullable Transport transport,
      @Alias("runtimeArguments") List<Input> runtimeArguments,
      @Alias("packageArguments") List<Input> packageArguments,
      @Alias("environmentVariables") List<Input> environmentVariables) {}

  record Hosted(String type, String url, List<Input> headers, @Nullable ObjectNode variables) {}

  /**
   * An argument, a variable, a header, or a part of one.
   *
   * @param value fixed, but for the <code>{names}</code> of its {@code variables}
   * @param variables more of these, by name
   */
  record Input(
      @Nullable String type,
      @Nullable String name,
      @Alias("valueHint") @Nullable String valueHint,
      @Nullable String description,
      @Nullable String value,
      @Alias("default") @Nullable String usual,
      @Alias("isRequired") boolean isRequired,
      @Alias("isSecret") boolean isSecret,
      List<String> choices,
      @Nullable ObjectNode variables) {}
}
