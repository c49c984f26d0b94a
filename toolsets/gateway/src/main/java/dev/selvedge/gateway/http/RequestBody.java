package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.http.ValidatedRequest.Pair;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.Spec;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A request's body, encoded in the media type that the spec declares. */
public final class RequestBody {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String MULTIPART = "multipart/form-data";

  private final Spec spec;
  private final Operation.Media media;
  private final String boundary = "selvedge-" + UUID.randomUUID();
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  public RequestBody(Spec spec, Operation.Media media, JsonNode body) {
    this.spec = spec;
    this.media = media;
    if (media.isJson() || (media.type().contains("yaml") && body.isContainer())) {
      write(Json.compact(body));
    } else if (isForm(media) && !body.isObject()) {
      throw ToolError.invalid(
          "This operation takes a form, so 'body' must be an object of its fields.");
    } else if (media.type().startsWith(FORM)) {
      write(
          body.propertyStream()
              .flatMap(field -> formPairs(field.getKey(), field.getValue()).stream())
              .map(Pair::encoded)
              .collect(joining("&")));
    } else if (media.type().startsWith(MULTIPART)) {
      body.forEachEntry(this::writeField);
      write("--" + boundary + "--\r\n");
    } else if (body.isString() || isFile(body)) {
      bytes.writeBytes(contentOf(body));
    } else {
      throw ToolError.invalid(
          "This operation takes "
              + media.type()
              + ", which cannot be made from JSON. Give 'body' as a string, or as {\"base64\":"
              + " \"...\"}.");
    }
  }

  public static boolean isForm(Operation.Media media) {
    return media.type().startsWith(FORM) || media.type().startsWith(MULTIPART);
  }

  public static boolean isFile(JsonNode value) {
    return value.path("base64").isString()
        || (value.has("filename") && value.path("content").isString());
  }

  String contentType() {
    if (media.type().startsWith(MULTIPART)) {
      return MULTIPART + "; boundary=" + boundary;
    }
    return !media.type().contains("*")
        ? media.type()
        : media.isJson() ? "application/json" : "application/octet-stream";
  }

  byte[] bytes() {
    return bytes.toByteArray();
  }

  private List<Pair> formPairs(String name, JsonNode value) {
    JsonNode encoding = media.encoding().path(name);
    return ParameterStyles.pairs(
        name,
        value,
        encoding.path("style").asString(value.isObject() ? "deepObject" : "form"),
        encoding.path("explode").asBoolean(true));
  }

  private void writeField(String name, JsonNode value) {
    ObjectNode schema = spec.flatten(spec.flatten(media.schema()).path("properties").path(name));
    boolean binary =
        Stream.of(schema, schema.path("items"))
            .anyMatch(
                part ->
                    part.path("format").asString("").equals("binary")
                        || part.has("contentEncoding")
                        || part.has("contentMediaType"));
    boolean repeated =
        value.isArray() && value.valueStream().allMatch(item -> item.isValueNode() || isFile(item));
    for (JsonNode item : repeated ? value.valueStream().toList() : List.of(value)) {
      write("--" + boundary + "\r\nContent-Disposition: form-data; name=\"" + quoted(name) + "\"");
      if (binary || isFile(item)) {
        String type = item.path("content_type").asString("");
        write(
            "; filename=\""
                + quoted(item.path("filename").asString(name))
                + "\"\r\nContent-Type: "
                + (type.matches("[\\w.+-]+/[\\w.+-]+") ? type : "application/octet-stream")
                + "\r\n\r\n");
        bytes.writeBytes(contentOf(item));
      } else {
        write(
            (item.isContainer() ? "\r\nContent-Type: application/json" : "")
                + "\r\n\r\n"
                + ParameterStyles.text(item));
      }
      write("\r\n");
    }
  }

  private static byte[] contentOf(JsonNode file) {
    try {
      if (file.path("base64").isString()) {
        return Base64.getDecoder().decode(file.path("base64").asString().replaceAll("\\s", ""));
      }
    } catch (IllegalArgumentException e) {
      throw new ToolError(ErrorCode.VALIDATION, "A file's 'base64' is not valid base64.", e);
    }
    if (file.isObject() && !isFile(file)) {
      throw ToolError.invalid(
          "Give a file as {\"filename\": \"...\", \"content\": \"...\"}, or with \"base64\" in"
              + " place of \"content\".");
    }
    return ParameterStyles.text(file.isObject() ? file.path("content") : file).getBytes(UTF_8);
  }

  private static String quoted(String name) {
    return name.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A").replace("\\", "%5C");
  }

  private void write(String text) {
    bytes.writeBytes(text.getBytes(UTF_8));
  }
}
