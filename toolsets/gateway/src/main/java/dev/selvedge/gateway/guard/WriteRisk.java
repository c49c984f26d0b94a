package dev.selvedge.gateway.guard;

import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.http.ValidatedRequest;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.OperationName;
import dev.selvedge.gateway.spec.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * How much harm a write can do, judged from any spec by its method, its place among the paths and
 * its words. It words a preview and refuses nothing, since a guess can be wrong either way.
 */
public record WriteRisk(Level level, List<Reason> reasons) {
  /** From the mildest to the gravest. */
  public enum Level {
    ROUTINE,
    DESTRUCTIVE,
    HIGH
  }

  /** Why a write is high-risk. */
  public record Reason(String category, String warning) {}

  /** A thing with this many paths below it takes much with it when it goes. */
  private static final int OWNER_PATHS = 8;

  private static final Pattern DELETING =
      words("delete|remove|destroy|drop|purge|wipe|erase|prune|truncate|flush");
  private static final Pattern ERASING =
      words("purge|wipe|erase|destroy|truncate|prune|factory reset");
  private static final Pattern FINAL =
      Pattern.compile(
          "(?i)permanently (delet|remov)|irreversib|(cannot|can't|can not) be"
              + " (undone|reversed|recovered|restored)");
  private static final Pattern OWNER =
      words(
          "(user|account|org|organi[sz]ation|tenant|project|repo|workspace|namespace|database|bucket|volume|cluster|zone|backup|snapshot)s?|repositor(y|ies)");
  private static final Pattern ACCESS =
      words(
          "(token|password|credential|secret|permission|collaborator|member|membership|role|rolebinding|clusterrole|clusterrolebinding|acl|grant|protection|ruleset|admin|key|certificate|ban|firewall)s?|oauth2?|2fa|mfa|ownership");
  private static final Pattern MONEY =
      words("(charge|refund|payout|payment|transfer|topup|withdrawal|order|capture)s?|pay");
  private static final Pattern OUTAGE =
      words(
          "reboot|restart|shutdown|shut down|power"
              + " ?off|drain|evict|eviction|failover|upgrade|rollback|kill|terminate");
  private static final Pattern FORCING =
      words("purge|force|forced|cascade|recursive|permanent|permanently|hard|prune|wipe|overwrite");
  private static final Pattern WORD_BOUNDARY =
      Pattern.compile("(?<=[a-z])(?=[A-Z])|[^\\p{L}\\p{N}]+");

  public List<String> warnings() {
    return reasons.stream().map(Reason::warning).toList();
  }

  /** With what the request's own flags and the product's profile add. */
  public static WriteRisk of(ConnectedApi service, ValidatedRequest request) {
    Operation operation = request.operation();
    WriteRisk own = of(service.spec(), operation);
    List<Reason> reasons = new ArrayList<>(own.reasons());
    new RequestPolicy(service)
        .risksOf(operation.path(), operation.summary())
        .forEach(
            category ->
                reasons.add(
                    new Reason(
                        category,
                        "It is on the high-risk list ("
                            + category
                            + "), which the operator has allowed.")));
    Stream.of(ValidatedRequest.asTree(request.query()), request.body())
        .filter(Objects::nonNull)
        .flatMap(JsonNode::propertyStream)
        .filter(
            flag ->
                FORCING.matcher(spaced(flag.getKey())).find()
                    && flag.getValue().asString("").matches("(?i)true|1|yes"))
        .forEach(
            flag ->
                reasons.add(
                    new Reason(
                        "forced",
                        Texts.shorten(ControlCodes.oneLine(flag.getKey()), 60)
                            + "=true makes it go further than usual"
                            + meaningOf(flag.getKey(), operation))));
    return new WriteRisk(reasons.isEmpty() ? own.level() : Level.HIGH, reasons);
  }

  public static WriteRisk of(Spec spec, Operation operation) {
    List<String> segments = OperationName.segmentsOf(operation.path().strip());
    List<String> literal =
        segments.stream()
            .filter(segment -> !segment.startsWith("{"))
            .map(WriteRisk::spaced)
            .toList();
    String last = literal.isEmpty() ? "" : literal.getLast();

    String name = spaced(operation.operationId()) + " " + spaced(operation.summary());
    boolean onOne = !segments.isEmpty() && segments.getLast().endsWith("}");
    boolean deletes = deletes(operation.method(), operation.path(), operation.summary());
    String below = operation.path().strip().replaceFirst("/*$", "/");
    List<String> children =
        deletes
            ? spec.routes().all().stream()
                .map(OperationName::path)
                .filter(path -> path.startsWith(below) && !path.equals(below))
                .distinct()
                .toList()
            : List.of();

    List<Reason> reasons = new ArrayList<>();
    if (deletes
        && onOne
        && (children.size() >= OWNER_PATHS
            || (OWNER.matcher(last).matches()
                && segments.size() - literal.size() <= 2
                && !name.matches(".*\\b(remove|leave|from)\\b.*")))) {
      reasons.add(
          new Reason(
              "data_loss", "It deletes something that holds other data, and that data with it."));
    } else if (deletes
        && ((!onOne
                && segments.size() - literal.size() <= 2
                && children.stream().anyMatch(path -> path.startsWith(below + "{")))
            || name.matches(".*\\b(bulk|collection)\\b.*"))) {
      reasons.add(new Reason("data_loss", "It can delete many things at once."));
    } else if (ERASING.matcher(last).find()
        || FINAL.matcher(operation.summary() + " " + operation.description()).find()) {
      reasons.add(new Reason("data_loss", "It cannot be undone."));
    }
    boolean handsOver = last.matches("transfer") && !takesAmount(spec, operation);
    if (handsOver || ACCESS.matcher(last).find() || name.contains("password")) {
      reasons.add(new Reason("access", "It changes who has access, or a credential."));
    } else if (literal.stream().limit(3).anyMatch("admin"::equals)) {
      reasons.add(new Reason("access", "It acts as the administrator of the whole service."));
    }
    if (!deletes
        && MONEY.matcher(last).find()
        && (takesAmount(spec, operation) || last.matches("pay|capture"))) {
      reasons.add(new Reason("money", "It moves money."));
    }
    if (OUTAGE.matcher(last).find()) {
      reasons.add(new Reason("outage", "It can interrupt a running service."));
    }
    return new WriteRisk(
        !reasons.isEmpty() ? Level.HIGH : deletes ? Level.DESTRUCTIVE : Level.ROUTINE, reasons);
  }

  /** Whether an operation destroys something, whatever its method. */
  public static boolean deletes(String method, String path, String summary) {
    return method.equals("DELETE")
        || (!method.equals("GET")
            && (DELETING.matcher(spaced(summary)).lookingAt()
                || DELETING
                    .matcher(spaced(path.replaceFirst(".*/(?=.)", "").replaceAll("\\{.*}", "")))
                    .find()));
  }

  private static boolean takesAmount(Spec spec, Operation operation) {
    return operation.bodies().stream()
        .flatMap(media -> spec.flatten(media.schema()).path("properties").propertyNames().stream())
        .anyMatch(field -> field.matches("(?i).*amount.*|price"));
  }

  private static String meaningOf(String flag, Operation operation) {
    return operation.parameters().stream()
        .filter(parameter -> parameter.name().equals(flag) && !parameter.description().isEmpty())
        .findFirst()
        .map(
            parameter ->
                ". The spec says: "
                    + Texts.shorten(ControlCodes.oneLine(parameter.description()), 200))
        .orElse(".");
  }

  private static String spaced(String text) {
    return WORD_BOUNDARY.matcher(text).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
  }

  private static Pattern words(String choices) {
    return Pattern.compile("\\b(?:" + choices + ")\\b");
  }
}
