package dev.selvedge.gateway.call;

import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.http.RequestBody;
import dev.selvedge.gateway.http.Upload;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.SchemaCheck;
import dev.selvedge.gateway.spec.Spec;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Chooses the media type of a request's body and checks the body, adding to {@code problems}. */
record BodyCheck(
    Spec spec, Operation operation, Optional<String> contentType, List<String> problems) {
  Operation.@Nullable Media media(JsonNode body) {
    if (operation.bodies().isEmpty() && Set.of("GET", "HEAD").contains(operation.method())) {
      problems.add("it takes no body");
      return null;
    }
    // Specs often leave a body undocumented, so one is passed on as JSON.
    List<Operation.Media> offered =
        operation.bodies().isEmpty()
            ? List.of(new Operation.Media("application/json", Json.object(), Json.object(), null))
            : operation.bodies();
    Optional<String> asked = contentType.map(type -> type.toLowerCase(Locale.ROOT));
    Optional<Operation.Media> chosen =
        offered.stream()
            .filter(media -> asked.isEmpty() || Operation.Media.covers(media.type(), asked.get()))
            .min(Comparator.comparingInt(media -> unfitness(media, body)))
            .map(
                media ->
                    media.type().contains("*") && asked.isPresent()
                        ? new Operation.Media(asked.get(), media.schema(), media.encoding(), null)
                        : media);
    if (chosen.isEmpty()) {
      problems.add(
          "Content-Type must be one of " + offered.stream().map(Operation.Media::type).toList());
    }
    return chosen.orElse(null);
  }

  private static int unfitness(Operation.Media media, JsonNode body) {
    if (body.valueStream().anyMatch(RequestBody::isFile) && media.type().startsWith("multipart/")) {
      return 0;
    }
    if (Upload.isIn(body)) {
      return RequestBody.isForm(media) ? 6 : media.isJson() ? 1 : 0;
    }
    if (media.type().contains("json-patch")) {
      return body.isArray() ? 0 : 5;
    }
    if (media.isJson()) {
      return body.isString()
          ? 4
          : media.type().startsWith("application/json")
                  || media.type().startsWith("application/merge-patch")
              ? 1
              : 2;
    }
    return RequestBody.isForm(media) == body.isObject() ? 3 : 6;
  }

  @Nullable JsonNode body(Operation.@Nullable Media media, @Nullable JsonNode given) {
    JsonNode body = given;
    if (media == null || body == null) {
      if (operation.bodyRequired() && body == null) {
        problems.add("'body' is required");
      }
      return null;
    }
    // Models often send a JSON body as a string of JSON.
    if (body.isString()
        && body.asString().matches("(?s)\\s*[{\\[].*")
        && (media.isJson() || RequestBody.isForm(media))
        && !Spec.typesOf(spec.flatten(media.schema())).contains("string")) {
      body = Json.parse(body.asString(), "'body'");
    }
    if (RequestBody.isForm(media)
        || (media.isJson()
            && !media.type().contains("json-patch")
            && (!media.isJsonSequence() || Spec.typesOf(media.schema()).contains("array")))) {
      problems.addAll(
          new SchemaCheck(spec, !media.isJson()).problems(body, media.schema(), "body"));
    }
    return body;
  }
}
