package dev.selvedge.gateway.call;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.spec.OperationMatcher;
import dev.selvedge.gateway.spec.OperationName;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The two tools that read from an API. They are apart from writing, so a host can approve them
 * once.
 */
public final class ReadTools {
  record Get(
      @Doc("May be left out if there is one API") @Alias("orchestrator") @Nullable String api,
      @Doc("Such as /items/7, or a template with path_params") @Positional("PATH") String path,
      @Doc("Query parameters") @Alias("params") @Nullable ObjectNode query,
      @Doc("Values for {names} in path") @Nullable ObjectNode pathParams,
      @Doc("Documented headers") @Nullable ObjectNode headers,
      @Doc("JMESPath to narrow the body") @Range(max = 1_000) @Nullable String select,
      @Doc("Pages to follow and join") @Alias("max_pages") @Range(min = 1, max = Gateway.MAX_PAGES)
          @Nullable Integer pages,
      @Doc("Cut the body to this size") @Range(min = 200) @Nullable Integer maxChars,
      @Doc("Download to this new file") @LocalOnly @Nullable String saveTo) {}

  record Post(
      @Doc("As for api_get") @Alias("orchestrator") @Nullable String api,
      @Doc("As for api_get") @Positional("PATH") String path,
      @Doc("Query parameters") @Nullable ObjectNode query,
      @Doc("The request's body") @Nullable JsonNode body,
      @Doc("JMESPath to narrow the reply") @Range(max = 1_000) @Nullable String select,
      @Doc("Cut the reply to this size") @Range(min = 200) @Nullable Integer maxChars) {}

  private final ApiRegistry apis;
  private final Gateway gateway;

  public ReadTools(ApiRegistry apis, Gateway gateway) {
    this.apis = apis;
    this.gateway = gateway;
  }

  public Tool<?, ?> get() {
    return declare("api_get", Get.class)
        .description("Sends a documented GET. Secrets come back as <REDACTED:...> tokens.")
        .command(
            "api get",
            "Send a documented GET.",
            "api get /user/repos --pages 5 --select '[].full_name'",
            "api get '/appliance?nePk=1.NE'",
            "api get /repos/acme/tools/archive/main.zip --save-to tools.zip",
            "api get /appliance --query '{\"nePk\": \"1.NE\"}'")
        .handler(this::get);
  }

  private TrimmedResponse get(Get input, Call call) {
    UncheckedRequest ask =
        UncheckedRequest.of(
            "GET", input.path(), input.pathParams(), input.query(), input.headers(), null);
    if (input.saveTo() == null) {
      return read(
          input.api(),
          ask,
          requireNonNullElse(input.pages(), 1),
          input.select(),
          input.maxChars(),
          call);
    }
    if (input.select() != null || requireNonNullElse(input.pages(), 1) > 1) {
      throw ToolError.invalid(
          "save_to keeps one reply as it is, so it takes neither select nor pages.");
    }
    return TrimmedResponse.of(
        gateway.download(apis.open(input.api()), ask, input.saveTo(), call),
        null,
        null,
        call.caller());
  }

  /** OpenAPI 3.2's QUERY is the standard's own name for a POST that only reads. */
  private String readingMethod(Post input) {
    OperationMatcher routes = apis.open(input.api()).spec().routes();
    return routes
            .match("QUERY", OperationName.segmentsOf(input.path().replaceFirst("(?s)\\?.*", "")))
            .isPresent()
        ? "QUERY"
        : "POST";
  }

  public Tool<?, ?> post() {
    return declare("api_read_post", Post.class)
        .description("Sends one of the few POSTs that are known only to read.")
        .command(
            "api read-post",
            "Send a POST that only reads.",
            "api read-post /alarm/appliance --body '{\"nePks\": [\"1.NE\"]}'")
        .handler(
            (input, call) ->
                read(
                    input.api(),
                    UncheckedRequest.of(
                        readingMethod(input),
                        input.path(),
                        null,
                        input.query(),
                        null,
                        input.body()),
                    1,
                    input.select(),
                    input.maxChars(),
                    call));
  }

  private static <I> Tool.Builder<I, TrimmedResponse> declare(String name, Class<I> input) {
    return Tool.named(name, input, TrimmedResponse.class)
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.OPEN_WORLD, Trait.AUDITED)
        .view(TrimmedResponse::view);
  }

  private TrimmedResponse read(
      @Nullable String api,
      UncheckedRequest ask,
      int pages,
      @Nullable String expression,
      @Nullable Integer maxChars,
      Call call) {
    JmesPathSelector select =
        expression == null || expression.isBlank() ? null : new JmesPathSelector(expression);
    return TrimmedResponse.of(
        gateway.read(apis.open(api), ask, pages, call), select, maxChars, call.caller());
  }
}
