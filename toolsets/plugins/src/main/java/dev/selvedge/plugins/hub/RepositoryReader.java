package dev.selvedge.plugins.hub;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.http.Response;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SourceDownloader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;

/**
 * Reads a hub that is a GitHub repository: one request for its tree, and one for each new manifest.
 */
record RepositoryReader(ToolsetContext context, SourceDownloader web) {
  private static final int MAX_TREE = 64 << 20;
  private static final int MAX_PLUGINS = 1_000;

  List<Hub.Item> read(Hub hub, List<Hub.Item> known) {
    GitAddress address =
        GitAddress.parse(hub.url(), "")
            .orElseThrow(
                () -> ToolError.invalid("Write its url as github:owner/repo[/folder][@ref]."));
    Map<String, String> blobs = tree(address);
    Map<String, Hub.Item> described = new HashMap<>();
    known.forEach(item -> described.put(item.id(), item));
    Set<String> plugins = new HashSet<>();
    List<CompletableFuture<Hub.Item>> items = new ArrayList<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      for (String folder :
          blobs.keySet().stream().map(RelativePaths::parent).distinct().sorted().toList()) {
        int depth =
            RelativePaths.parts(folder).size() - RelativePaths.parts(address.subfolder()).size();
        Optional<String> manifest =
            ManifestReader.manifestAmong(file -> blobs.containsKey(folder + "/" + file));
        if (depth <= 2
            && manifest.isPresent()
            && !plugins.contains(RelativePaths.parent(folder))
            && plugins.size() < MAX_PLUGINS) {
          plugins.add(folder);
          String id = folder + "@" + blobs.get(folder + "/" + manifest.get());
          items.add(
              described.containsKey(id)
                  ? CompletableFuture.completedFuture(described.get(id))
                  : CompletableFuture.supplyAsync(
                      () -> describe(address, folder, manifest.get(), id), threads));
        }
      }
    }
    return items.stream().map(CompletableFuture::join).toList();
  }

  private Map<String, String> tree(GitAddress address) {
    Response reply =
        web.get(
            PluginSettings.address(context, PluginSettings.GITHUB_API)
                + "/repos"
                + address.url()
                + "/git/trees/"
                + refOf(address)
                + "?recursive=1",
            MAX_TREE,
            request -> request);
    if (reply.header("x-ratelimit-remaining").equals("0") && reply.status() != 200) {
      throw new ToolError(
          ErrorCode.RATE_LIMITED, "GitHub's hourly limit is used up. Try again later.");
    }
    reply.requireOk();
    JsonNode listing = Json.parse(reply.text(), "GitHub's answer");
    if (!listing.path("tree").isArray() || listing.path("truncated").asBoolean(false)) {
      throw ToolError.tooLarge(
          "GitHub did not list the whole repository. Install its plugins as"
              + " github:owner/repo/folder.");
    }
    Map<String, String> blobs = new HashMap<>();
    listing
        .path("tree")
        .valueStream()
        .filter(
            entry ->
                entry.path("type").asString("").equals("blob")
                    && RelativePaths.isWithin(entry.path("path").asString(""), address.subfolder()))
        .forEach(
            entry -> blobs.put(entry.path("path").asString(""), entry.path("sha").asString("")));
    return blobs;
  }

  private static String refOf(GitAddress address) {
    return requireNonNullElse(address.ref(), "main");
  }

  /** A manifest that cannot be read leaves its plugin listed by its folder, and is tried again. */
  private Hub.Item describe(GitAddress address, String folder, String manifest, String id) {
    String url =
        "github:"
            + address.url().substring(1)
            + "/"
            + folder
            + (address.ref() == null ? "" : "@" + address.ref());
    String name = RelativePaths.lastPart(folder);
    try {
      ManifestReader.Heading heading =
          ManifestReader.heading(
              manifest,
              web.read(
                  PluginSettings.address(context, PluginSettings.GITHUB_RAW)
                      + address.url()
                      + "/"
                      + refOf(address)
                      + "/"
                      + folder
                      + "/"
                      + manifest,
                  1 << 20));
      return new Hub.Item(
          name,
          heading.version(),
          heading.kind(),
          heading.description(),
          url,
          null,
          RelativePaths.parts(folder),
          id);
    } catch (ToolError _) {
      return new Hub.Item(name, "", "", "", url, null, RelativePaths.parts(folder), "");
    }
  }
}
