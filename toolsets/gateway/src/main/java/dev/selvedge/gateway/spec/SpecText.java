package dev.selvedge.gateway.spec;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Compression;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.formats.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** The text of a spec that messages call {@code name}. One that memory cannot hold is refused. */
public record SpecText(String text, String name) {
  private static final int MAX_BYTES = 64 << 20;

  /** How many times its size a document takes while it is read; real ones take 9 and 20. */
  private static final int JSON_COST = 12;

  private static final int YAML_COST = 24;

  public static SpecText of(Path file) {
    try (InputStream stream = Compression.open(file)) {
      return read(stream, file.toString());
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  public static SpecText of(byte[] bytes, String name) {
    try (InputStream stream = Compression.unpack(new ByteArrayInputStream(bytes))) {
      return read(stream, name);
    } catch (IOException e) {
      throw ToolError.io("unpack " + name, e);
    }
  }

  /** The most bytes that this process can take of a spec. */
  public static int room() {
    return (int) Math.min(MAX_BYTES, HeapLimit.roomFor(JSON_COST));
  }

  JsonNode tree() {
    String bare = Texts.unfenced(text);
    if (bare.stripLeading().startsWith("<")) {
      throw ToolError.invalid(
          name
              + " is a web page, not an OpenAPI document. Give the address of the JSON or YAML"
              + " behind it.");
    }
    if (Json.opensObject(bare)) {
      return Json.parse(bare, name);
    }
    checkRoom(name, bare.length(), YAML_COST);
    return Yaml.parse(bare, name).tree();
  }

  private static SpecText read(InputStream stream, String name) throws IOException {
    byte[] bytes = stream.readNBytes(room());
    long size = bytes.length;
    byte[] rest = new byte[1 << 16];
    for (int more = stream.read(rest); more >= 0; more = stream.read(rest)) {
      size += more;
      if (size > MAX_BYTES) {
        throw ToolError.tooLarge(
            name + " is over the limit of " + Units.bytes(MAX_BYTES) + ". Add a part of the spec.");
      }
    }
    checkRoom(name, size, JSON_COST);
    return new SpecText(Texts.decode(bytes, name), name);
  }

  private static void checkRoom(String name, long size, int cost) {
    if (size > HeapLimit.roomFor(cost)) {
      throw ToolError.tooLarge(
          "Reading "
              + name
              + " needs about "
              + Units.bytes(size * cost)
              + " of memory, and Java has "
              + Units.bytes(HeapLimit.roomFor(1))
              + ". "
              + HeapLimit.ADVICE
              + " Only adding or refreshing the API needs that much.");
    }
  }
}
