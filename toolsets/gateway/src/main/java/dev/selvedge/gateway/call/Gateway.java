package dev.selvedge.gateway.call;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonTrimmer;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.guard.AllowedFolders;
import dev.selvedge.gateway.guard.RequestPolicy;
import dev.selvedge.gateway.guard.SecretPlaceholders;
import dev.selvedge.gateway.http.ApiTransport;
import dev.selvedge.gateway.http.RequestBody;
import dev.selvedge.gateway.http.ValidatedRequest;
import dev.selvedge.io.http.Response;
import dev.selvedge.io.retry.Retry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends every request to an API: check, pace, audit, send, and hide the secrets in what comes back.
 */
public final class Gateway {
  public static final int MAX_PAGES = 50;

  private static final Retry RETRY = new Retry(3, Duration.ofSeconds(1), Duration.ofSeconds(30));
  private static final int MAX_AUDITED_BODY = 20_000;

  /**
   * A successful reply, with its secrets hidden.
   *
   * @param nextQuery the query of the page after the last one read
   */
  public record Answer(
      int httpStatus,
      @Nullable JsonNode headers,
      @Nullable JsonNode body,
      int pages,
      @Nullable ObjectNode nextQuery,
      @Nullable String note) {}

  /** What the audit trail keeps of a call. */
  record Facts(
      String api,
      String method,
      String path,
      @Nullable String operation,
      @Nullable JsonNode query,
      @Nullable String step,
      @Nullable JsonNode body,
      @Nullable Integer httpStatus,
      @Nullable Integer replyBytes) {
    Facts at(String other) {
      return new Facts(api, method, path, operation, query, other, body, httpStatus, replyBytes);
    }

    Facts answered(Response response) {
      return new Facts(
          api,
          method,
          path,
          operation,
          query,
          step,
          body,
          response.status(),
          response.body().length);
    }
  }

  private final ToolsetContext context;
  private final SecretPlaceholders tokens;

  public Gateway(ToolsetContext context) {
    this.context = context;
    this.tokens = new SecretPlaceholders(context);
  }

  /** Sends a read, and follows it for up to {@code pages} pages. */
  public Answer read(ConnectedApi service, UncheckedRequest ask, int pages, Call call) {
    ValidatedRequest request = check(service, ask, call);
    RequestPolicy policy = new RequestPolicy(service);
    SecretPlaceholders.refuseIn(String.valueOf(request.body()), "a read");
    JsonNode joined = null;
    long bytes = 0;
    for (int page = 1; ; page++) {
      policy.checkRead(request);
      Response response = sendRead(service, request, null, call);
      ReplyReader replies = replies(service, request, List.of());
      JsonNode body = replies.accept(response, false);
      Paging.Next next =
          body == null || !request.method().equals("GET")
              ? new Paging.Next.End()
              : Paging.after(service, request, response, body);
      joined = joined == null ? body : body == null ? joined : Paging.join(joined, body);
      bytes += response.body().length;
      ValidatedRequest following =
          next instanceof Paging.Next.Page more && !more.request().query().equals(request.query())
              ? more.request()
              : null;
      boolean full = bytes + response.body().length > ApiTransport.MAX_REPLY;
      if (following == null || page >= pages || full) {
        String note =
            next instanceof Paging.Next.Elsewhere
                ? "The link to the next page leaves this API, and was not followed."
                : following != null && page < pages
                    ? "More pages would pass the size limit of one call. Go on from next_query."
                    : null;
        return new Answer(
            response.status(),
            replies.headers(response, false),
            replies.hide(joined),
            page,
            following == null ? null : ValidatedRequest.asTree(following.query()),
            note);
      }
      call.audit(facts(service, request).answered(response));
      call.progress().report("Reading pages", page, pages);
      request = following;
    }
  }

  /** Streams the reply to a read into a new file. */
  Answer download(ConnectedApi service, UncheckedRequest ask, String path, Call call) {
    ValidatedRequest request = check(service, ask, call);
    new RequestPolicy(service).checkRead(request);
    Path file = new AllowedFolders(context, service.api(), call.caller()).target(path);
    ReplyReader replies = replies(service, request, List.of());
    Response response =
        sendRead(
            service,
            request,
            new Download(file, call.caller().isModel() ? replies::finder : null, call.progress()),
            call);
    return new Answer(
        response.status(),
        replies.headers(response, false),
        replies.accept(response, false),
        1,
        null,
        null);
  }

  /** One of many reads within a call, each of which gets its own audit record. */
  public Answer readAsStep(ConnectedApi service, UncheckedRequest ask, Call call) {
    ValidatedRequest request = RequestBuilder.build(service, ask);
    try {
      return read(service, ask, 1, call);
    } finally {
      call.audit(facts(service, request));
    }
  }

  /** Notes what was asked before it is checked, so that a refusal is audited with its subject. */
  void note(ConnectedApi service, UncheckedRequest ask, Call call) {
    call.describeEvent(
        new Facts(
            service.name(),
            Texts.head(ask.method(), 16),
            Texts.head(ask.path().replaceFirst("(?s)\\?.*", ""), 300),
            null,
            null,
            null,
            null,
            null,
            null));
  }

  ValidatedRequest check(ConnectedApi service, UncheckedRequest ask, Call call) {
    note(service, ask, call);
    ValidatedRequest request = RequestBuilder.build(service, ask);
    if (request.body() != null) {
      request =
          request.withBody(
              new AllowedFolders(context, service.api(), call.caller())
                  .describeUploads(request.body()));
    }
    call.describeEvent(facts(service, request));
    return request;
  }

  /** Refuses now whatever would keep this write from being sent. */
  SecretPlaceholders.Restored prepareWrite(ConnectedApi service, ValidatedRequest request) {
    RequestPolicy policy = new RequestPolicy(service);
    policy.checkWrite(request);
    SecretPlaceholders.Restored restored =
        tokens.restore(requireNonNullElse(request.body(), Json.object()), policy.placeOf(request));
    payload(service, request.withBody(restored.body()));
    return restored;
  }

  /** Sends a write once, and only after it has been audited. */
  Answer write(ConnectedApi service, ValidatedRequest request, Call call) {
    SecretPlaceholders.Restored restored = prepareWrite(service, request);
    context
        .rateLimiter()
        .await(service.name() + " writes", service.api().writeRate(), call.progress());
    call.progress().checkCancelled();
    Facts facts = facts(service, request);
    call.auditBeforeActing(facts.at("confirmed"));
    call.describeEvent(facts.at("executed"));
    Response response;
    try {
      response = send(service, request.withBody(restored.body()), null, call.progress());
    } catch (ToolError e) {
      boolean unknown =
          Set.of(ErrorCode.TIMEOUT, ErrorCode.NETWORK, ErrorCode.TOO_LARGE, ErrorCode.CANCELLED)
              .contains(e.code());
      throw unknown
          ? new ToolError(
              e.code(),
              e.getMessage()
                  + " The change may or may not have been made: read the current state before"
                  + " trying again.",
              e)
          : e;
    }
    List<String> secrets = new ArrayList<>(restored.secrets());
    replies(service, request, List.of())
        .finder()
        .replaceIn(
            restored.body(),
            (_, secret) -> {
              secrets.add(secret);
              return "";
            });
    call.describeEvent(facts.at("executed").answered(response));
    ReplyReader replies = replies(service, request, secrets);
    return new Answer(
        response.status(),
        replies.headers(response, true),
        replies.hide(replies.accept(response, true)),
        1,
        null,
        response.status() / 100 == 3
            ? "The write was accepted, and its result is at 'location'. Do not send it again."
            : null);
  }

  /** The caller's own values with any secret that they typed masked, for a preview or a log. */
  @Nullable JsonNode masked(
      ConnectedApi service, ValidatedRequest request, @Nullable JsonNode tree) {
    return tree == null
        ? null
        : replies(service, request, List.of())
            .finder()
            .replaceIn(tree, (_, _) -> SecretPlaceholders.MASK);
  }

  Facts facts(ConnectedApi service, ValidatedRequest request) {
    JsonNode body = masked(service, request, FileSummaries.bodyOf(request));
    return new Facts(
        service.name(),
        request.method(),
        request.path(),
        request.operation().summary(),
        masked(service, request, ValidatedRequest.asTree(request.query())),
        null,
        body == null ? null : JsonTrimmer.within(body, MAX_AUDITED_BODY),
        null,
        null);
  }

  private Response sendRead(
      ConnectedApi service, ValidatedRequest request, @Nullable Download download, Call call) {
    Response last =
        RETRY.run(
            wait -> call.progress().pause("Waiting, as " + service.name() + " asks", wait),
            attempt -> {
              context
                  .rateLimiter()
                  .await(service.name() + " reads", service.api().readRate(), call.progress());
              Response response = send(service, request, download, call.progress());
              Optional<Duration> asked = response.retryAfter(context.clock().instant());
              boolean busy =
                  response.status() == 429
                      || (asked.isPresent()
                          && (response.status() == 503 || response.status() == 403));
              boolean staleToken =
                  response.status() == 401
                      && attempt.number() == 1
                      && service.api().auth().scheme() == ApiConfig.Scheme.OAUTH;
              if (busy || staleToken) {
                attempt.retry(busy ? asked : asked.or(() -> Optional.of(Duration.ZERO)));
              }
              return response;
            });
    call.describeEvent(facts(service, request).answered(last));
    return last;
  }

  private Response send(
      ConnectedApi service,
      ValidatedRequest request,
      @Nullable Download download,
      Progress progress) {
    String base = service.basePathOf(request.operation());
    Response response =
        download == null
            ? service.transport().send(base, request, payload(service, request), progress)
            : service.transport().stream(base, request, download, progress);
    if (response.status() == 429 || response.status() == 503) {
      response
          .retryAfter(context.clock().instant())
          .ifPresent(
              wait ->
                  Stream.of(" reads", " writes")
                      .forEach(kind -> context.rateLimiter().holdOff(service.name() + kind, wait)));
    }
    return response;
  }

  private static @Nullable RequestBody payload(ConnectedApi service, ValidatedRequest request) {
    return request.media() == null
        ? null
        : new RequestBody(service.spec(), request.media(), requireNonNull(request.body()));
  }

  private ReplyReader replies(
      ConnectedApi service, ValidatedRequest request, List<String> secrets) {
    return new ReplyReader(service, request, tokens, secrets, context.clock());
  }
}
