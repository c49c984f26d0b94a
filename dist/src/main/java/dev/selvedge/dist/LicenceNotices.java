package dev.selvedge.dist;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import tools.jackson.databind.JsonNode;

/** The third-party notices: a list of what is included, then each licence and notice once. */
final class LicenceNotices {
  private static final Pattern LEGAL =
      Pattern.compile(
          "(?i)(?!.*\\.class$)(.*/)?[^/]*(licen[sc]e|notice|copying|third.?party)[^/]*");

  private final StringBuilder list =
      new StringBuilder(
          """
          Third-party notices

          Selvedge includes the works below, each under its own licence. Their source code is at
          the addresses given, and their licences and notices follow the list.

          """);

  /** Each text, with the places where it was found. */
  private final Map<String, Set<String>> texts = new LinkedHashMap<>();

  private LicenceNotices() {}

  static String of(BillOfMaterials bill, Path jars) throws IOException {
    LicenceNotices notices = new LicenceNotices();
    for (JsonNode component : bill.thirdParties()) {
      Path jar = jars.resolve(BillOfMaterials.jarOf(component));
      notices.enter(component, Files.exists(jar));
      if (Files.exists(jar)) {
        notices.readFilesOf(jar);
      }
    }
    StringBuilder all = new StringBuilder(notices.list);
    notices.texts.forEach(
        (text, places) ->
            all.append(
                "\n%1$s\n%2$s\n%1$s\n\n%3$s\n"
                    .formatted("=".repeat(80), String.join("\n", places), text)));
    return all.toString();
  }

  private void enter(JsonNode component, boolean isJar) {
    List<String> licences = new ArrayList<>();
    for (JsonNode choice : component.path("licenses")) {
      JsonNode licence = choice.path("license");
      String name =
          licence
              .path("id")
              .asString(licence.path("name").asString(choice.path("expression").asString("")));
      licences.add(name);
      if (licence.has("text")) {
        note(name, Base64.getDecoder().decode(licence.at("/text/content").asString()));
      }
    }
    if (licences.isEmpty() && isJar) {
      throw ToolError.invalid(
          BillOfMaterials.title(component) + " names no licence, so it cannot be shipped.");
    }
    Set<String> lines = new LinkedHashSet<>();
    if (!licences.isEmpty()) {
      lines.add(String.join("; ", licences));
    }
    if (!isJar) {
      lines.add(component.path("description").asString(""));
    }
    for (JsonNode reference : component.path("externalReferences")) {
      if (Set.of("website", "vcs").contains(reference.path("type").asString())) {
        lines.add(reference.path("url").asString());
      }
    }
    list.append(BillOfMaterials.title(component)).append('\n');
    lines.forEach(line -> list.append("    ").append(line).append('\n'));
  }

  private void readFilesOf(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (LEGAL.matcher(entry.getName()).matches()) {
          try (InputStream in = zip.getInputStream(entry)) {
            note(jar.getFileName() + ": " + entry.getName(), in.readAllBytes());
          }
        }
      }
    }
  }

  private void note(String place, byte[] text) {
    texts
        .computeIfAbsent(Texts.decode(text).replace("\r", "").strip(), _ -> new LinkedHashSet<>())
        .add(place);
  }
}
