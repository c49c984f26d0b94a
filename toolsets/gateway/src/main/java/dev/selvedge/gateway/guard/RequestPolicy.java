package dev.selvedge.gateway.guard;

import dev.selvedge.api.ToolError;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.PathPattern;
import dev.selvedge.gateway.config.ProductProfile;
import dev.selvedge.gateway.http.ValidatedRequest;
import dev.selvedge.gateway.spec.OperationName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides whether a request may be sent to one API. */
public final class RequestPolicy {
  private static final Pattern LOOKUP_NAME =
      Pattern.compile(
          ".*/(?:(?:validat|check|parse|verify|lookup|list|get|preview|test)[^/]*|[^/]*connectivity)");
  private static final Pattern LOOKUP_SUMMARY =
      Pattern.compile("(?i)(?:validate|verify|check|parse|test connect|get\\b).*");
  private static final Set<String> READING_METHODS = Set.of("GET", "HEAD", "OPTIONS", "QUERY");

  private final ApiConfig api;
  private final ProductProfile profile;

  public RequestPolicy(ConnectedApi service) {
    this.api = service.api();
    this.profile = service.profile();
  }

  public boolean actsOnGet(String path) {
    return PathPattern.matchesAny(profile.sideEffectGets(), path)
        || PathPattern.matchesAny(api.rules().sideEffectGets(), path);
  }

  public boolean isRead(String method, String path) {
    if (method.equals("POST")) {
      return PathPattern.matchesAny(profile.readPosts(), path)
          || PathPattern.matchesAny(api.rules().readPosts(), path);
    }
    return READING_METHODS.contains(method) && !actsOnGet(path);
  }

  /** A read through a passthrough is one only if what it names on the device is one too. */
  public boolean isRead(ValidatedRequest request) {
    return isRead(request.method(), request.operation().path())
        && (request.method().equals("POST") || !actsOnGet(request.path()))
        && forwardedPath(request)
            .filter(
                target ->
                    actsOnGet(target)
                        || risksOf(target, "").stream()
                            .anyMatch(Set.of("reboot", "cli", "traffic_disruptive")::contains))
            .isEmpty();
  }

  public void checkRead(ValidatedRequest request) {
    if (!isRead(request)) {
      throw ToolError.forbidden(
          request.operation().label()
              + (request.method().equals("POST")
                  ? " is not one of this API's read-only POSTs"
                  : " is known to have side effects")
              + ", so it counts as a write. Use api_write.");
    }
    if (api.rules().getOnly() && !request.method().equals("GET")) {
      throw getOnly();
    }
  }

  /** Comes before all else, so that a caller is not led to fix a request that cannot be sent. */
  public void checkWritesAreOn() {
    if (api.rules().getOnly()) {
      throw getOnly();
    }
    if (!api.rules().writes()) {
      throw ToolError.forbidden(
          "'"
              + api.name()
              + "' is read-only, so nothing was sent. The operator can allow writes with `selvedge"
              + " api add "
              + api.name()
              + " --writes`, or "
              + api.name()
              + "_mcp_writes=true in a .env file.");
    }
  }

  public void checkWrite(ValidatedRequest request) {
    checkWritesAreOn();
    Optional<String> blocked =
        Stream.concat(Stream.of(request.path()), forwardedPath(request).stream())
            .filter(this::isBlocked)
            .findFirst();
    if (blocked.isPresent()) {
      throw ToolError.forbidden(
          "The operator has blocked writes to "
              + blocked.get()
              + " on '"
              + api.name()
              + "'. Nothing was sent.");
    }
    boolean forwards = passthrough(request.path()).isPresent();
    if (forwards && !api.rules().passthrough()) {
      throw ToolError.forbidden(
          request.operation().path()
              + " is a raw passthrough, whose writes need a second opt-in. The operator can give it"
              + " with --passthrough. Nothing was sent.");
    }
    Set<String> risks =
        new LinkedHashSet<>(risksOf(request.operation().path(), request.operation().summary()));
    forwardedPath(request).ifPresent(target -> risks.addAll(risksOf(target, "")));
    profile.highRisk().stream()
        .filter(risk -> risk.passthroughDeletes() && forwards && request.method().equals("DELETE"))
        .forEach(risk -> risks.add(risk.category()));
    risks.removeIf(this::allows);
    if (!risks.isEmpty()) {
      throw ToolError.forbidden(
          request.operation().label()
              + " is on the high-risk blocklist ("
              + String.join(", ", risks)
              + "), so nothing was sent. The operator can allow that with --allow-high-risk.");
    }
  }

  /** Whether the operator has ruled out writes to a path, whatever categories are allowed. */
  public boolean isBlocked(String path) {
    return PathPattern.matchesAny(
        api.rules().blocked().stream().map(under -> under + "/**").toList(), path);
  }

  /** The categories of the blocklist that cover a write. */
  public List<String> risksOf(String path, String summary) {
    return profile.highRisk().stream()
        .filter(
            risk -> PathPattern.matchesAny(risk.paths(), path) && !isLookup(risk, path, summary))
        .map(ProductProfile.Risk::category)
        .toList();
  }

  public boolean allows(String category) {
    return api.rules().allowHighRisk().contains(category)
        || api.rules().allowHighRisk().contains("all");
  }

  /** Where a request's secrets belong: its path, or for a passthrough its device and target. */
  public SecretLocation placeOf(ValidatedRequest request) {
    String device =
        passthrough(request.path())
            .map(ProductProfile.Passthrough::device)
            .flatMap(request::queryValue)
            .orElse("");
    return new SecretLocation(
        api.name() + " " + api.url(), device, forwardedPath(request).orElse(request.path()));
  }

  private static boolean isLookup(ProductProfile.Risk risk, String path, String summary) {
    return risk.lookups() != null
        && (LOOKUP_NAME.matcher(PathPattern.plain(path)).matches()
            || (risk.lookups() == ProductProfile.Lookups.NAMED_OR_SUMMARIZED
                && LOOKUP_SUMMARY.matcher(summary).matches()));
  }

  private Optional<ProductProfile.Passthrough> passthrough(String path) {
    return profile.passthroughs().stream()
        .filter(each -> PathPattern.matches(each.path(), path))
        .findFirst();
  }

  /** The target is judged as the device will read it, so nothing in it may be encoded or climb. */
  private Optional<String> forwardedPath(ValidatedRequest request) {
    return passthrough(request.path())
        .map(ProductProfile.Passthrough::target)
        .flatMap(request::queryValue)
        .map(
            target -> {
              String path = target.replaceFirst("(?s)\\?.*", "");
              if (!path.matches("[\\w/.:@,+=-]*")
                  || path.contains("//")
                  || OperationName.segmentsOf(path).stream()
                      .anyMatch(segment -> segment.matches("\\.+"))) {
                throw ToolError.forbidden(
                    "A passthrough's url must be a plain path on the device, with nothing encoded"
                        + " and no '..'. Nothing was sent.");
              }
              return "/" + path.replaceFirst("^/", "").replaceFirst("(?i)^rest/json/", "");
            });
  }

  private ToolError getOnly() {
    return ToolError.forbidden(
        "'" + api.name() + "' is set to get_only, so nothing but reading GETs is sent to it.");
  }
}
