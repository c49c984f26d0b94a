package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.EnvValueRedactor;
import dev.selvedge.apps.store.Location;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.io.process.Subprocess;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Takes what a release is to run: a snapshot with its build, an image by digest, or a Compose
 * project.
 */
public record CodeBuilder(
    ToolsetContext context, Applications applications, Location location, Progress progress) {
  static final int ID_LENGTH = 12;

  /**
   * Whether an application in this folder should run there by default, since no snapshot of it
   * could stand in.
   */
  public static boolean suitsNoSnapshot(Path folder, ToolsetContext context) {
    return context.environment().userHome().startsWith(folder) || context.home().startsWith(folder);
  }

  /**
   * Empty if it runs in place.
   *
   * @param earlier what its releases hold, which is used again where nothing has changed
   * @param preview whether only to tell what it would be, and neither build nor store it
   */
  public Optional<Code> take(AppConfig config, List<Code> earlier, boolean preview) {
    ReleaseFolders folders = new ReleaseFolders(context, location.storage());
    Function<String, Optional<Code>> known =
        id ->
            earlier.stream()
                .filter(code -> code.id().equals(id) && folders.isKept(code))
                .findFirst();
    if (config.compose() != null) {
      return Optional.of(new ComposeBuilder(this, config, preview).take(known));
    }
    if (config.image() != null) {
      return config.runsOn() == AppConfig.RunsOn.NOMAD
          ? Optional.empty()
          : Optional.of(image(config.image(), preview));
    }
    if (runsInPlace(config)) {
      return Optional.empty();
    }
    Path scratch = context.folder().resolve("scratch").resolve(UUID.randomUUID().toString());
    try {
      return Optional.of(snapshot(config, known, preview, scratch));
    } finally {
      Folders.delete(scratch);
    }
  }

  private boolean runsInPlace(AppConfig config) {
    if (config.source() != null) {
      return Boolean.TRUE.equals(config.source().inPlace()) && config.staticFolder() == null;
    }
    if (config.staticFolder() != null || !config.build().isEmpty()) {
      return false;
    }
    // What reaches out of its folder, or into it by the full path, would not find the same in a
    // copy.
    return location.inPlace()
        || config.runsOn() == AppConfig.RunsOn.NOMAD
        || Stream.ofNullable(config.workingDir())
            .anyMatch(folder -> !resolve(folder).startsWith(location.folder()))
        || Stream.concat(config.command().stream(), config.env().values().stream())
            .anyMatch(word -> word.contains("../") || word.contains(location.folder() + "/"));
  }

  private Code image(String image, boolean preview) {
    ContainerEngine engine = ContainerEngine.require(context);
    String id =
        preview ? engine.idOf(image).orElse("not yet pulled") : engine.fetch(image, progress);
    return new Code(
        Texts.head(id, ID_LENGTH),
        "image " + Texts.head(id, 14),
        null,
        Map.of(),
        preview ? Map.of() : Map.of("", engine.hold(location.storage(), id)),
        null);
  }

  private Code snapshot(
      AppConfig config, Function<String, Optional<Code>> known, boolean preview, Path scratch) {
    AppConfig.Source source =
        requireNonNullElse(
            config.source(), new AppConfig.Source(null, null, null, List.of(), null));
    String commit = source.isGit() ? checkOut(source, scratch) : null;

    String path =
        requireNonNullElse(
            source.path(), config.isOnlyASite() ? requireNonNull(config.staticFolder()) : ".");
    Path root = commit == null ? resolve(path) : scratch.resolve("files").resolve(path).normalize();
    CodeStore store = CodeStore.of(context, location.storage());
    FileTree tree =
        FileTree.of(
            root, leftOut(config, source, root), preview ? Sha256::of : store::put, progress);
    String id =
        Texts.head(
            Sha256.of(
                tree.sha256()
                    + Json.compact(List.of(config.build(), new TreeMap<>(config.volumes())))
                    + buildVariables(config)),
            ID_LENGTH);
    String label = commit == null ? id : id + " (commit " + Texts.head(commit, 12) + ")";
    String origin = commit == null ? root.toString() : null;
    return known
        .apply(id)
        .orElseGet(
            () -> {
              if (preview) {
                return new Code(id, label, origin, Map.of(), Map.of(), null);
              }
              String built =
                  config.build().isEmpty()
                      ? store.put(tree)
                      : new ReleaseFolders(context, location.storage())
                          .build(id, tree, folder -> build(config, folder), progress);
              return new Code(id, label, origin, Map.of(id, built), Map.of(), null);
            });
  }

  /** A build may write its variables into what it makes. */
  private String buildVariables(AppConfig config) {
    return config.build().isEmpty()
        ? ""
        : context
            .secrets()
            .fingerprint(
                "build variables", Json.compact(new TreeMap<>(applications.variablesOf(config))));
  }

  private Predicate<String> leftOut(AppConfig config, AppConfig.Source source, Path root) {
    Set<Path> own =
        new HashSet<>(
            Set.of(
                context.home(),
                resolve(location.document().isEmpty() ? "/" : location.document())));
    config.volumes().values().forEach(path -> own.add(root.resolve(path).normalize()));
    List<PathMatcher> patterns = source.exclude().stream().map(CodeBuilder::pattern).toList();
    return path ->
        Path.of(path).endsWith(".git")
            || own.contains(root.resolve(path))
            || patterns.stream()
                .anyMatch(
                    pattern ->
                        pattern.matches(Path.of(path))
                            || pattern.matches(Path.of(path).getFileName()));
  }

  private static PathMatcher pattern(String typed) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + typed.replaceAll("^\\.?/|/$", ""));
    } catch (PatternSyntaxException e) {
      throw ToolError.invalid(
          "'" + typed + "' in source.exclude is no pattern: " + e.getDescription() + ".");
    }
  }

  /** Returns the commit, whose files are then in {@code scratch/files}. */
  private String checkOut(AppConfig.Source source, Path scratch) {
    Git git = new Git(context.environment(), progress);
    String url =
        source.git() == null
            ? git.require(
                "find the repository around " + location.folder(),
                "-C",
                location.folder(),
                "rev-parse",
                "--show-toplevel")
            : Files.exists(resolve(source.git())) ? resolve(source.git()).toString() : source.git();
    String files = Folders.createPrivate(scratch.resolve("files")).toString();
    progress.report("Fetching the code", 0, 0);
    git.run("init", "--quiet", "--template=", files);
    String ref = requireNonNullElse(source.ref(), "HEAD");
    if (ref.matches("\\p{XDigit}{7,39}")) {
      // No server looks up a shortened commit, so it is sought in the whole history.
      git.run("-C", files, "fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/remotes/*");
      ref =
          git.require(
              "find " + ref + " in the repository",
              "-C",
              files,
              "rev-parse",
              "--verify",
              ref + "^{commit}");
    } else {
      git.run("-C", files, "fetch", "--quiet", "--no-tags", "--depth=1", "--", url, ref);
      ref = "FETCH_HEAD";
    }
    git.run("-C", files, "checkout", "--quiet", "--detach", ref);
    if (Files.exists(Path.of(files, ".gitmodules"))) {
      throw ToolError.invalid(
          "The repository has submodules, which are not fetched. Clone it with them, and give that"
              + " folder as the source.");
    }
    return git.run("-C", files, "rev-parse", "HEAD").strip();
  }

  /**
   * It gets the user's own home and proxies, for their package caches, and the application's
   * variables.
   */
  private void build(AppConfig config, Path folder) {
    Map<String, String> variables = new HashMap<>(context.environment().variables());
    variables
        .keySet()
        .removeIf(
            name ->
                !name.matches(
                    "(?i)PATH|HOME|LANG|(https?|no)_proxy|SSL_CERT_.*|NODE_EXTRA_CA_CERTS"));
    variables.putAll(applications.variablesOf(config));
    progress.report("Building", 0, 0);
    Path program =
        Programs.locate(
                config.build().getFirst(),
                variables.getOrDefault("PATH", Programs.path(context.environment())),
                folder)
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "The build's command '"
                            + config.build().getFirst()
                            + "' was not found, so nothing was deployed. Install it, or give its"
                            + " whole path."));
    Programs.require(
        "build it, so nothing was deployed",
        Subprocess.of(program.toString())
            .arguments(config.build().subList(1, config.build().size()))
            .in(folder)
            .variables(variables)
            .mergeErrors(),
        ContainerEngine.LONG,
        progress,
        mask(config)::apply);
  }

  EnvValueRedactor mask(AppConfig config) {
    return new EnvValueRedactor(
        applications.variablesOf(config).entrySet().stream()
            .filter(
                variable ->
                    config.secrets().containsKey(variable.getKey())
                        || EnvValueRedactor.maybeSecret(variable.getKey(), variable.getValue()))
            .toList());
  }

  Path resolve(String typed) {
    Environment own = context.environment();
    return new Environment(own.variables(), Path.of(location.folder()), own.clock()).resolve(typed);
  }
}
