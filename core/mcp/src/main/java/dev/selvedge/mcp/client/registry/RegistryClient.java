package dev.selvedge.mcp.client.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A registry's HTTP API. It is asked only when the user searches or installs. */
record RegistryClient(ToolsetContext context, Progress progress) {
  static final Setting<String> URL =
      new Setting<>(
          "mcp.registry_url",
          String.class,
          "",
          "The registry that `mcp search` and `mcp install` ask; by default the official one");

  private static final String USUAL_URL = "https://registry.modelcontextprotocol.io";

  private static final String OFFICIAL = "io.modelcontextprotocol.registry/official";
  private static final int PAGE = 100;
  private static final int MAX_PAGES = 20;

  /** {@code status} is active or deprecated. */
  record Item(PublishedServer server, String status) {}

  /** {@code more} says that the registry has pages that were not read. */
  record Found(List<Item> items, boolean more) {}

  /** A registry matches one piece of a name, so the other words are matched here. */
  Found search(String query, int limit) {
    List<String> words = List.of(query.strip().toLowerCase(Locale.ROOT).split("\\s+", -1));
    String start =
        "?version=latest&limit="
            + PAGE
            + (query.isBlank() ? "" : "&search=" + encode(words.getFirst()));
    List<Item> items = new ArrayList<>();
    String cursor = "";
    for (int pages = 0;
        pages < MAX_PAGES && items.size() < limit && (pages == 0 || !cursor.isEmpty());
        pages++) {
      JsonNode page =
          get(start + (cursor.isEmpty() ? "" : "&cursor=" + encode(cursor)))
              .filter(answer -> answer.has("servers"))
              .orElseThrow(this::notARegistry);
      page.path("servers")
          .valueStream()
          .flatMap(listed -> read(listed).stream())
          .filter(item -> mentionsAll(item.server(), words))
          .forEach(items::add);
      cursor = page.at("/metadata/nextCursor").stringValue("");
    }
    return new Found(
        items.stream().limit(limit).toList(), items.size() > limit || !cursor.isEmpty());
  }

  Item require(String name, @Nullable String version) {
    return get("/" + encode(name) + "/versions/" + encode(requireNonNullElse(version, "latest")))
        .flatMap(RegistryClient::read)
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "The registry has no usable server '"
                        + Texts.shorten(name, 200)
                        + "'"
                        + (version == null ? "" : " of version " + Texts.shorten(version, 40))
                        + ". `selvedge mcp search WORDS` gives whole names, such as"
                        + " com.example/notes."));
  }

  private static boolean mentionsAll(PublishedServer server, List<String> words) {
    String text =
        (server.name() + " " + requireNonNullElse(server.description(), ""))
            .toLowerCase(Locale.ROOT);
    return words.stream().allMatch(text::contains);
  }

  /** Empty for an entry that cannot be read, or that the registry's keepers have taken down. */
  private static Optional<Item> read(JsonNode listed) {
    String status = listed.path("_meta").path(OFFICIAL).path("status").asString("active");
    try {
      return Optional.of(
              new Item(
                  Binder.TOLERANT.bind(listed.path("server"), PublishedServer.class, ""), status))
          .filter(_ -> !status.equals("deleted"));
    } catch (ToolError _) {
      return Optional.empty();
    }
  }

  /** Empty if there is no such thing. */
  private Optional<JsonNode> get(String rest) {
    String chosen = context.setting(URL).strip();
    URI address =
        Addresses.parse(
            (chosen.isEmpty() ? USUAL_URL : chosen).replaceFirst("(/v0(\\.1)?(/servers)?)?/*$", "")
                + "/v0.1/servers"
                + rest);
    if (!Addresses.isConfidential(address)) {
      throw ToolError.invalid(
          "Anyone on the way could change what a registry says to run. Give "
              + URL.key()
              + " an https address.");
    }
    Response response = send(address);
    if (response.status() == 404) {
      return Optional.empty();
    }
    if (response.status() != 200) {
      throw new ToolError(
          response.status() == 429 ? ErrorCode.RATE_LIMITED : ErrorCode.NETWORK,
          "The registry answered "
              + response.status()
              + ". Try again later, or check "
              + URL.key()
              + ".");
    }
    if (!Json.opensObject(response.text())) {
      throw notARegistry();
    }
    return Optional.of(Json.parse(response.text(), "The registry's answer"));
  }

  private Response send(URI address) {
    progress.report("Asking the registry", 0, 0);
    try {
      return Http.get(context.environment(), address.toString())
          .header("Accept", "application/json")
          .cancelledBy(progress)
          .send();
    } catch (HttpFailure e) {
      throw new ToolError(
          ErrorCode.NETWORK,
          "The registry at "
              + Addresses.origin(address)
              + " could not be read. Check the network, and "
              + URL.key()
              + ".",
          e);
    }
  }

  private ToolError notARegistry() {
    return new ToolError(
        ErrorCode.NETWORK, "What answered is not an MCP registry. Check " + URL.key() + ".");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
