package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.http.ValidatedRequest.Pair;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.Spec;
import dev.selvedge.io.http.Http;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A request's body, encoded in the media type that the spec declares. Files are streamed. */
public final class RequestBody {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String MULTIPART = "multipart/form-data";
  private static final String OCTETS = "application/octet-stream";
  private static final int MAX_TEXT_FILE = 16 << 20;

  private final Spec spec;
  private final Operation.Media media;
  private final String boundary = "selvedge-" + UUID.randomUUID();
  private final List<Function<Progress, InputStream>> pieces = new ArrayList<>();
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private long streamedLength;
  private String type;

  public RequestBody(Spec spec, Operation.Media media, JsonNode body) {
    this.spec = spec;
    this.media = media;
    this.type =
        !media.type().contains("*") ? media.type() : media.isJson() ? "application/json" : OCTETS;
    if (isWholeFile(media, body)) {
      type = media.type().contains("*") ? typeOf(body, media.type()) : type;
      writeContent(body);
    } else if (type.matches(".*charset=(?!\"?utf-?8).*")
        && !StandardCharsets.US_ASCII.newEncoder().canEncode(body.toString())) {
      throw ToolError.invalid(
          "This operation takes "
              + type
              + ", and text is sent only as UTF-8. Give the body as a file.");
    } else if (media.isJsonSequence()) {
      for (JsonNode item : body.isArray() ? body.valueStream().toList() : List.of(body)) {
        write(type.contains("json-seq") ? "\u001e" : "");
        writeJson(item);
        write("\n");
      }
    } else if (media.isJson() || (type.contains("yaml") && body.isContainer())) {
      writeJson(body);
    } else if (isForm(media) && !body.isObject()) {
      throw ToolError.invalid(
          "This operation takes a form, so 'body' must be an object of its fields.");
    } else if (type.startsWith(FORM)) {
      write(
          body.propertyStream()
              .flatMap(field -> formPairs(field.getKey(), field.getValue()).stream())
              .map(Pair::encoded)
              .collect(joining("&")));
    } else if (type.startsWith(MULTIPART)) {
      type = MULTIPART + "; boundary=" + boundary;
      body.forEachEntry(this::writeField);
      write("--" + boundary + "--\r\n");
    } else if (body.isValueNode() && !type.startsWith("multipart/")) {
      writeContent(body);
    } else {
      throw ToolError.invalid(
          "This operation takes "
              + type
              + ", which cannot be made from JSON. "
              + (type.startsWith("multipart/")
                  ? "Only " + MULTIPART + " can be sent."
                  : "Give 'body' as a string, as {\"$file\": \"PATH\"} or as {\"base64\":"
                      + " \"...\"}."));
    }
  }

  public static boolean isForm(Operation.Media media) {
    return media.type().startsWith(FORM) || media.type().startsWith(MULTIPART);
  }

  public static boolean isFile(JsonNode value) {
    return Upload.isIn(value)
        || value.path("base64").isString()
        || (value.has("filename") && value.path("content").isString());
  }

  /** Whether the body is a file's bytes and nothing else. */
  public static boolean isWholeFile(Operation.Media media, JsonNode body) {
    return !isForm(media)
        && !media.type().startsWith("multipart/")
        && (Upload.isIn(body) || (isFile(body) && !media.isJson()));
  }

  /** Returns the body's length. */
  long attachTo(Http request, Progress progress) {
    if (pieces.isEmpty()) {
      request.body(type, bytes.toByteArray());
    } else {
      endPiece();
      request.body(
          type,
          streamedLength,
          () ->
              new SequenceInputStream(
                  Collections.enumeration(
                      pieces.stream().map(piece -> piece.apply(progress)).toList())));
    }
    return streamedLength + bytes.size();
  }

  private void writeJson(JsonNode value) {
    if (value.findValue(Upload.KEY) == null) {
      write(Json.compact(value));
    } else if (Upload.isIn(value) && isBase64(value)) {
      write("\"");
      writeContent(value);
      write("\"");
    } else if (Upload.isIn(value)) {
      write(Json.compact(textOf(value)));
    } else {
      List<String> names = List.copyOf(value.propertyNames());
      write(value.isObject() ? "{" : "[");
      for (int i = 0; i < value.size(); i++) {
        write((i > 0 ? "," : "") + (value.isObject() ? Json.compact(names.get(i)) + ":" : ""));
        writeJson(value.isObject() ? value.get(names.get(i)) : value.get(i));
      }
      write(value.isObject() ? "}" : "]");
    }
  }

  private List<Pair> formPairs(String name, JsonNode given) {
    JsonNode value = Upload.isIn(given) ? Json.tree(textOf(given)) : given;
    refuseFilesIn(name, value);
    JsonNode encoding = media.encoding().path(name);
    if (!hasStyle(encoding)
        && (encoding.path("contentType").asString("").contains("json")
            || (value.isObject() && !schemaOf(name).isEmpty()))) {
      return List.of(new Pair(name, Json.compact(value)));
    }
    List<Pair> pairs = styled(name, value, encoding);
    return encoding.path("allowReserved").asBoolean(false)
        ? pairs.stream().map(Pair::keepingReserved).toList()
        : pairs;
  }

  private static boolean hasStyle(JsonNode encoding) {
    return encoding.has("style") || encoding.has("explode") || encoding.has("allowReserved");
  }

  /** An object of which the spec says nothing is written in brackets, as most servers read it. */
  private static List<Pair> styled(String name, JsonNode value, JsonNode encoding) {
    String style =
        encoding
            .path("style")
            .asString(value.isObject() && !hasStyle(encoding) ? "deepObject" : "form");
    return ParameterStyles.pairs(
        name, value, style, encoding.path("explode").asBoolean(style.equals("form")));
  }

  private ObjectNode schemaOf(String field) {
    return spec.flatten(spec.flatten(media.schema()).path("properties").path(field));
  }

  private void writeField(String name, JsonNode value) {
    JsonNode encoding = media.encoding().path(name);
    ObjectNode schema = schemaOf(name);
    ObjectNode one = schema.has("items") ? spec.flatten(schema.get("items")) : schema;
    boolean binary =
        one.path("format").asString("").equals("binary") || one.has("contentMediaType");
    String declared =
        encoding.path("contentType").asString(one.path("contentMediaType").asString(""));
    if (hasStyle(encoding)
        && !binary
        && !isFile(value)
        && value.valueStream().noneMatch(RequestBody::isFile)) {
      refuseFilesIn(name, value);
      styled(name, value, encoding)
          .forEach(pair -> writePart(pair.name(), "", encoding, () -> write(pair.value())));
      return;
    }
    for (JsonNode item : value.isArray() ? value.valueStream().toList() : List.of(value)) {
      if (binary || isFile(item)) {
        if (isFile(item)
            && (one.has("contentEncoding") || one.path("format").asString("").equals("byte"))
            && !isBase64(item)) {
          throw ToolError.invalid(
              "The spec's contentEncoding or format wants '"
                  + name
                  + "' encoded. Give it as that text, or as {\"$file\": \"PATH\", \"as\":"
                  + " \"base64\"}.");
        }
        writePart(
            name,
            "; filename=\""
                + quoted(item.path("filename").asString(name))
                + "\"\r\nContent-Type: "
                + typeOf(item, declared),
            encoding,
            () -> writeContent(item));
      } else if (declared.contains("json") || (item.isContainer() && declared.isEmpty())) {
        writePart(
            name,
            "\r\nContent-Type: "
                + (declared.isEmpty() ? "application/json" : typeOf(item, declared)),
            encoding,
            () -> writeJson(item));
      } else if (item.isContainer()) {
        throw ToolError.invalid(
            "The spec's encoding wants '"
                + name
                + "' as "
                + declared
                + ", which cannot be made from JSON. Give it as a string or a file.");
      } else {
        writePart(
            name,
            declared.isEmpty() ? "" : "\r\nContent-Type: " + typeOf(item, declared),
            encoding,
            () -> writeContent(item));
      }
    }
  }

  private void writePart(String name, String more, JsonNode encoding, Runnable content) {
    write(
        "--"
            + boundary
            + "\r\nContent-Disposition: form-data; name=\""
            + quoted(name)
            + "\""
            + more);
    encoding
        .path("headers")
        .forEachEntry(
            (header, described) -> {
              ObjectNode schema = spec.flatten(described.path("schema"));
              String value =
                  schema
                      .path("const")
                      .asString(
                          schema
                              .path("default")
                              .asString(
                                  schema.path("enum").size() == 1
                                      ? schema.at("/enum/0").asString("")
                                      : ""));
              if (header.matches("(?i)content-(type|disposition)")) {
                return;
              }
              if (header.matches("[\\w-]+") && value.matches("[ -~]+")) {
                write("\r\n" + header + ": " + value);
              } else if (described.path("required").asBoolean(false)) {
                throw ToolError.invalid(
                    "The spec's encoding.headers requires "
                        + header
                        + " on the part '"
                        + name
                        + "', and a part's headers cannot be given. Nothing was sent.");
              }
            });
    write("\r\n\r\n");
    content.run();
    write("\r\n");
  }

  /** The type that the caller gave, or else one that fits both the spec and the file's name. */
  private static String typeOf(JsonNode file, String declared) {
    String given = file.path("content_type").asString("");
    String guessed =
        requireNonNullElse(
            URLConnection.guessContentTypeFromName(file.path("filename").asString("")), OCTETS);
    List<String> allowed = List.of(declared.strip().split("\\s*,\\s*", -1));
    boolean fits =
        allowed.stream()
            .anyMatch(range -> range.isEmpty() || Operation.Media.covers(range, guessed));
    return Stream.concat(Stream.of(given, fits ? guessed : ""), allowed.stream())
        .filter(type -> type.matches("[\\w.+-]+/[\\w.+-]+(;[ -~]*)?"))
        .findFirst()
        .orElse(OCTETS);
  }

  private void writeContent(JsonNode file) {
    if (!Upload.isIn(file)) {
      bytes.writeBytes(inlineContent(file));
      return;
    }
    endPiece();
    Upload upload = Upload.of(file);
    pieces.add(progress -> upload.open(isBase64(file), progress));
    streamedLength += upload.length(isBase64(file));
  }

  private void endPiece() {
    byte[] piece = bytes.toByteArray();
    pieces.add(_ -> new ByteArrayInputStream(piece));
    streamedLength += piece.length;
    bytes.reset();
  }

  /** The bytes of a file that the caller wrote out. */
  public static byte[] inlineContent(JsonNode file) {
    try {
      if (file.path("base64").isString()) {
        return Base64.getDecoder().decode(file.path("base64").asString().replaceAll("\\s", ""));
      }
    } catch (IllegalArgumentException e) {
      throw new ToolError(ErrorCode.VALIDATION, "A file's 'base64' is not valid base64.", e);
    }
    if (file.isObject() && !isFile(file)) {
      throw ToolError.invalid(
          "Give a file as {\"$file\": \"PATH\"}, or as {\"filename\": \"...\"} with \"content\" or"
              + " \"base64\".");
    }
    return ParameterStyles.text(file.isObject() ? file.path("content") : file).getBytes(UTF_8);
  }

  private static boolean isBase64(JsonNode file) {
    return file.path("as").asString("").equals("base64");
  }

  private static String textOf(JsonNode file) {
    Upload upload = Upload.of(file);
    if (!file.has("as")) {
      throw ToolError.invalid(
          "That field takes text, not a file. Add \"as\": \"base64\" or \"as\": \"text\" beside"
              + " \"$file\", as the operation's description says.");
    }
    if (upload.size() > MAX_TEXT_FILE) {
      throw ToolError.tooLarge(
          "A file that is sent as a field's text may have "
              + Units.bytes(MAX_TEXT_FILE)
              + " at most.");
    }
    try (InputStream in = upload.open(isBase64(file), Progress.NONE)) {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
    } catch (CharacterCodingException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          upload.path() + " is not UTF-8 text. Convert it, or send it as base64.",
          e);
    } catch (IOException e) {
      throw ToolError.io("read " + upload.path(), e);
    }
  }

  private static void refuseFilesIn(String name, JsonNode value) {
    if (value.findValue(Upload.KEY) != null) {
      throw ToolError.invalid("A file cannot be sent from within the form field '" + name + "'.");
    }
  }

  private static String quoted(String name) {
    return name.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A").replace("\\", "%5C");
  }

  private void write(String text) {
    bytes.writeBytes(text.getBytes(UTF_8));
  }
}
