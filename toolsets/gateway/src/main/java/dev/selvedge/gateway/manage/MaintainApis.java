package dev.selvedge.gateway.manage;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.call.Gateway;
import dev.selvedge.gateway.call.UncheckedRequest;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.guard.RequestPolicy;
import dev.selvedge.gateway.guard.WriteRisk;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.OperationName;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operator's smaller tools for one API: remove, refresh, test, and list what is high-risk. */
public final class MaintainApis {
  /** Stands as the category of what --block covers. */
  private static final String BY_OPERATOR = "blocked";

  record Named(
      @Doc("The API's name") @Positional("NAME") @Alias({"api", "orchestrator"}) String name) {}

  record Chosen(
      @Doc("The API's name; may be left out if there is one")
          @Positional("NAME")
          @Alias({"api", "orchestrator"})
          @Nullable String name) {}

  record Tested(
      @Doc("The API's name") String name,
      @Doc("The read that was tried") String path,
      @Doc("The status of its reply") int httpStatus,
      @Doc("How long it took") long millis) {}

  record Blocked(
      String category,
      String method,
      String path,
      @Untrusted String summary,
      @Doc("Whether it may be sent, after a preview that warns of it") boolean allowed,
      @Doc("That warning, where the risk is derived from the spec") @Nullable String warning) {}

  record HighRisk(
      @Doc("The operations that are refused even with writes on, or warned of")
          List<Blocked> operations) {}

  private final ApiRegistry apis;
  private final AddApi add;
  private final Gateway gateway;

  public MaintainApis(ApiRegistry apis, AddApi add, Gateway gateway) {
    this.apis = apis;
    this.add = add;
    this.gateway = gateway;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(
                Tool.named("remove_api", Named.class, Named.class),
                "remove",
                "Remove an API. Its secret stays.")
            .effect(Effect.DESTRUCTIVE)
            .text(api -> "Removed " + api.name() + ".")
            .handler(
                (input, call) -> {
                  call.describeEvent(input);
                  apis.remove(input.name());
                  return input;
                }),
        declare(
                Tool.named("refresh_api", Chosen.class, AddApi.Output.class),
                "refresh",
                "Read an API's spec again.")
            .effect(Effect.WRITE)
            .view(AddApi::view)
            .handler(
                (input, call) ->
                    add.summarize(apis.refresh(apis.get(input.name()), call.progress()), call)),
        declare(
                Tool.named("test_api", Chosen.class, Tested.class),
                "test",
                "Try one harmless read, to check the address, certificate and key.")
            .effect(Effect.READ)
            .text(
                test ->
                    "%s answered GET %s with %s in %s ms."
                        .formatted(test.name(), test.path(), test.httpStatus(), test.millis()))
            .handler(this::test),
        declare(
                Tool.named("list_high_risk", Chosen.class, HighRisk.class),
                "high-risk",
                "List the high-risk operations, and which of them are refused.")
            .effect(Effect.READ)
            .view(MaintainApis::view)
            .handler((input, _) -> highRisk(apis.open(input.name()))));
  }

  private static <I, O> Tool.Builder<I, O> declare(
      Tool.Builder<I, O> tool, String word, String summary) {
    return tool.description(summary)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.AUDITED)
        .command("api " + word, summary, "api " + word + " lab");
  }

  /** Prefers a read about the caller, since that one also proves the key. */
  private Tested test(Chosen input, Call call) {
    ConnectedApi service = apis.open(input.name());
    boolean hasKey = service.api().auth().scheme() != ApiConfig.Scheme.NONE;
    List<String> preferred =
        Stream.of(
                service.profile().probe(),
                hasKey ? "/user" : null,
                hasKey ? "/me" : null,
                "/version",
                "/health",
                "/status")
            .filter(Objects::nonNull)
            .toList();
    RequestPolicy policy = new RequestPolicy(service);
    String path =
        service.spec().routes().all().stream()
            .filter(
                route ->
                    route.method().equals("GET")
                        && !route.path().contains("{")
                        && !policy.actsOnGet(route.path()))
            .sorted(
                Comparator.comparingInt(
                    route ->
                        preferred.contains(route.path())
                            ? preferred.indexOf(route.path())
                            : preferred.size() + route.path().length()))
            .filter(
                route ->
                    service.spec().operation(route).parameters().stream()
                        .noneMatch(Operation.Parameter::required))
            .map(OperationName::path)
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "Every read of this API needs an argument. Try one with `selvedge api get"
                            + " PATH`."));
    long start = System.nanoTime();
    int status =
        gateway.read(service, UncheckedRequest.get(path, Json.object()), 1, call).httpStatus();
    return new Tested(
        service.name(), path, status, Duration.ofNanos(System.nanoTime() - start).toMillis());
  }

  private static HighRisk highRisk(ConnectedApi service) {
    RequestPolicy policy = new RequestPolicy(service);
    return new HighRisk(
        service.spec().routes().all().stream()
            .filter(route -> !policy.isRead(route.method(), route.path()))
            .flatMap(route -> risksOf(route, service, policy))
            .sorted(Comparator.comparing(Blocked::category))
            .toList());
  }

  private static Stream<Blocked> risksOf(
      OperationName route, ConnectedApi service, RequestPolicy policy) {
    List<Blocked> listed =
        Stream.concat(
                policy.risksOf(route.path(), route.summary()).stream(),
                Stream.of(BY_OPERATOR).filter(_ -> policy.isBlocked(route.path())))
            .map(
                category ->
                    new Blocked(
                        category,
                        route.method(),
                        route.path(),
                        route.summary(),
                        !category.equals(BY_OPERATOR) && policy.allows(category),
                        null))
            .toList();
    return !listed.isEmpty()
        ? listed.stream()
        : WriteRisk.of(service.spec(), service.spec().operation(route)).reasons().stream()
            .map(
                reason ->
                    new Blocked(
                        reason.category(),
                        route.method(),
                        route.path(),
                        route.summary(),
                        true,
                        reason.warning()));
  }

  private static View view(HighRisk list) {
    return list.operations().isEmpty()
        ? new View().line("None of this API's operations looks high-risk.")
        : new View()
            .table(
                List.of("CATEGORY", "STATE", "OPERATION"),
                list.operations(),
                each ->
                    List.of(
                        Tone.PLAIN.of(each.category()),
                        each.allowed()
                            ? Tone.WARNING.of(each.warning() == null ? "allowed" : "warned of")
                            : Tone.FAINT.of("refused"),
                        Tone.STRONG.of(each.method() + " " + each.path())))
            .hint("Refuse the writes under a path", "selvedge api add NAME --block PATH");
  }
}
