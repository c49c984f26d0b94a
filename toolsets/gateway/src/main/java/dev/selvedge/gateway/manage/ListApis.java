package dev.selvedge.gateway.manage;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.ProductProfile;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the APIs and what is allowed on each. It needs no network. */
public final class ListApis {
  record Item(
      String name,
      ApiConfig.Kind kind,
      String host,
      @Nullable Integer operations,
      boolean writesEnabled,
      boolean passthroughWritesEnabled,
      boolean writeConfirmation,
      boolean readPostsEnabled,
      List<String> highRiskAllowed,
      @Nullable List<String> folders,
      @JsonProperty("default") boolean isDefault) {}

  record Output(List<Item> apis) {}

  private final ApiRegistry apis;

  public ListApis(ApiRegistry apis) {
    this.apis = apis;
  }

  public Tool<?, ?> tool() {
    return Tool.named("list_apis", Tool.NoInput.class, Output.class)
        .description(
            "Lists the APIs and EdgeConnect Orchestrators that are set up, and what is allowed on"
                + " each.")
        .aliases("list_orchestrators")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.AUDITED)
        .command("api list", "List the APIs.", "api list")
        .view(ListApis::view)
        .handler(
            (_, call) ->
                new Output(
                    apis.names().stream()
                        .map(apis::get)
                        .map(api -> item(api, call.caller()))
                        .toList()));
  }

  private Item item(ApiConfig api, Caller caller) {
    ApiConfig.Rules rules = api.rules();
    boolean readPosts =
        !rules.getOnly()
            && !(rules.readPosts().isEmpty()
                && ProductProfile.of(api.kind()).readPosts().isEmpty());
    return new Item(
        api.name(),
        api.kind(),
        URI.create(api.url()).getAuthority(),
        apis.knownSpec(api).map(spec -> spec.routes().all().size()).orElse(null),
        api.allowsWrites(),
        api.allowsWrites() && rules.passthrough(),
        !rules.unconfirmedWrites(),
        readPosts,
        rules.allowHighRisk(),
        caller.local() && !api.folders().isEmpty() ? api.folders() : null,
        apis.defaultName().filter(api.name()::equalsIgnoreCase).isPresent());
  }

  private static View view(Output output) {
    if (output.apis().isEmpty()) {
      return new View()
          .hint("No API is set up; add one", "selvedge api add NAME --url URL --spec FILE")
          .hint(
              "Or use the .env file of edgeconnect-mcp", "selvedge config set gateway.dotenv FILE")
          .hint("Or try a simulated one", "selvedge api demo");
    }
    return new View()
        .table(
            List.of("API", "KIND", "OPERATIONS", "ACCESS", "HOST"),
            output.apis(),
            api ->
                List.of(
                    Tone.STRONG.of(api.name()),
                    Tone.PLAIN.of(JsonShape.nameOf(api.kind())),
                    Tone.PLAIN.of(api.operations() == null ? "-" : Units.number(api.operations())),
                    api.writesEnabled() ? Tone.WARNING.of("writes") : Tone.GOOD.of("read-only"),
                    Tone.PLAIN.of(api.host())));
  }
}
