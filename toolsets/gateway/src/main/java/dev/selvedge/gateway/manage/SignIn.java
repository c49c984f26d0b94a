package dev.selvedge.gateway.manage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.http.AccessTokens;
import dev.selvedge.gateway.http.ValidatedRequest;
import dev.selvedge.io.http.LoopbackRedirect;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Signs a user in to an API: OAuth's code flow with PKCE, in two steps around a browser's visit.
 */
public final class SignIn {
  public static final String BEGIN = "begin_api_login";
  public static final String FINISH = "finish_api_login";

  record Named(@Doc("A name from `api list`") @Positional("NAME") String name) {}

  record Page(@Doc("The page to open in a browser") String url) {}

  record Finish(
      @Doc("A name from `api list`") String name,
      @Doc("The address that the browser ended at, where it cannot reach this machine")
          @Nullable String redirected) {}

  private record Attempt(LoopbackRedirect redirect, String verifier) {}

  private final ToolsetContext context;
  private final ApiRegistry apis;
  private final Map<String, Attempt> begun = new ConcurrentHashMap<>();

  public SignIn(ToolsetContext context, ApiRegistry apis) {
    this.context = context;
    this.apis = apis;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner(BEGIN, Named.class, Page.class, Effect.WRITE)
            .description(
                "Begins an OAuth sign-in to an API, and listens on loopback for the browser's"
                    + " return.")
            .handler((input, _) -> begin(apis.get(input.name()))),
        Tool.forOwner(FINISH, Finish.class, Named.class, Effect.WRITE)
            .description(
                "Waits up to five minutes for the sign-in that this process began, and stores its"
                    + " tokens.")
            .text(api -> "Signed in to " + api.name() + ".")
            .handler(this::finish),
        Tool.forOwner("logout_api", Named.class, Named.class, Effect.WRITE)
            .description("Deletes the tokens of an API's sign-in from this home.")
            .command("api logout", "Forget the sign-in to an API.", "api logout gitea")
            .text(api -> "This home holds no sign-in to " + api.name() + " now.")
            .handler(
                (input, _) -> {
                  AccessTokens.forget(apis.get(input.name()).name(), context.secrets());
                  return input;
                }));
  }

  private Page begin(ApiConfig api) {
    ApiConfig.Auth auth = api.auth();
    if (auth.authorizationUrl() == null) {
      throw ToolError.invalid(
          "'"
              + api.name()
              + "' has no sign-in page. Give `selvedge api add` its --authorization-url,"
              + " --token-url and --client-id.");
    }
    Optional.ofNullable(begun.remove(api.name())).ifPresent(earlier -> earlier.redirect().close());
    Attempt attempt =
        new Attempt(
            new LoopbackRedirect(
                requireNonNullElse(auth.redirectUrl(), "http://127.0.0.1/callback"),
                "--redirect-url"),
            RandomTokens.hex(32));
    begun.put(api.name(), attempt);
    Map<String, String> query = new TreeMap<>(auth.tokenParams());
    query.putAll(
        Map.of(
            "response_type",
            "code",
            "client_id",
            auth.name(),
            "scope",
            auth.prefix(),
            "redirect_uri",
            attempt.redirect().address().toString(),
            "state",
            attempt.redirect().state(),
            "code_challenge",
            Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Sha256.digest().digest(attempt.verifier().getBytes(UTF_8))),
            "code_challenge_method",
            "S256"));
    URI page = ApiConfig.checked(auth.authorizationUrl(), api.plainHttp());
    return new Page(
        page
            + (page.getRawQuery() == null ? "?" : "&")
            + query.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .map(entry -> new ValidatedRequest.Pair(entry.getKey(), entry.getValue()).encoded())
                .collect(joining("&")));
  }

  private Named finish(Finish input, Call call) {
    ConnectedApi service = apis.open(input.name());
    Attempt attempt =
        Optional.ofNullable(begun.remove(service.name()))
            .orElseThrow(
                () ->
                    ToolError.conflict(
                        "No sign-in has begun. Run `selvedge api login " + service.name() + "`."));
    try (LoopbackRedirect redirect = attempt.redirect()) {
      Map<String, String> answer = redirect.await(input.redirected(), call.progress());
      String code = answer.getOrDefault("code", "");
      if (code.isBlank()) {
        throw ToolError.forbidden(
            "The sign-in was refused ("
                + Texts.shorten(
                    ControlCodes.oneLine(
                        answer.getOrDefault(
                            "error_description", answer.getOrDefault("error", "no code"))),
                    300)
                + "). Begin again.");
      }
      service
          .transport()
          .tokens()
          .redeem(code, attempt.verifier(), redirect.address(), call.progress());
    }
    return new Named(service.name());
  }
}
