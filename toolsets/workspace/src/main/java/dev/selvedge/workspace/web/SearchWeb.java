package dev.selvedge.workspace.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.net.URL;
import java.net.URLEncoder;
import java.util.List;
import org.jsoup.Jsoup;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Searches the web through the service that the user chose. */
record SearchWeb(ToolsetContext context, FetchApproval approval) {
  enum Provider {
    NONE,
    SEARXNG,
    BRAVE,
    TAVILY
  }

  static final Setting<Provider> PROVIDER =
      new Setting<>(
          "web.search.provider",
          Provider.class,
          Provider.NONE,
          "The service behind web_search: searxng, brave or tavily");
  static final Setting<String> URL =
      new Setting<>(
          "web.search.base_url",
          String.class,
          "",
          "The search service's address; SearXNG needs one");
  static final Setting<String> KEY =
      new Setting<>(
          "web.search.api_key_env",
          String.class,
          "",
          "The variable or secret with the search service's key; at its usual address,"
              + " BRAVE_API_KEY or TAVILY_API_KEY");

  record Input(
      @Doc("What to search for") @Range(min = 1, max = 400) String query,
      @Doc("How many results; by default 5") @Range(min = 1, max = 20)
          @Nullable Integer maxResults) {}

  record Hit(
      @Doc("The page's title") String title,
      @Doc("Its address") String url,
      @Doc("A piece of its text") String snippet) {}

  record Output(@Doc("The best first") @Untrusted List<Hit> results) {}

  Tool<Input, Output> tool() {
    return Tool.named("web_search", Input.class, Output.class)
        .kind(Tool.Kind.FETCH)
        .description(
            "Searches the web, and gives titles, addresses and snippets. Read a result with"
                + " web_extract.")
        .effect(Effect.READ)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.OPEN_WORLD, Trait.ALWAYS_LOADED)
        .offeredWhen(() -> context.setting(PROVIDER) != Provider.NONE)
        .text(SearchWeb::say)
        .handler(
            (input, call) -> {
              approval.obtainForSearch(input.query(), call);
              Output found =
                  search(input.query(), requireNonNullElse(input.maxResults(), 5), call.progress());
              found.results().forEach(hit -> approval.note(call, hit.url()));
              return found;
            });
  }

  private Output search(String query, int count, Progress progress) {
    String encoded = URLEncoder.encode(query, UTF_8);
    byte[] answer =
        switch (context.setting(PROVIDER)) {
          case NONE ->
              throw ToolError.notFound(
                  "No search service is set up. The user can choose searxng, brave or tavily with"
                      + " `selvedge config set "
                      + PROVIDER.key()
                      + " NAME`.");
          case SEARXNG ->
              UserServiceEndpoint.of(context, URL, KEY, "", "")
                  .ask("/search?format=json&q=" + encoded, "Authorization", null, progress);
          case BRAVE ->
              UserServiceEndpoint.of(
                      context, URL, KEY, "https://api.search.brave.com", "BRAVE_API_KEY")
                  .ask(
                      "/res/v1/web/search?count=" + count + "&q=" + encoded,
                      "X-Subscription-Token",
                      null,
                      progress);
          case TAVILY ->
              UserServiceEndpoint.of(context, URL, KEY, "https://api.tavily.com", "TAVILY_API_KEY")
                  .ask(
                      "/search",
                      "Authorization",
                      Json.object().put("query", query).put("max_results", count),
                      progress);
        };
    JsonNode found = Json.parse(Texts.decode(answer), "The search service's answer");
    // Brave leaves the list out when nothing was found.
    if (!found.has("results") && !found.has("query") && !found.has("web")) {
      throw new ToolError(
          ErrorCode.NETWORK,
          "The answer holds no search results. The user can check the setting " + URL.key() + ".");
    }
    return new Output(
        (found.has("web") ? found.path("web") : found)
            .path("results")
            .valueStream()
            .limit(count)
            .map(
                hit ->
                    new Hit(
                        plain(hit.path("title")),
                        hit.path("url").asString(""),
                        plain(hit.path(hit.has("content") ? "content" : "description"))))
            .toList());
  }

  /** Brave marks the matching words in HTML; the others send plain text. */
  private String plain(JsonNode written) {
    String text = written.asString("");
    return Texts.shorten(
        ControlCodes.oneLine(
            context.setting(PROVIDER) == Provider.BRAVE ? Jsoup.parse(text).text() : text),
        600);
  }

  private static String say(Output output) {
    return output.results().isEmpty()
        ? "Nothing was found."
        : output.results().stream()
            .map(hit -> hit.title() + " <" + hit.url() + ">\n" + hit.snippet())
            .collect(joining("\n\n"));
  }
}
